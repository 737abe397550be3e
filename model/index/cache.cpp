#include "model/index/cache.h"

#include "model/trace/environment.h"
#include "model/trace/errors.h"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/stat.h>
#include <xxhash.h>

#include <charconv>
#include <random>

namespace warpline {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view partExtension = ".warpline-part";

/// A part that has not grown for this long was left by a killed process.
constexpr std::chrono::hours abandonedAfter{1};

double cacheLimitBytes()
{
    const std::string text = environmentValue("WARPLINE_CACHE_GB");
    const char* end = text.data() + text.size();
    double gigabytes = 20;
    if (std::from_chars(text.data(), end, gigabytes).ptr != end || !(gigabytes >= 0))
        throw Error(fmt::format("WARPLINE_CACHE_GB is \"{}\". Set it to a number of gigabytes, such as 20", text));
    return gigabytes * 1e9;
}

/// Other processes may be at work in the folder, so no failure here matters.
void trimCache(const std::vector<fs::path>& keep, double limit)
{
    std::error_code ignored;
    std::vector<std::tuple<fs::file_time_type, std::uintmax_t, fs::path>> files;
    for (const auto& entry : fs::directory_iterator(keep.front().parent_path(), ignored)) {
        const auto time = entry.last_write_time(ignored);
        const auto size = entry.file_size(ignored);
        if (entry.path().extension() == indexExtension && !ignored)
            files.emplace_back(time, size, entry.path());
        else if (entry.path().extension() == partExtension && time + abandonedAfter < fs::file_time_type::clock::now())
            fs::remove_all(entry.path(), ignored);
    }
    std::ranges::sort(files, std::greater{});
    double bytes = 0;
    for (const auto& [time, size, path] : files) {
        bytes += static_cast<double>(size);
        if (bytes > limit && std::ranges::find(keep, path) == keep.end())
            fs::remove(path, ignored);
    }
}

std::unique_ptr<File> createPart(const fs::path& index)
{
    std::error_code reportedByFile;
    fs::create_directories(index.parent_path(), reportedByFile);
    const auto name = fmt::format("{}.{:x}{}", index.native(), std::random_device{}(), partExtension);
    try {
        return std::make_unique<File>(name, O_RDWR | O_CREAT | O_EXCL);
    } catch (const Error& error) {
        throwCacheError(error);
    }
}

} // namespace

fs::path cacheFolder()
{
    if (auto folder = environmentValue("WARPLINE_CACHE_DIR"); !folder.empty())
        return folder;
    if (const auto folder = environmentValue("XDG_CACHE_HOME"); !folder.empty())
        return fs::path(folder) / "warpline";
    return fs::path(environmentValue("HOME")) / ".cache" / "warpline";
}

std::string cacheKey(std::vector<fs::path> sources, std::string_view variant)
{
    std::ranges::sort(sources, {}, &fs::path::native);
    std::string facts = fmt::format("{} {}", indexVersion, variant);
    for (const fs::path& source : sources) {
        struct stat status { };
        // The change time also catches a file that was replaced with its times kept, or that became readable.
        if (::stat(source.c_str(), &status) == 0) {
            facts += fmt::format("\n{} {} {}.{} {}.{}", source.native(), status.st_size, status.st_mtim.tv_sec,
                                 status.st_mtim.tv_nsec, status.st_ctim.tv_sec, status.st_ctim.tv_nsec);
        }
    }
    const XXH128_hash_t hash = XXH3_128bits(facts.data(), facts.size());
    return fmt::format("{:016x}{:016x}", hash.high64, hash.low64);
}

std::shared_ptr<const Index> cachedIndex(std::vector<fs::path> sources, const std::function<void(const File&)>& build,
                                         std::string_view variant)
{
    const double limit = cacheLimitBytes();
    const fs::path path = cacheFolder() / cacheKey(std::move(sources), variant).append(indexExtension);
    std::error_code ignored;
    try {
        auto index = std::make_shared<const Index>(File(path, O_RDONLY));
        for (const fs::path& shard : index->sections().files())
            fs::last_write_time(shard, fs::file_time_type::clock::now(), ignored);
        return index;
    } catch (const Error&) {
        // Absent or damaged: build it.
    }

    const auto part = createPart(path);
    try {
        build(*part);
    } catch (...) {
        fs::remove(part->path(), ignored);
        throw;
    }
    // If the folder was emptied meanwhile, the open file still serves this process.
    part->rename(path, ignored);
    auto index = std::make_shared<const Index>(*part);
    trimCache(index->sections().files(), limit);
    return index;
}

} // namespace warpline
