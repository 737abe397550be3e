#include "model/import/importer.h"

#include "model/import/chrome/source.h"
#include "model/import/file_type.h"
#include "model/import/lost_ranks.h"
#include "model/import/nsys/source.h"
#include "model/import/otf/source.h"
#include "model/import/otf2/source.h"
#include "model/trace/errors.h"
#include "model/trace/file.h"

#include <fcntl.h>
#include <fmt/format.h>

#include <algorithm>
#include <cstring>
#include <fstream>
#include <map>

namespace warpline {
namespace {

namespace fs = std::filesystem;

std::vector<const Importer*> importers{&otf2::importer, &chrome::importer, &nsys::importer, &otf::importer};

/// The sentence, with no full stop, that ends a message about a file that is no trace.
std::string knownFormats()
{
    std::vector<std::string_view> names;
    std::ranges::transform(importers, std::back_inserter(names), &Importer::description);
    return fmt::format("Warpline reads {}", fmt::join(names, ", "));
}

const Importer* importerOf(const fs::path& path)
{
    std::array<std::uint8_t, 4096> head{};
    const std::size_t size = File(path, O_RDONLY).read(0, head);
    const std::string_view text(reinterpret_cast<const char*>(head.data()), size);
    const auto found
        = std::ranges::find_if(importers, [&](const Importer* i) { return i->recognises && i->recognises(text); });
    return found == importers.end() ? nullptr : *found;
}

std::vector<FoundTrace> findAtFixedPlaces(const fs::path& folder)
{
    for (const Importer* importer : importers) {
        for (const fs::path& top : {folder, folder.parent_path()}) {
            const fs::path entry = top / importer->entryPath;
            if (!importer->entryPath.empty() && (top == folder || entry.parent_path() == folder) && fs::exists(entry))
                return {{importer, entry}};
        }
    }
    return {};
}

/// Empty, unreadable, or filled with zeros, as a crash can leave it.
bool isBlankFile(const fs::path& path)
{
    return std::ifstream(path).get() <= 0;
}

std::vector<FoundTrace> findFilesOfRanks(const fs::path& folder, const std::map<const Importer*, Paths>& recognised,
                                         const Paths& unrecognised)
{
    std::vector<FoundTrace> found;
    for (const auto& [importer, files] : recognised) {
        const Paths chosen = importer->chooseRanks(files);
        Paths parts = chosen;
        std::ranges::copy_if(unrecognised, std::back_inserter(parts),
                             [&](const fs::path& file) { return seemsALostRank(file, isBlankFile(file), chosen); });
        std::ranges::sort(parts, comesNaturallyBefore);
        if (!parts.empty())
            found.push_back({importer, parts.size() == 1 ? parts.front() : folder, parts});
    }
    return found;
}

/// An archive comes first, then a recording, and files of ranks last: those may be exports of the others.
FoundTrace findInFolder(const fs::path& folder)
{
    std::vector<FoundTrace> found;
    std::map<const Importer*, Paths> ofRanks;
    Paths unrecognised;
    std::string unreadable;
    for (const auto& entry : fs::directory_iterator(folder)) {
        try {
            if (entry.exists() && !entry.is_regular_file())
                continue;
            const Importer* importer = importerOf(entry.path());
            if (!importer)
                unrecognised.push_back(entry.path());
            if (importer && importer->chooseRanks)
                ofRanks[importer].push_back(entry.path());
            else if (importer)
                found.push_back({importer, entry.path()});
            else if (entry.path().extension() == ".otf2")
                unreadable = entry.path().string() + ": the file is empty or damaged";
        } catch (const std::runtime_error& error) {
            unrecognised.push_back(entry.path());
            unreadable = error.what();
        }
    }
    const auto isStaged = [](const FoundTrace& trace) { return trace.importer->stage != nullptr; };
    if (!std::ranges::all_of(found, isStaged))
        std::erase_if(found, isStaged);
    if (found.empty())
        found = findAtFixedPlaces(folder);
    if (found.empty())
        found = findFilesOfRanks(folder, ofRanks, unrecognised);

    std::ranges::sort(found, {}, &FoundTrace::parts);
    if (found.size() > 1) {
        throw Error(fmt::format("{}: the folder holds several traces. Name one, such as {}", folder.string(),
                                found.front().parts.front().filename().string()));
    }
    if (found.empty() && !unreadable.empty())
        throw Error(unreadable);
    if (found.empty() && !ofRanks.empty()) {
        throw Error(fmt::format("{}: the folder holds no trace. Open a file such as {} to see why it is none. {}",
                                folder.string(), std::ranges::min(ofRanks.begin()->second).filename().string(),
                                knownFormats()));
    }
    if (found.empty())
        throw Error(fmt::format("{}: the folder holds no trace. {}", folder.string(), knownFormats()));
    return found.front();
}

} // namespace

bool comesNaturallyBefore(const fs::path& a, const fs::path& b)
{
    return strverscmp(a.c_str(), b.c_str()) < 0;
}

Paths FoundTrace::files() const
{
    Paths all;
    for (const fs::path& part : parts)
        std::ranges::move(importer->filesOf(part), std::back_inserter(all));
    return all;
}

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
    if (fs::is_empty(path))
        throw Error(fmt::format("{}: the file is empty. {}", path.string(), knownFormats()));
    throw Error(fmt::format("{}: the file is no trace that Warpline opens; it seems to be {}. {}", path.string(),
                            describeFileType(path), knownFormats()));
} catch (const fs::filesystem_error& error) {
    throw Error(fmt::format("{}: {}", path.string(), error.code().message()));
}

} // namespace warpline
