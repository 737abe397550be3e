#include "collector/core/journal_writer.h"

#include "collector/core/disk_room.h"
#include "collector/journal/format.h"

#include <fcntl.h>
#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <cstring>

namespace warpline::collector {
namespace {

/// The file's last word is never written. A journal without a head of zero at its end has therefore been cut.
constexpr std::size_t endMark = sizeof(journal::Head);

std::string journalPath(const std::string& folder, std::uint32_t serial)
{
    return folder + "/" + std::to_string(serial) + journal::extension;
}

int reserveSpace(int file, std::uint64_t offset, std::uint64_t bytes)
{
    int error = EINTR;
    while (error == EINTR)
        error = posix_fallocate(file, static_cast<off_t>(offset), static_cast<off_t>(bytes));
    return error;
}

} // namespace

std::uint64_t JournalWriter::growthFor(std::size_t bytes, std::uint64_t largestStep) const
{
    const std::uint64_t page = getpagesize();
    return (std::min(size, largestStep) + bytes + sizeof(journal::FileHeader) + endMark + page - 1) / page * page;
}

int JournalWriter::extend(const std::string& folder, std::uint64_t growth, std::byte*& at, std::byte*& end)
{
    if (!fitsFileLimit(size + growth))
        return EFBIG;
    const std::uint64_t used = map ? mapOffset + (at - map) : size - std::min(size, endMark);
    const std::uint64_t offset = used - used % getpagesize();
    const std::uint64_t length = size + growth - offset;
    const int file = open(journalPath(folder, serial).c_str(), O_RDWR | O_CLOEXEC | (size ? 0 : O_CREAT), 0666);
    if (file < 0)
        return errno;
    int error = reserveSpace(file, size, growth);
    void* memory = error ? MAP_FAILED
                         : mmap(nullptr, length, PROT_READ | PROT_WRITE, MAP_SHARED, file, static_cast<off_t>(offset));
    if (memory == MAP_FAILED && error == 0)
        error = errno;
    close(file);
    if (error != 0)
        return error;
#ifdef MADV_POPULATE_WRITE
    madvise(memory, length, MADV_POPULATE_WRITE); // Cheaper than a fault for each page.
#endif

    // The start of the process's own journal stays mapped: its first record is updated in place.
    if (map && (serial != 0 || mapOffset != 0))
        munmap(map, size - mapOffset);
    map = static_cast<std::byte*>(memory);
    mapOffset = offset;
    size += growth;
    at = map + (used - offset);
    end = map + length - endMark;
    if (used == 0) {
        const journal::FileHeader header{journal::magic, journal::formatVersion, serial};
        std::memcpy(at, &header, sizeof header);
        at += sizeof header;
    }
    return 0;
}

void JournalWriter::release(const std::string& folder, std::byte*& at, std::byte*& end)
{
    if (!map)
        return;
    const std::uint64_t used = mapOffset + (at - map) + endMark;
    munmap(map, size - mapOffset);
    [[maybe_unused]] const int harmless = truncate(journalPath(folder, serial).c_str(), static_cast<off_t>(used));
    size = used;
    map = at = end = nullptr;
}

void JournalWriter::abandon()
{
    if (map)
        munmap(map, size - mapOffset);
    *this = {};
}

} // namespace warpline::collector
