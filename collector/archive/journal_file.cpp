#include "collector/archive/journal_file.h"

#include "model/trace/errors.h"
#include "model/trace/file.h"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/mman.h>

namespace warpline::archive {
namespace {

/// These are copied: a process may have only some 65,000 mappings, and a shell script leaves as many journals.
constexpr std::size_t smallJournal = 16 << 10;

constexpr std::size_t smallestPage = 4096;

/// The records take `used` of the `size` bytes that the file had when it was mapped.
JournalFile::End endAfter(const File& file, std::size_t used, std::size_t size)
{
    using enum JournalFile::End;
    journal::Head next{};
    const std::size_t read = file.read(used, {reinterpret_cast<std::uint8_t*>(&next), sizeof next});
    // A process that is still running may have written on since.
    if (file.size() != size
        || (read == sizeof next && (next.tag == 0 || (next.bytes() > 0 && next.bytes() <= size - used))))
        return Marked;
    if (used < size)
        return Broken;
    return size % smallestPage == 0 ? Page : Bare;
}

} // namespace

void JournalFile::Residence::release(std::size_t count)
{
    if (count > smallJournal) // A copy would be erased.
        madvise(const_cast<std::byte*>(from), count, MADV_DONTNEED);
    from += count;
    bytes -= count;
}

JournalFile::JournalFile(const std::filesystem::path& path)
{
    const File file(path, O_RDONLY);
    journal::FileHeader header{};
    const std::size_t read = file.read(0, {reinterpret_cast<std::uint8_t*>(&header), sizeof header});
    if (read < sizeof header || header.magic != journal::magic) {
        if (header.magic != decltype(header.magic){}) // A process can die before it writes the header.
            m_end = End::Broken;
        return;
    }
    if (header.version > journal::formatVersion) {
        throw Error(fmt::format("{}: the journal is of version {}, and this Warpline reads up to {}. Use a newer one",
                                path.string(), header.version, journal::formatVersion));
    }
    m_size = file.size();
    void* memory = mmap(nullptr, m_size, PROT_READ, MAP_SHARED, file.descriptor(), 0);
    if (memory == MAP_FAILED) {
        throw Error(fmt::format("Cannot map {}: {}. With tens of thousands of threads, raise vm.max_map_count",
                                path.string(), std::generic_category().message(errno)));
    }
    m_bytes = {static_cast<const std::byte*>(memory),
               [size = m_size](const std::byte* bytes) { munmap(const_cast<std::byte*>(bytes), size); }};

    // A process may still be running: it appends, and cuts off unused space. So the end is fixed here, once.
    const std::byte* end = m_bytes.get() + sizeof header;
    forEach([&](RecordView record) { end = record.address() + record.head().bytes(); });
    const std::size_t used = end - m_bytes.get();
    m_end = endAfter(file, used, m_size);
    m_size = used;
    if (m_size <= smallJournal) {
        const auto copy = std::make_shared<std::uint64_t[]>(m_size / 8);
        std::memcpy(copy.get(), memory, m_size);
        m_bytes = {copy, reinterpret_cast<const std::byte*>(copy.get())};
    }
}

} // namespace warpline::archive
