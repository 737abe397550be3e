#include "model/index/storage/sections.h"

#include "model/trace/errors.h"

#include <fcntl.h>
#include <fmt/core.h>
#include <xxhash.h>

#include <algorithm>
#include <cstring>
#include <utility>

namespace warpline {
namespace {

constexpr std::size_t sectionBatchBytes = 1 << 20;

std::uint64_t checksumOf(std::span<const std::byte> bytes)
{
    return XXH3_64bits(bytes.data(), bytes.size());
}

} // namespace

struct Sections::Header {
    SectionEntry table;
    SectionId root;
    ShardName name;
    std::uint64_t checksum;

    std::uint64_t expectedChecksum() const { return XXH3_64bits(this, offsetof(Header, checksum)); }
};

std::filesystem::path shardPath(const std::filesystem::path& folder, ShardName name)
{
    return folder / fmt::format("{:016x}.{}{}", name.family, name.shard, indexExtension);
}

void throwCacheError(const std::exception& cause)
{
    throw Error(fmt::format("{}. Warpline keeps its index there; set WARPLINE_CACHE_DIR to a writable folder with room",
                            cause.what()));
}

SectionWriter::SectionWriter(const File& file, ShardName name)
    : m_file(file)
    , m_name(name)
    , m_end(sizeof(Sections::Header))
{
}

SectionId SectionWriter::append(std::span<const std::byte> bytes, Shelf shelf)
{
    if (bytes.empty())
        return SectionId::Empty;
    const std::uint64_t checksum = checksumOf(bytes);

    std::unique_lock lock(m_mutex);
    Batch& batch = m_batches[static_cast<std::size_t>(shelf)];
    const std::size_t number = m_entries.size();
    m_entries.push_back({batch.bytes.size(), bytes.size(), checksum});
    batch.sections.push_back(number);
    batch.bytes.reserve(sectionBatchBytes + sectionBatchBytes / 4);
    batch.bytes.insert(batch.bytes.end(), bytes.begin(), bytes.end());
    batch.bytes.resize((batch.bytes.size() + 7) & ~std::size_t{7});
    if (batch.bytes.size() >= sectionBatchBytes) {
        const std::uint64_t offset = place(batch);
        Batch full = std::exchange(batch, {std::exchange(m_spare, {})});
        std::shared_lock writing(m_writing);
        lock.unlock();
        write(offset, full.bytes);
        writing.unlock();
        full.bytes.clear();
        lock.lock();
        m_spare.swap(full.bytes);
    }
    return SectionId{std::uint64_t{m_name.shard} << sectionNumberBits | number};
}

std::uint64_t SectionWriter::place(Batch& batch)
{
    for (const std::size_t number : batch.sections)
        m_entries[number].offset += m_end;
    return std::exchange(m_end, m_end + batch.bytes.size());
}

void SectionWriter::write(std::uint64_t offset, std::span<const std::byte> bytes) const
{
    try {
        m_file.write(offset, bytes);
    } catch (const Error& error) {
        throwCacheError(error);
    }
}

void SectionWriter::finish(SectionId root)
{
    const std::scoped_lock lock(m_mutex);
    const std::scoped_lock written(m_writing);
    for (Batch& batch : m_batches) {
        write(place(batch), batch.bytes);
        batch = {};
    }
    m_entries[0].checksum = checksumOf({});
    const auto table = std::as_bytes(std::span(m_entries));
    write(m_end, table);
    Sections::Header header{{m_end, table.size(), checksumOf(table)}, root, m_name, 0};
    header.checksum = header.expectedChecksum();
    write(0, std::as_bytes(std::span(&header, 1)));
    m_end += table.size();
}

Sections::Sections(const File& file)
    : m_path(file.path())
{
    const Header own = add(file);
    m_root = own.root;
    for (std::size_t shard = 0; shard < own.name.shards; ++shard) {
        const ShardName name = own.name.withShard(shard);
        if (name != own.name && add(File(shardPath(m_path.parent_path(), name), O_RDONLY)).name != name)
            damaged();
    }
    std::rotate(m_shards.begin(), m_shards.begin() + 1, m_shards.begin() + own.name.shard + 1);
}

Sections::Header Sections::add(const File& file)
{
    if (file.size() < sizeof(Header))
        damaged();
    Shard& shard = *m_shards.emplace_back(new Shard{file.path(), Mapping(file)});
    const Header header = *reinterpret_cast<const Header*>(shard.map.bytes().data());
    if (header.checksum != header.expectedChecksum()
        || header.table.offset + header.table.size > shard.map.bytes().size())
        damaged();
    shard.table = header.table;
    return header;
}

void Sections::release() const
{
    for (const auto& shard : m_shards)
        shard->map.release();
}

std::vector<std::filesystem::path> Sections::files() const
{
    std::vector<std::filesystem::path> paths;
    for (const auto& shard : m_shards)
        paths.push_back(shard->path);
    return paths;
}

std::uint64_t Sections::size() const
{
    std::uint64_t total = 0;
    for (const auto& shard : m_shards)
        total += shard->map.bytes().size();
    return total;
}

void Sections::verify(Shard& shard, std::size_t number) const
{
    const auto checked = [&](const SectionEntry& entry) {
        const auto stored = shard.map.bytes().subspan(entry.offset, entry.size);
        if (checksumOf(stored) != entry.checksum)
            damaged();
        return stored;
    };
    if (const std::scoped_lock lock(shard.mutex); !shard.listed) {
        const auto table = checked(shard.table);
        shard.entries.resize(table.size() / sizeof(SectionEntry));
        std::memcpy(static_cast<void*>(shard.entries.data()), table.data(), table.size());
        shard.verified = std::vector<std::atomic<bool>>(shard.entries.size());
        shard.listed = true;
    }
    checked(shard.entries[number]);
    shard.verified[number].store(true, std::memory_order_relaxed);
}

void Sections::damaged() const
{
    std::error_code ignored;
    std::filesystem::remove(m_path, ignored);
    throw DamagedIndex(fmt::format("{}: the index is damaged. Open the trace again to rebuild it", m_path.string()));
}

} // namespace warpline
