#include "model/import/otf/trace_files.h"

#include "model/trace/file.h"
#include "model/trace/ids.h"

#include <fcntl.h>
#include <fmt/core.h>
#include <re2/re2.h>

#include <array>

namespace warpline::otf {

bool isMasterFile(std::string_view head)
{
    // Lines such as "1f:1f,10001f". The head may end anywhere in one.
    static const RE2 pattern(R"(([0-9a-f]{1,8}:([0-9a-f]{1,8},?)*\s+)*[0-9a-f]{0,8}(:[0-9a-f,]*)?)");
    static const RE2 firstLine("^[0-9a-f]+:[0-9a-f]");
    return RE2::PartialMatch(head, firstLine) && RE2::FullMatch(head, pattern);
}

/// The library reads this list only from a file whose name ends in ".otf".
TraceFiles::TraceFiles(const std::filesystem::path& master)
    : m_stub(master)
{
    const File file(master, O_RDONLY);
    std::vector<std::uint8_t> bytes(file.size());
    re2::StringPiece text(reinterpret_cast<const char*>(bytes.data()), file.read(0, bytes));
    static const RE2 streamPattern("([0-9a-f]{1,8}):");
    static const RE2 processPattern("([0-9a-f]{1,8}),?");
    for (Token stream = 0; RE2::FindAndConsume(&text, streamPattern, RE2::Hex(&stream));) {
        for (Token process = 0; RE2::Consume(&text, processPattern, RE2::Hex(&process));)
            m_streams[stream].push_back(process);
    }
    if (!find(0, FileKind::Definitions))
        m_stub.replace_extension();
}

std::filesystem::path TraceFiles::nameOf(Token stream, FileKind kind) const
{
    constexpr std::array endings{"def", "events", "marker"};
    return fmt::format("{}.{:x}.{}", m_stub.string(), stream, endings[indexOf(kind)]);
}

std::optional<std::filesystem::path> TraceFiles::find(Token stream, FileKind kind) const
{
    std::error_code absent;
    for (const char* ending : {"", ".z"}) {
        if (std::filesystem::path path = nameOf(stream, kind) += ending; is_regular_file(path, absent))
            return path;
    }
    return std::nullopt;
}

} // namespace warpline::otf
