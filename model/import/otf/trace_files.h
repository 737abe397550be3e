// The files of an OTF trace: NAME.otf lists the streams, and each stream has NAME.STREAM.KIND, plain or with ".z".
#pragma once

#include <cstdint>
#include <filesystem>
#include <map>
#include <optional>
#include <string_view>
#include <vector>

namespace warpline::otf {

/// The number that a definition gives to what it defines. Zero means none.
using Token = std::uint32_t;

enum class FileKind : std::uint8_t { Definitions, Events, Markers };

bool isMasterFile(std::string_view head);

class TraceFiles {
public:
    /// Throws Error.
    explicit TraceFiles(const std::filesystem::path& master);

    /// The processes of each stream. Stream 0 holds the global definitions, and mostly no process.
    const std::map<Token, std::vector<Token>>& streams() const { return m_streams; }

    /// The name of the plain file, whether it exists or not.
    std::filesystem::path nameOf(Token stream, FileKind kind) const;
    std::optional<std::filesystem::path> find(Token stream, FileKind kind) const;

private:
    std::filesystem::path m_stub;
    std::map<Token, std::vector<Token>> m_streams{{0, {}}};
};

} // namespace warpline::otf
