// Whether a file of the recording may grow without harm to the program.
#pragma once

#include <sys/resource.h>
#include <sys/statvfs.h>

#include <algorithm>
#include <cstdint>

namespace warpline::collector {

/// Passing the limit would raise SIGXFSZ.
inline bool fitsFileLimit(std::uint64_t bytes)
{
    rlimit limit{};
    return getrlimit(RLIMIT_FSIZE, &limit) != 0 || bytes <= limit.rlim_cur;
}

/// Some is left for the program's own output: 256 MiB, or a twentieth of a small disk.
inline bool wouldFillDisk(const struct statvfs& disk, std::uint64_t growth)
{
    constexpr std::uint64_t sparedBytes = 256 << 20;
    return disk.f_blocks > 0
        && disk.f_bavail * disk.f_frsize < growth + std::min(sparedBytes, disk.f_blocks * disk.f_frsize / 20);
}

} // namespace warpline::collector
