#include "model/import/importer.h"

#include "model/import/otf2/source.h"
#include "model/trace/errors.h"
#include "model/trace/file.h"

#include <fcntl.h>
#include <fmt/format.h>

#include <algorithm>

namespace warpline {
namespace {

namespace fs = std::filesystem;

std::vector<const Importer*> importers{&otf2::importer};

const Importer* importerOf(const fs::path& path)
{
    std::array<std::uint8_t, 4096> head{};
    const std::size_t size = File(path, O_RDONLY).read(0, head);
    const std::string_view text(reinterpret_cast<const char*>(head.data()), size);
    const auto found
        = std::ranges::find_if(importers, [&](const Importer* i) { return i->recognises && i->recognises(text); });
    return found == importers.end() ? nullptr : *found;
}

std::string knownFormats()
{
    std::vector<std::string_view> names;
    std::ranges::transform(importers, std::back_inserter(names), &Importer::description);
    return fmt::format("Warpline reads {}", fmt::join(names, ", "));
}

FoundTrace findInFolder(const fs::path& folder)
{
    std::vector<FoundTrace> found;
    std::string unreadable;
    for (const auto& entry : fs::directory_iterator(folder)) {
        try {
            if (const Importer* importer = entry.is_regular_file() ? importerOf(entry.path()) : nullptr)
                found.push_back({importer, entry.path()});
            else if (entry.path().extension() == ".otf2")
                unreadable = entry.path().string() + ": the file is empty or damaged";
        } catch (const std::runtime_error& error) {
            unreadable = error.what();
        }
    }
    for (const Importer* importer : importers) {
        for (const fs::path& top : {folder, folder.parent_path()}) {
            const fs::path entry = top / importer->entryPath;
            if (found.empty() && !importer->entryPath.empty() && (top == folder || entry.parent_path() == folder)
                && fs::exists(entry))
                found.push_back({importer, entry});
        }
    }
    std::ranges::sort(found, {}, &FoundTrace::entry);
    if (found.size() > 1) {
        throw Error(fmt::format("{}: the folder holds several traces. Name one, such as {}", folder.string(),
                                found.front().entry.filename().string()));
    }
    if (found.empty() && !unreadable.empty())
        throw Error(unreadable);
    if (found.empty())
        throw Error(fmt::format("{}: the folder holds no trace. {}", folder.string(), knownFormats()));
    return found.front();
}

} // namespace

void addImporter(const Importer& importer)
{
    if (std::ranges::find(importers, &importer) == importers.end())
        importers.push_back(&importer);
}

FoundTrace findTrace(const fs::path& path)
try {
    // The last part stays as it is: the rest of an archive lies beside a link, under the link's name.
    if (fs::is_directory(fs::canonical(path)))
        return findInFolder(fs::canonical(path));
    if (!fs::is_regular_file(path))
        throw Error(fmt::format("{}: a trace must be a file or a folder, not a pipe or a device", path.string()));
    if (const Importer* importer = importerOf(path))
        return {importer, fs::canonical(fs::absolute(path).parent_path()) / path.filename()};
    throw Error(fmt::format("{}: {}. {}", path.string(),
                            fs::is_empty(path) ? "the file is empty" : "the file does not open a trace",
                            knownFormats()));
} catch (const fs::filesystem_error& error) {
    throw Error(fmt::format("{}: {}", path.string(), error.code().message()));
}

} // namespace warpline
