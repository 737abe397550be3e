#include "model/index/storage/sections.h"

#include "model/trace/errors.h"

#include <fmt/core.h>
#include <sys/mman.h>
#include <xxhash.h>

#include <cstring>
#include <utility>

namespace warpline {
namespace {

constexpr std::size_t sectionBatchBytes = 1 << 20;

struct SectionsHeader {
    SectionEntry table;
    SectionId root;
    std::uint64_t checksum;

    std::uint64_t expectedChecksum() const { return XXH3_64bits(this, offsetof(SectionsHeader, checksum)); }
};

std::uint64_t checksumOf(std::span<const std::byte> bytes)
{
    return XXH3_64bits(bytes.data(), bytes.size());
}

} // namespace

void throwCacheError(const std::exception& cause)
{
    throw Error(fmt::format("{}. Warpline keeps its index there; set WARPLINE_CACHE_DIR to a writable folder with room",
                            cause.what()));
}

SectionWriter::SectionWriter(const File& file)
    : m_file(file)
    , m_end(sizeof(SectionsHeader))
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
        const Batch full = std::exchange(batch, {});
        lock.unlock();
        write(offset, full.bytes);
    }
    return SectionId{number};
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
    // More may be appended afterwards, over the table, and be finished again.
    for (Batch& batch : m_batches) {
        write(place(batch), batch.bytes);
        batch = {};
    }
    m_entries[0].checksum = checksumOf({});
    const auto table = std::as_bytes(std::span(m_entries));
    write(m_end, table);
    SectionsHeader header{{m_end, table.size(), checksumOf(table)}, root, 0};
    header.checksum = header.expectedChecksum();
    write(0, std::as_bytes(std::span(&header, 1)));
}

void Sections::Unmap::operator()(std::byte* address) const
{
    ::munmap(address, size);
}

Sections::Sections(const File& file)
    : m_path(file.path())
    , m_map(nullptr, {file.size()})
{
    const std::size_t size = m_map.get_deleter().size;
    if (size < sizeof(SectionsHeader))
        damaged();
    void* address = ::mmap(nullptr, size, PROT_READ, MAP_SHARED, file.descriptor(), 0);
    if (address == MAP_FAILED)
        throw Error(
            fmt::format("{}: cannot map the index: {}", m_path.string(), std::generic_category().message(errno)));
    m_map.reset(static_cast<std::byte*>(address));

    const auto& header = *static_cast<const SectionsHeader*>(address);
    if (header.checksum != header.expectedChecksum() || header.table.offset + header.table.size != size)
        damaged();
    const std::span table(m_map.get() + header.table.offset, header.table.size);
    if (checksumOf(table) != header.table.checksum)
        damaged();
    m_entries.resize(table.size() / sizeof(SectionEntry));
    std::memcpy(static_cast<void*>(m_entries.data()), table.data(), table.size());
    m_verified = std::vector<std::atomic<bool>>(m_entries.size());
    m_root = header.root;
}

void Sections::release() const
{
    ::madvise(m_map.get(), m_map.get_deleter().size, MADV_DONTNEED);
}

void Sections::verify(std::size_t number) const
{
    const SectionEntry& entry = m_entries[number];
    if (checksumOf({m_map.get() + entry.offset, entry.size}) != entry.checksum)
        damaged();
    m_verified[number].store(true, std::memory_order_relaxed);
}

void Sections::damaged() const
{
    std::error_code ignored;
    std::filesystem::remove(m_path, ignored);
    throw DamagedIndex(fmt::format("{}: the index is damaged. Open the trace again to rebuild it", m_path.string()));
}

} // namespace warpline
