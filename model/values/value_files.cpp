// Finds the value files of a run, and sorts them by rank.
#include "model/trace/errors.h"
#include "model/values/comparison.h"
#include "model/values/value_reader.h"

#include <fcntl.h>
#include <fmt/format.h>
#include <xxhash.h>

#include <algorithm>

namespace warpline::values {
namespace {

bool isSoundFileHeader(const FileHeader& header)
{
    return header.magic == magic && header.checksum == XXH3_64bits(&header, offsetof(FileHeader, checksum));
}

void addValueFile(RunFiles& run, const std::filesystem::path& path)
{
    ValueFile found{path, {}, 0};
    std::size_t got = 0;
    try {
        // Opening a pipe would wait for a writer.
        const File file(path, O_RDONLY | O_NONBLOCK);
        found.size = file.size();
        got = file.read(0, {reinterpret_cast<std::uint8_t*>(&found.header), sizeof(FileHeader)});
    } catch (const Error& error) {
        run.damage.emplace_back(error.what());
        return;
    }
    if (found.size == 0) {
        run.damage.push_back(
            fmt::format("{}: it is empty. Either it was cut, or a process could not save its values.", path.string()));
        return;
    }
    const bool whole = got == sizeof(FileHeader);
    if (whole && found.header.magic == magic && found.header.version > formatVersion) {
        throw Error(
            fmt::format("{}: it has version {} of the value format, and this Warpline reads version {}. Compare "
                        "with the Warpline that recorded it.",
                        path.string(), found.header.version, formatVersion));
    }
    if (!whole || !isSoundFileHeader(found.header) || found.header.version != formatVersion
        || found.header.bytes < sizeof(FileHeader)) {
        run.damage.push_back(fmt::format("{}: {}, so none of its checks can be read.", path.string(),
                                         whole ? "its header is damaged" : "it is cut within its header"));
        return;
    }
    run.bytes += found.size;
    run.ranks[found.header.rank].push_back(found);
}

} // namespace

std::vector<std::filesystem::path> valueFilesOf(const std::filesystem::path& run)
{
    std::error_code error;
    const bool isFile = std::filesystem::is_regular_file(run, error);
    const std::filesystem::path folder = !isFile ? run : run.has_parent_path() ? run.parent_path() : ".";
    std::vector<std::filesystem::path> files;
    for (const std::filesystem::path& place : {folder / folderName, folder}) {
        for (const auto& entry : std::filesystem::directory_iterator(place, error)) {
            if (entry.path().extension() == extension)
                files.push_back(entry.path());
        }
        if (!files.empty())
            break;
    }
    std::ranges::sort(files);
    return files;
}

bool hasValues(const std::filesystem::path& run)
{
    return !valueFilesOf(run).empty();
}

RunFiles listValueFiles(const std::filesystem::path& run)
{
    const std::vector<std::filesystem::path> paths = valueFilesOf(run);
    if (std::error_code error; paths.empty() && !std::filesystem::exists(run, error))
        throw Error(fmt::format("{}: there is no such file or folder.", run.string()));
    if (paths.empty()) {
        throw Error(fmt::format("{}: the run has no saved values. Record a program that calls warpline_check with "
                                "`warpline record --values`.",
                                run.string()));
    }
    RunFiles files;
    for (const std::filesystem::path& path : paths)
        addValueFile(files, path);
    for (auto& [rank, own] : files.ranks)
        std::ranges::stable_sort(own, {}, [](const ValueFile& file) { return file.header.started; });
    return files;
}

} // namespace warpline::values
