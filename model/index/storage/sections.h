// The container of the index: numbered byte strings, each with a checksum that is verified on first use.
//
// File: a header, the sections (8-byte aligned, in any order), and a table of 24 bytes for each section. Several
// processes may each write one file of a family. A section's id says which, so any of them can refer to any other.
#pragma once

#include "model/index/storage/mapping.h"

#include <array>
#include <atomic>
#include <memory>
#include <mutex>
#include <shared_mutex>
#include <vector>

namespace warpline {

enum class SectionId : std::uint64_t { Empty = 0 };

/// The bits of a SectionId above these are its shard.
inline constexpr unsigned sectionNumberBits = 40;

struct ShardName {
    std::uint64_t family = 0;
    std::uint32_t shards = 1;
    std::uint32_t shard = 0;

    ShardName withShard(std::size_t other) const { return {family, shards, static_cast<std::uint32_t>(other)}; }
    bool operator==(const ShardName&) const = default;
};

inline constexpr std::string_view indexExtension = ".warpline-index";

/// Where a file looks for the others of its family.
std::filesystem::path shardPath(const std::filesystem::path& folder, ShardName name);

/// What a first frame reads is kept together, so that a cold disk serves it in a few large reads.
enum class Shelf : std::uint8_t { Bulk, FirstFrame };

struct SectionEntry {
    std::uint64_t offset = 0;
    std::uint64_t size = 0;
    std::uint64_t checksum = 0;
};

/// The index could not be written: its disk is full or its folder is not writable.
[[noreturn]] void throwCacheError(const std::exception& cause);

/// Thread-safe.
class SectionWriter {
public:
    explicit SectionWriter(const File& file, ShardName name = {});

    SectionId append(std::span<const std::byte> bytes, Shelf shelf = Shelf::Bulk);

    template <class T>
    SectionId append(const std::vector<T>& values, Shelf shelf = Shelf::Bulk)
    {
        static_assert(std::has_unique_object_representations_v<T>, "padding would be written");
        return append(std::as_bytes(std::span(values)), shelf);
    }

    /// Writes the table and the header, which names `root`. More may be appended and finished afterwards, which
    /// does not disturb the Sections made meanwhile.
    void finish(SectionId root = SectionId::Empty);

private:
    struct Batch {
        std::vector<std::byte> bytes;
        std::vector<std::size_t> sections;
    };

    std::uint64_t place(Batch& batch);
    void write(std::uint64_t offset, std::span<const std::byte> bytes) const;

    const File& m_file;
    ShardName m_name;
    std::mutex m_mutex;
    std::shared_mutex m_writing; ///< Shared while a placed batch is on its way to the file.
    std::uint64_t m_end;
    std::vector<SectionEntry> m_entries{1};
    std::array<Batch, 2> m_batches;
    std::vector<std::byte> m_spare; ///< A written batch's memory: new pages would each cost a fault.
};

/// A finished file and the others of its family, mapped. Thread-safe. Throws DamagedIndex, having removed the file.
class Sections {
public:
    explicit Sections(const File& file);

    SectionId root() const { return m_root; }

    std::span<const std::byte> bytes(SectionId id) const
    {
        const auto bits = static_cast<std::uint64_t>(id);
        Shard& shard = *m_shards[bits >> sectionNumberBits];
        const std::size_t number = bits & ((std::uint64_t{1} << sectionNumberBits) - 1);
        if (!shard.listed.load(std::memory_order_acquire) || !shard.verified[number].load(std::memory_order_relaxed))
            verify(shard, number);
        return {shard.map.bytes().data() + shard.entries[number].offset, shard.entries[number].size};
    }

    template <class T>
    std::span<const T> values(SectionId id) const
    {
        const auto raw = bytes(id);
        return {reinterpret_cast<const T*>(raw.data()), raw.size() / sizeof(T)};
    }

    /// Gives the resident pages back. They return when they are read again.
    void release() const;

    /// All of the family, the one that was opened included.
    std::vector<std::filesystem::path> files() const;
    std::uint64_t size() const;

private:
    /// Its table is read when the first of its sections is.
    struct Shard {
        std::filesystem::path path;
        Mapping map;
        SectionEntry table{};
        std::mutex mutex{};
        std::atomic<bool> listed = false;
        std::vector<SectionEntry> entries{};
        std::vector<std::atomic<bool>> verified{};
    };

    struct Header;
    friend SectionWriter;

    Header add(const File& file);
    void verify(Shard& shard, std::size_t number) const;
    [[noreturn]] void damaged() const;

    std::filesystem::path m_path;
    std::vector<std::unique_ptr<Shard>> m_shards;
    SectionId m_root = SectionId::Empty;
};

} // namespace warpline
