#include "model/index/storage/shard_file.h"

#include "model/trace/errors.h"

#include <fcntl.h>

#include <random>

namespace warpline {
namespace {

std::unique_ptr<File> createShard(const std::filesystem::path& folder, ShardName name)
try {
    std::error_code reportedByFile;
    std::filesystem::create_directories(folder, reportedByFile);
    return std::make_unique<File>(shardPath(folder, name), O_RDWR | O_CREAT | O_EXCL);
} catch (const Error& error) {
    throwCacheError(error);
}

} // namespace

ShardFile::ShardFile(const std::filesystem::path& folder, ShardName name, Naming naming)
    : m_file(createShard(folder, name))
    , m_writer(*m_file, name)
{
    if (std::error_code ignored; name.shards == 1 && naming == NamedIfShared)
        std::filesystem::remove(m_file->path(), ignored);
}

ShardFile::~ShardFile()
{
    if (std::error_code ignored; !m_kept)
        std::filesystem::remove(m_file->path(), ignored);
}

ShardName newFamily(std::size_t shards)
{
    std::random_device random;
    return {std::uniform_int_distribution<std::uint64_t>()(random), static_cast<std::uint32_t>(shards)};
}

} // namespace warpline
