#include "model/import/chrome/json_input.h"

#include "model/import/chrome/json_limits.h"
#include "model/import/chrome/json_scan.h"
#include "model/trace/errors.h"

#include <fcntl.h>
#include <fmt/core.h>
#include <zlib.h>

#include <algorithm>
#include <array>
#include <cstring>

namespace warpline::chrome {

TextPlace TextPlace::after(std::string_view text) const
{
    return {offset + text.size(), line + countNewlines(text)};
}

std::string TextPlace::describe(const std::filesystem::path& file, std::string_view what) const
{
    return fmt::format("{}: line {}, byte {}: {}", file.string(), line, offset, what);
}

Inflater::Inflater()
    : m_stream(std::make_unique<z_stream>())
{
    constexpr int gzipOnly = 16 + MAX_WBITS;
    if (inflateInit2(m_stream.get(), gzipOnly) != Z_OK)
        throw std::bad_alloc();
}

Inflater::~Inflater()
{
    inflateEnd(m_stream.get());
}

std::size_t Inflater::unpack(std::string_view& packed, std::span<char> text)
{
    if (!m_withinMember) {
        // Tapes and some archivers pad with zeros.
        packed.remove_prefix(std::min(packed.find_first_not_of('\0'), packed.size()));
        if (packed.empty())
            return 0;
        inflateReset(m_stream.get());
    }
    m_stream->next_in = reinterpret_cast<Bytef*>(const_cast<char*>(packed.data()));
    m_stream->avail_in = static_cast<uInt>(packed.size());
    m_stream->next_out = reinterpret_cast<Bytef*>(text.data());
    m_stream->avail_out = static_cast<uInt>(text.size());
    const int status = inflate(m_stream.get(), Z_NO_FLUSH);
    m_withinMember = status != Z_STREAM_END;
    if (status != Z_OK && status != Z_STREAM_END && status != Z_BUF_ERROR)
        m_damage = m_stream->msg ? m_stream->msg : zError(status);
    packed.remove_prefix(packed.size() - m_stream->avail_in);
    return text.size() - m_stream->avail_out;
}

JsonInput::JsonInput(const std::filesystem::path& path, std::function<void(std::uint64_t)> progress)
    : m_file(path, O_RDONLY)
    , m_progress(std::move(progress))
{
    std::array<std::uint8_t, 2> magic{};
    m_file.read(0, magic);
    if (startsAsGzip({reinterpret_cast<const char*>(magic.data()), magic.size()})) {
        m_inflater.emplace();
        m_packedBuffer.resize(1 << 16);
    }
}

std::string_view JsonInput::peek(std::size_t bytes)
{
    if (m_end - m_begin < bytes && !m_ended) {
        std::memmove(m_buffer.data(), m_buffer.data() + m_begin, m_end - m_begin);
        m_end -= m_begin;
        m_begin = 0;
        // Reading ahead keeps many small steps from moving a large window each time.
        const std::size_t wanted = std::max(bytes, m_end + std::min<std::size_t>(m_end, 1 << 20) + 4096);
        if (m_buffer.size() < wanted)
            m_buffer.resize(wanted);
        const std::span<char> room(m_buffer.data() + m_end, wanted - m_end);
        m_end += m_inflater ? unpack(room) : readFile(room);
        m_ended = m_end < wanted;
    }
    return {m_buffer.data() + m_begin, std::min(bytes, m_end - m_begin)};
}

void JsonInput::skip(std::size_t bytes)
{
    m_place = m_place.after({m_buffer.data() + m_begin, bytes});
    m_begin += bytes;
}

std::size_t JsonInput::readFile(std::span<char> bytes)
{
    const std::size_t count = m_file.read(m_fileOffset, {reinterpret_cast<std::uint8_t*>(bytes.data()), bytes.size()});
    m_fileOffset += count;
    if (m_progress)
        m_progress(count);
    return count;
}

std::size_t JsonInput::unpack(std::span<char> text)
{
    std::size_t done = 0;
    while (done < text.size() && !m_fault) {
        if (m_packed.empty())
            m_packed = {m_packedBuffer.data(), readFile(m_packedBuffer)};
        const bool starved = m_packed.empty();
        const std::size_t count = m_inflater->unpack(m_packed, text.subspan(done));
        done += count;
        m_unpackedBytes += count;
        const std::uint64_t used = m_fileOffset - m_packed.size();
        if (m_unpackedBytes > unpackAllowance + unpackRatioLimit * used)
            throw Error(fmt::format("{}: the gzip stream is past the limit on decompression, which is {} MiB plus {} "
                                    "times the packed size. If it really is a trace, unpack it with gunzip first.",
                                    path().string(), unpackAllowance >> 20, unpackRatioLimit));
        if (!m_inflater->damage().empty()) {
            m_fault = {ProblemKind::DamagedEvents, 1,
                       fmt::format("the gzip stream is damaged before byte {} ({})", used, m_inflater->damage())};
            break;
        }
        if (starved && count == 0) {
            if (m_inflater->withinMember())
                m_fault = {ProblemKind::CutEventFile, 1, fmt::format("the gzip stream is cut at byte {}", used)};
            break;
        }
    }
    return done;
}

} // namespace warpline::chrome
