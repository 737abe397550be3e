// Takes blocks of text from several threads and writes them to one stream, plain or as one gzip member.
#pragma once

#include <cstdint>
#include <iosfwd>
#include <mutex>
#include <string_view>

namespace warpline::convert {

/// Members throw std::system_error.
class TextSink {
public:
    TextSink(std::ostream& out, bool gzip);

    /// Packs the block on the calling thread. It is below 4 GiB.
    void write(std::string_view block);
    void finish(std::string_view lastBlock);

private:
    void add(std::string_view block, bool last);
    void put(std::string_view bytes);

    std::ostream& m_out;
    const bool m_gzip;
    std::mutex m_mutex;
    std::uint32_t m_checksum = 0;
    std::uint32_t m_size = 0; ///< Gzip keeps it modulo 2^32.
};

} // namespace warpline::convert
