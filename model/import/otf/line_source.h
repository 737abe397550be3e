// The text of a stream's file, in batches of whole lines. The library could inflate the file itself, but it seeks in
// it first, which fails for some sound files, and it cannot tell a cut or a fault from the end.
#pragma once

#include "model/trace/file.h"

#include <zlib.h>

#include <string>
#include <string_view>
#include <vector>

namespace warpline::otf {

/// A longer line is taken for damage. A group of a million processes needs a tenth of it.
inline constexpr std::size_t longestLine = std::size_t{64} << 20;

enum class FileEnd : std::uint8_t { Sound, Cut, Damaged };

class LineSource {
public:
    /// Throws Error.
    explicit LineSource(const std::filesystem::path& path);
    ~LineSource();
    LineSource(const LineSource&) = delete;
    LineSource& operator=(const LineSource&) = delete;

    /// Empty at the end. The text lives until the next call.
    std::span<char> next();

    std::uint64_t bytesRead() const { return m_offset; }

    /// Once next() has returned nothing.
    FileEnd end() const;

private:
    std::size_t inflateInto(std::span<std::uint8_t> text);

    File m_file;
    bool m_compressed;
    std::uint64_t m_offset = 0;
    z_stream m_zlib{};
    int m_status = Z_OK;
    bool m_betweenBlocks = false;
    std::vector<std::uint8_t> m_input;
    std::string m_text;
    std::size_t m_handedOut = 0;
};

} // namespace warpline::otf
