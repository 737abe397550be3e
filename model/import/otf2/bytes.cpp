#include "model/import/otf2/bytes.h"

#include <fcntl.h>

#include <algorithm>

namespace warpline::otf2 {

ChunkReader::ChunkReader(const std::filesystem::path& path, std::uint64_t chunkBytes)
    : m_file(std::make_shared<const File>(path, O_RDONLY))
    , m_fileSize(m_file->size())
    , m_chunkBytes(chunkBytes)
{
}

bool ChunkReader::next(std::size_t atMost)
{
    if (isLast())
        return false;
    const std::size_t wanted = std::min({m_chunkBytes, m_fileSize - m_offset, atMost});
    m_buffer.resize(wanted + padding);
    m_size = m_file->read(m_offset, {m_buffer.data(), wanted});
    std::fill_n(m_buffer.data() + m_size, padding, endOfChunk);
    m_offset += m_chunkBytes;
    if (m_forgets) {
        // Back past the chunk's start, since the cache drops only whole runs of pages.
        const std::uint64_t span = std::min(m_offset, m_chunkBytes + (std::uint64_t{2} << 20));
        ::posix_fadvise(m_file->descriptor(), static_cast<off_t>(m_offset - span), static_cast<off_t>(span),
                        POSIX_FADV_DONTNEED);
    }
    return true;
}

bool ChunkReader::hasHeader() const
{
    return m_size >= chunkHeaderBytes && m_buffer[0] == chunkHeader && m_buffer[1] == littleEndian;
}

bool ChunkReader::isPaddedFrom(const std::uint8_t* at) const
{
    return at >= end() || std::all_of(at, end(), [](std::uint8_t byte) { return byte == endOfChunk; });
}

bool ChunkReader::endsFileAt(const std::uint8_t* at) const
{
    // libotf2 writes one more byte and never looks further. Some published archives have gained a newline after it.
    constexpr std::uint8_t endOfBuffer = 1;
    constexpr std::ptrdiff_t strayBytes = 4;
    return isLast() && (at >= end() || (*at == endOfBuffer && end() - at <= 1 + strayBytes));
}

bool walkRecords(const std::filesystem::path& path, std::uint64_t chunkBytes, const VisitRecord& visit)
{
    for (ChunkReader chunk(path, chunkBytes); chunk.next() && chunk.hasHeader();) {
        Bytes bytes{chunk.begin()};
        for (std::uint8_t type = bytes.byte(); type != endOfChunk; type = bytes.byte()) {
            if (type == endOfFile)
                return true;
            const std::uint8_t* end = bytes.recordEnd(chunk.end());
            if (!end)
                return false;
            visit(type, bytes, end);
            if (bytes.bad || bytes.at > end)
                return false;
            bytes.at = end;
        }
    }
    return false;
}

} // namespace warpline::otf2
