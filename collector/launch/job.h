// The parallel job of which this `warpline record` is one rank, as in `mpirun -n 4 warpline record -- app`.
#pragma once

#include <string>

namespace warpline::launch {

struct Job {
    std::string key; ///< The same for all its ranks, on any host, and for no other job.
    int rank = 0;
    int size = 1;

    bool isShared() const { return size > 1; }
};

/// A job of one if no launcher started this process.
Job currentJob();

} // namespace warpline::launch
