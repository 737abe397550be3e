#include "model/values/value_reader.h"

#include "model/trace/errors.h"
#include "model/trace/names.h"

#include <fcntl.h>
#include <fmt/format.h>
#include <xxhash.h>
#include <zstd.h>

#include <algorithm>
#include <cstring>

namespace warpline::values {
namespace {

/// Many small checks come in one read, and little of a large chunk is read twice.
constexpr std::size_t valueReadAhead = 16384;

std::uint64_t soundLengthOf(const ValueFile& file)
{
    return std::min(file.size, file.header.bytes);
}

} // namespace

RankReader::RankReader(std::span<const ValueFile> files)
    : m_files(files)
{
}

const std::uint8_t* RankReader::take(std::size_t bytes)
{
    const std::uint64_t end = soundLengthOf(m_files[m_current]);
    if (m_offset + bytes > end)
        return nullptr;
    if (m_offset < m_bufferStart || m_offset + bytes > m_bufferStart + m_buffer.size()) {
        if (!m_file)
            m_file.emplace(file(), O_RDONLY);
        m_bufferStart = m_offset;
        m_buffer.resize(std::min<std::uint64_t>(std::max(bytes, valueReadAhead), end - m_offset));
        m_buffer.resize(m_file->read(m_offset, m_buffer));
        if (m_buffer.size() < bytes)
            return nullptr;
    }
    m_offset += bytes;
    return &m_buffer[m_offset - bytes - m_bufferStart];
}

bool RankReader::fail(std::string_view what)
{
    m_damage = fmt::format("{}: {}.", file().string(), what);
    return false;
}

bool RankReader::readCheck()
{
    CheckHeader& header = m_check.header;
    m_check.position = m_fileStart + m_offset;
    const std::uint8_t* bytes = take(sizeof header);
    if (!bytes)
        return false;
    std::memcpy(&header, bytes, sizeof header);
    if (header.nameBytes > longestName || header.pathBytes > longestPath)
        return false;
    m_offset -= sizeof header;
    const std::size_t length = sizeof header + header.nameBytes + header.pathBytes;
    bytes = take(length);
    if (!bytes || XXH3_64bits(bytes + sizeof header.checksum, length - sizeof header.checksum) != header.checksum)
        return false;
    const std::uint32_t width = factsOf(header.type).bytes;
    if (width == 0 || header.count > UINT64_MAX / width)
        return false;
    const char* text = reinterpret_cast<const char*>(bytes + sizeof header);
    m_check.name.assign(text, header.nameBytes);
    if (std::ranges::any_of(m_check.name, [](unsigned char byte) { return byte >= 0x80; }))
        m_check.name = validText(m_check.name);
    m_check.path.assign(text + header.nameBytes, header.pathBytes);
    return true;
}

bool RankReader::readChunks()
{
    m_check.chunks.clear();
    m_check.unreadable = false;
    for (std::uint64_t left = m_check.header.count * factsOf(m_check.header.type).bytes; left > 0;
         left -= std::min<std::uint64_t>(left, chunkBytes)) {
        ChunkHeader chunk{};
        const std::uint8_t* bytes = take(sizeof chunk);
        if (!bytes)
            return false;
        std::memcpy(&chunk, bytes, sizeof chunk);
        if (chunk.length == 0) {
            m_check.unreadable = true;
            break;
        }
        if (chunk.length > ZSTD_COMPRESSBOUND(chunkBytes)
            || m_offset + chunk.length > soundLengthOf(m_files[m_current]))
            return false;
        m_check.chunks.push_back({m_offset, chunk.length});
        m_offset += chunk.length;
    }
    return true;
}

bool RankReader::leaveFile()
{
    const ValueFile& left = m_files[m_current];
    if (m_checksInFile && *m_checksInFile != left.header.checks)
        return fail(
            fmt::format("it is damaged: it holds {} checks in place of {}", *m_checksInFile, left.header.checks));
    if (left.header.error != 0) {
        return fail(fmt::format("the checks after the first {} could not be saved: {}", left.header.checks,
                                std::generic_category().message(static_cast<int>(left.header.error))));
    }
    if (left.size > left.header.bytes)
        return fail(fmt::format("it is incomplete: the process ended while it saved check {}", left.header.checks + 1));
    m_fileStart += left.size;
    m_offset = sizeof(FileHeader);
    m_checksInFile = 0;
    m_file.reset();
    m_buffer.clear();
    ++m_current;
    return true;
}

bool RankReader::next()
{
    if (!m_damage.empty())
        return false;
    while (m_current < m_files.size() && m_offset == m_files[m_current].header.bytes) {
        if (!leaveFile())
            return false;
    }
    if (m_current == m_files.size())
        return false;
    try {
        const bool found = readCheck();
        m_check.broken = !found || !readChunks();
        if (const ValueFile& read = m_files[m_current]; m_check.broken) {
            const std::string what = read.size < read.header.bytes
                ? fmt::format("cut to {} of its {} bytes", read.size, read.header.bytes)
                : "damaged";
            fail(fmt::format("it is {}; {} of its {} checks can be read", what, m_checksInFile.value_or(0),
                             read.header.checks));
        }
        if (m_checksInFile)
            ++*m_checksInFile;
        return found;
    } catch (const Error& error) {
        m_damage = error.what();
        return false;
    }
}

void RankReader::seek(std::uint64_t position)
{
    std::size_t index = 0;
    for (m_fileStart = 0; position >= m_fileStart + m_files[index].size; ++index)
        m_fileStart += m_files[index].size;
    if (index != m_current) {
        m_file.reset();
        m_buffer.clear();
    }
    m_current = index;
    m_offset = position - m_fileStart;
    m_checksInFile.reset();
    m_damage.clear();
}

std::span<const std::uint8_t> RankReader::frame(std::size_t chunk, std::vector<std::uint8_t>& room) const
{
    const auto [offset, length] = m_check.chunks[chunk];
    if (offset >= m_bufferStart && offset + length <= m_bufferStart + m_buffer.size())
        return {&m_buffer[offset - m_bufferStart], length};
    room.resize(std::max<std::size_t>(room.size(), length));
    try {
        return {room.data(), m_file->read(offset, {room.data(), length})};
    } catch (const Error&) {
        return {};
    }
}

ChunkDecoder::ChunkDecoder()
    : m_context(ZSTD_createDCtx(), ZSTD_freeDCtx)
{
    if (!m_context)
        throw std::bad_alloc();
}

std::span<const std::uint8_t> ChunkDecoder::frame(const RankReader& reader, std::size_t chunk)
{
    return reader.frame(chunk, m_frame);
}

const std::uint8_t* ChunkDecoder::decode(std::span<const std::uint8_t> frame, const CheckHeader& check,
                                         std::size_t chunk)
{
    // In the frame's descriptor. Zstandard itself accepts a frame with no checksum, and ignores the unused bit.
    constexpr std::uint8_t hasChecksum = 0x04;
    constexpr std::uint8_t unusedBit = 0x10;
    if (frame.size() < 5 || (frame[4] & (hasChecksum | unusedBit)) != hasChecksum)
        return nullptr;
    const std::size_t bytes
        = std::min<std::uint64_t>(check.count * factsOf(check.type).bytes - chunk * chunkBytes, chunkBytes);
    m_data.resize(std::max(m_data.size(), bytes));
    const std::size_t got = ZSTD_decompressDCtx(m_context.get(), m_data.data(), bytes, frame.data(), frame.size());
    return got == bytes ? m_data.data() : nullptr;
}

std::string damagedDataNotice(const RankReader& reader)
{
    return fmt::format("{}: the data of a check named '{}' is damaged.", reader.file().string(), reader.check().name);
}

} // namespace warpline::values
