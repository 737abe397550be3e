// The container of the index: numbered byte strings, each with a checksum that is verified on first use.
//
// File: a header, the sections (8-byte aligned, in any order), and a table of 24 bytes for each section.
#pragma once

#include "model/trace/file.h"

#include <array>
#include <atomic>
#include <memory>
#include <mutex>
#include <vector>

namespace warpline {

enum class SectionId : std::uint64_t { Empty = 0 };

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
    explicit SectionWriter(const File& file);

    SectionId append(std::span<const std::byte> bytes, Shelf shelf = Shelf::Bulk);

    template <class T>
    SectionId append(const std::vector<T>& values, Shelf shelf = Shelf::Bulk)
    {
        static_assert(std::has_unique_object_representations_v<T>, "padding would be written");
        return append(std::as_bytes(std::span(values)), shelf);
    }

    /// Writes the table and the header, which names `root`.
    void finish(SectionId root = SectionId::Empty);

private:
    struct Batch {
        std::vector<std::byte> bytes;
        std::vector<std::size_t> sections;
    };

    std::uint64_t place(Batch& batch);
    void write(std::uint64_t offset, std::span<const std::byte> bytes) const;

    const File& m_file;
    std::mutex m_mutex;
    std::uint64_t m_end;
    std::vector<SectionEntry> m_entries{1};
    std::array<Batch, 2> m_batches;
};

/// A finished file, mapped. Thread-safe. Throws DamagedIndex, having removed the file.
class Sections {
public:
    explicit Sections(const File& file);

    SectionId root() const { return m_root; }

    std::span<const std::byte> bytes(SectionId id) const
    {
        const auto number = static_cast<std::size_t>(id);
        if (!m_verified[number].load(std::memory_order_relaxed))
            verify(number);
        return {m_map.get() + m_entries[number].offset, m_entries[number].size};
    }

    template <class T>
    std::span<const T> values(SectionId id) const
    {
        const auto raw = bytes(id);
        return {reinterpret_cast<const T*>(raw.data()), raw.size() / sizeof(T)};
    }

    /// Gives the resident pages back. They return when they are read again.
    void release() const;

private:
    struct Unmap {
        std::size_t size;
        void operator()(std::byte* address) const;
    };

    void verify(std::size_t number) const;
    [[noreturn]] void damaged() const;

    std::filesystem::path m_path;
    std::unique_ptr<std::byte, Unmap> m_map;
    std::vector<SectionEntry> m_entries;
    mutable std::vector<std::atomic<bool>> m_verified;
    SectionId m_root = SectionId::Empty;
};

} // namespace warpline
