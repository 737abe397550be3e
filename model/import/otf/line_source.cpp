#include "model/import/otf/line_source.h"

#include <fcntl.h>

#include <new>

namespace warpline::otf {
namespace {

constexpr std::size_t lineBatchBytes = std::size_t{128} << 10;

} // namespace

LineSource::LineSource(const std::filesystem::path& path)
    : m_file(path, O_RDONLY)
    , m_compressed(path.extension() == ".z")
    , m_input(m_compressed ? lineBatchBytes / 4 : 0)
{
    if (inflateInit(&m_zlib) != Z_OK)
        throw std::bad_alloc();
}

LineSource::~LineSource()
{
    inflateEnd(&m_zlib);
}

std::size_t LineSource::inflateInto(std::span<std::uint8_t> text)
{
    m_zlib.next_out = text.data();
    m_zlib.avail_out = text.size();
    while (m_status == Z_OK && m_zlib.avail_out > 0) {
        if (m_zlib.avail_in == 0) {
            m_zlib.next_in = m_input.data();
            m_zlib.avail_in = m_file.read(m_offset, m_input);
            m_offset += m_zlib.avail_in;
        }
        m_status = inflate(&m_zlib, Z_SYNC_FLUSH);
        if (m_status != Z_BUF_ERROR) // Which says that the input has run out.
            m_betweenBlocks = (m_zlib.data_type & 128) != 0;
    }
    return text.size() - m_zlib.avail_out;
}

std::span<char> LineSource::next()
{
    m_text.erase(0, m_handedOut);
    m_handedOut = 0;
    for (std::size_t added = 1; m_handedOut == 0 && added > 0 && m_text.size() < longestLine;) {
        const std::size_t held = m_text.size();
        m_text.resize(held + lineBatchBytes);
        const std::span room(reinterpret_cast<std::uint8_t*>(&m_text[held]), lineBatchBytes);
        added = m_compressed ? inflateInto(room) : m_file.read(m_offset, room);
        m_offset += m_compressed ? 0 : added;
        m_text.resize(held + added);
        if (const std::size_t last = std::string_view(m_text).substr(held).rfind('\n'); last != std::string::npos)
            m_handedOut = held + last + 1;
    }
    return {m_text.data(), m_handedOut};
}

FileEnd LineSource::end() const
{
    if (m_text.size() >= longestLine || (m_status != Z_OK && m_status != Z_BUF_ERROR && m_status != Z_STREAM_END))
        return FileEnd::Damaged;
    // The library never finishes a compressed stream: it only flushes its last block.
    const bool cutInBlock = m_compressed && m_status != Z_STREAM_END && !m_betweenBlocks;
    return cutInBlock || !m_text.empty() || m_offset == 0 ? FileEnd::Cut : FileEnd::Sound;
}

} // namespace warpline::otf
