// Blocks are deflated apart and end on a byte, so they can be joined. Not every viewer reads several gzip members.
#include "model/export/convert/text_sink.h"

#include <zlib.h>

#include <memory>
#include <ostream>
#include <string>
#include <system_error>

namespace warpline::convert {
namespace {

std::string deflatedBlock(std::string_view block, bool last)
{
    constexpr int level = 3; // Twice as fast as the default, for a fifth more bytes.
    z_stream stream{};
    if (deflateInit2(&stream, level, Z_DEFLATED, -MAX_WBITS, 8, Z_DEFAULT_STRATEGY) != Z_OK)
        throw std::bad_alloc();
    const std::unique_ptr<z_stream, decltype(&deflateEnd)> owner(&stream, &deflateEnd);
    std::string packed(deflateBound(&stream, block.size()) + 16, '\0');
    stream.next_in = reinterpret_cast<Bytef*>(const_cast<char*>(block.data()));
    stream.avail_in = block.size();
    stream.next_out = reinterpret_cast<Bytef*>(packed.data());
    stream.avail_out = packed.size();
    deflate(&stream, last ? Z_FINISH : Z_SYNC_FLUSH);
    packed.resize(stream.total_out);
    return packed;
}

} // namespace

TextSink::TextSink(std::ostream& out, bool gzip)
    : m_out(out)
    , m_gzip(gzip)
{
    if (gzip)
        put({"\x1f\x8b\x08\0\0\0\0\0\0\x03", 10});
}

void TextSink::put(std::string_view bytes)
{
    errno = 0;
    if (!m_out.write(bytes.data(), std::ssize(bytes)))
        throw std::system_error(errno != 0 ? errno : EIO, std::generic_category());
}

void TextSink::add(std::string_view block, bool last)
{
    const std::string packed = m_gzip ? deflatedBlock(block, last) : std::string();
    const uLong checksum = m_gzip ? crc32(0, reinterpret_cast<const Bytef*>(block.data()), block.size()) : 0;
    const std::scoped_lock lock(m_mutex);
    put(m_gzip ? packed : block);
    m_checksum = crc32_combine(m_checksum, checksum, std::ssize(block));
    m_size += block.size();
}

void TextSink::write(std::string_view block)
{
    if (!block.empty())
        add(block, false);
}

void TextSink::finish(std::string_view lastBlock)
{
    add(lastBlock, true);
    std::string trailer;
    for (int shift = 0; shift < 64 && m_gzip; shift += 8)
        trailer += static_cast<char>((std::uint64_t{m_size} << 32 | m_checksum) >> shift);
    put(trailer);
}

} // namespace warpline::convert
