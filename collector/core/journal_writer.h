// The mapped end of one journal file.
//
// It keeps no descriptor, since programs close those that they do not know. Disk space is reserved before it is mapped,
// so a full disk is an error here and never a SIGBUS. Memory: one mapping of up to a megabyte.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string>

namespace warpline::collector {

/// All zero until it is first extended, so that it can live in thread-local storage.
struct JournalWriter {
    std::uint32_t serial;
    std::byte* map;
    std::uint64_t mapOffset;
    std::uint64_t size; ///< Of the file, which is where the mapping ends.

    /// By how much extend() will grow the file to take `bytes` more.
    std::uint64_t growthFor(std::size_t bytes, std::uint64_t largestStep) const;

    /// Maps from `at` to the new end of the file, and moves `at` and `end` there. Returns an errno, or 0.
    int extend(const std::string& folder, std::uint64_t growth, std::byte*& at, std::byte*& end);

    /// Unmaps and gives back the unused space. extend() may follow.
    void release(const std::string& folder, std::byte*& at, std::byte*& end);

    /// In a forked child: forgets the parent's file.
    void abandon();
};

} // namespace warpline::collector
