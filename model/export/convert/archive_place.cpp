#include "model/export/convert/archive_place.h"

#include "model/import/otf2/archive.h"
#include "model/trace/converted.h"
#include "model/trace/errors.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>

namespace warpline::convert {
namespace {

/// The extension of each part, the anchor last: without it the rest is no trace.
constexpr std::array archiveParts{"", ".def", ".marker", ".otf2"};

/// Whoever names one of these expects such a file, and not a folder of OTF2.
constexpr std::array otherFormats{".otf", ".sqlite", ".nsys-rep", ".qdrep", ".pftrace", ".perfetto-trace",
                                  ".csv", ".gz",     ".tgz",      ".tar",   ".zip",     ".png",
                                  ".svg", ".pdf"};

std::filesystem::path partOf(const std::filesystem::path& anchor, const char* extension)
{
    return std::filesystem::path(anchor).replace_extension(extension);
}

bool isThere(const std::filesystem::path& path)
{
    return std::filesystem::exists(std::filesystem::symlink_status(path));
}

bool isEarlierResult(const std::filesystem::path& anchor)
try {
    const auto isLocationFile = [](const std::filesystem::directory_entry& entry) {
        return entry.is_regular_file() && (entry.path().extension() == ".evt" || entry.path().extension() == ".def");
    };
    return std::filesystem::is_regular_file(anchor) && otf2::Archive(anchor).creator.starts_with(conversion::creator)
        && std::all_of(std::filesystem::directory_iterator(partOf(anchor, "")), {}, isLocationFile);
} catch (const std::runtime_error&) {
    return false;
}

} // namespace

ArchivePlace::ArchivePlace(const std::filesystem::path& output)
{
    std::filesystem::path path = std::filesystem::weakly_canonical(std::filesystem::absolute(output));
    if (!path.has_filename())
        path = path.parent_path();
    if (std::ranges::count(otherFormats, output.extension()) > 0) {
        throw Error(fmt::format("Cannot write {}: traces are not written as {}. Name a folder, or a file that ends in "
                                ".otf2, .json or .json.gz.",
                                output.string(), output.extension().string()));
    }
    ownsFolder = output.extension() != ".otf2" || std::filesystem::is_directory(path);
    folder = ownsFolder ? path : path.parent_path();
    anchor = ownsFolder ? path / "traces.otf2" : path;
}

void ArchivePlace::check() const
{
    const auto refuse = [](const std::filesystem::path& path, const char* cause) {
        throw Error(fmt::format("Cannot write {}: {}. Remove it, or choose another name.", path.string(), cause));
    };
    if (ownsFolder && isThere(folder) && !std::filesystem::is_directory(folder))
        refuse(folder, "it is a file, and an OTF2 trace needs a folder");
    if (ownsFolder && isThere(folder)) {
        for (const auto& entry : std::filesystem::directory_iterator(folder)) {
            if (std::ranges::none_of(archiveParts, [&](auto part) { return entry.path() == partOf(anchor, part); }))
                throw Error(fmt::format("Cannot write {}: the folder holds other things. Name a new one, such as {}.",
                                        folder.string(), (folder / "converted").string()));
        }
    }
    if (isEarlierResult(anchor))
        return;
    for (const char* part : archiveParts) {
        if (isThere(partOf(anchor, part)))
            refuse(ownsFolder ? folder : partOf(anchor, part),
                   "it holds something that `warpline convert` did not write");
    }
}

std::filesystem::path ArchivePlace::workshop() const
{
    return ownsFolder && !isThere(folder) ? folder.parent_path() : folder;
}

void ArchivePlace::moveIn(const std::filesystem::path& written) const
{
    if (!isThere(folder))
        return std::filesystem::rename(written, folder);
    std::for_each(archiveParts.rbegin(), archiveParts.rend(), [&](const char* part) {
        if (isThere(partOf(anchor, part)))
            std::filesystem::rename(partOf(anchor, part), partOf(written / "replaced", part));
    });
    for (const char* part : archiveParts) {
        if (isThere(partOf(written / "traces", part)))
            std::filesystem::rename(partOf(written / "traces", part), partOf(anchor, part));
    }
}

} // namespace warpline::convert
