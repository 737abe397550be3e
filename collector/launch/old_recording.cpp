#include "collector/launch/old_recording.h"

#include "collector/archive/conversion.h"
#include "collector/journal/format.h"
#include "collector/launch/heartbeat.h"
#include "model/trace/errors.h"
#include "model/trace/file.h"
#include "model/values/format.h"

#include <fcntl.h>
#include <fmt/format.h>
#include <re2/re2.h>
#include <sys/file.h>

#include <algorithm>
#include <vector>

namespace warpline::launch {
namespace {

[[noreturn]] void refuseForeign(const std::filesystem::path& path)
{
    throw Error(fmt::format(
        "{} is in the way and is no part of a recording. Move it, or choose another folder with -o.", path.string()));
}

/// In the order in which to remove them: the anchor first, so that half an archive never opens.
std::vector<std::filesystem::path> archiveFiles(const std::filesystem::path& folder)
{
    std::vector<std::filesystem::path> files;
    for (const char* name : {"traces.otf2", "traces.def", "traces.marker"}) {
        if (is_directory(folder / name))
            refuseForeign(folder / name);
        if (exists(symlink_status(folder / name)))
            files.push_back(folder / name);
    }
    const std::filesystem::path locations = folder / "traces";
    if (!exists(symlink_status(locations)))
        return files;
    if (!is_directory(symlink_status(locations)))
        refuseForeign(locations);
    static const RE2 locationFile(R"(\d+\.(evt|def|snap))");
    for (const auto& entry : std::filesystem::directory_iterator(locations)) {
        if (entry.is_directory() || !RE2::FullMatch(entry.path().filename().string(), locationFile))
            refuseForeign(entry.path());
        files.push_back(entry.path());
    }
    files.push_back(locations);
    return files;
}

/// Anything else in that folder may be the user's, and stays.
std::vector<std::filesystem::path> valueFiles(const std::filesystem::path& folder)
{
    std::vector<std::filesystem::path> files;
    if (!is_directory(symlink_status(folder / values::folderName)))
        return files;
    bool alone = true;
    for (const auto& entry : std::filesystem::directory_iterator(folder / values::folderName)) {
        if (entry.is_regular_file() && entry.path().extension() == values::extension)
            files.push_back(entry.path());
        else
            alone = false;
    }
    if (alone && !files.empty())
        files.push_back(folder / values::folderName);
    return files;
}

bool isBeingWritten(const std::filesystem::path& journals)
{
    const File marker(journals / journal::markerName, O_RDWR | O_CLOEXEC);
    return (flock(marker.descriptor(), LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK) || hasLivingWriter(journals);
}

void removeUnfinishedArchives(const std::filesystem::path& folder)
{
    static const RE2 unfinished(RE2::QuoteMeta(std::string(archive::unfinishedPrefix)) + R"(\d+)");
    for (const auto& entry : std::filesystem::directory_iterator(folder)) {
        if (is_directory(entry.symlink_status()) && RE2::FullMatch(entry.path().filename().string(), unfinished))
            remove_all(entry.path());
    }
}

} // namespace

void removeOldRecording(const std::filesystem::path& folder, bool force)
{
    const std::filesystem::path journals = folder / journal::folderName;
    const bool hasJournals = exists(symlink_status(journals));
    if (hasJournals && (!is_directory(symlink_status(journals)) || !exists(journals / journal::markerName)))
        refuseForeign(journals);
    if (hasJournals && isBeingWritten(journals)) {
        throw Error(fmt::format("{} is still being recorded into. Wait for that run, or choose another folder with -o.",
                                folder.string()));
    }
    std::vector<std::filesystem::path> files = archiveFiles(folder);
    std::ranges::copy(valueFiles(folder), std::back_inserter(files));
    if (!force && (hasJournals || !files.empty())) {
        throw Error(
            fmt::format("{} already holds a recording. Replace it with --force, or choose another folder with -o.",
                        folder.string()));
    }
    for (const std::filesystem::path& file : files)
        remove(file);
    if (hasJournals) {
        removeUnfinishedArchives(folder);
        removeJournals(journals);
    }
}

void removeJournals(const std::filesystem::path& journals)
{
    for (const auto& entry : std::filesystem::directory_iterator(journals)) {
        if (entry.path().filename() != journal::markerName)
            remove_all(entry.path());
    }
    remove_all(journals);
}

} // namespace warpline::launch
