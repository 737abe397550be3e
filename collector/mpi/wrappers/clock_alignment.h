// Measures how far each clock of the job is from rank 0's. One rank measures for all that read the same clock, so
// that they stay exactly aligned with each other. Every rank of the world must make every call.
#pragma once

#include "collector/mpi/wrappers/library.h"

#include <vector>

namespace warpline::mpi {

class ClockAlignment {
public:
    ClockAlignment(int rank, int size);

    /// Journals a ClockOffset.
    void measure() const;

    /// Call before MPI_Finalize.
    void release();

private:
    int m_rank;
    int m_ownLeader = 0;
    std::vector<int> m_leaders; ///< The lowest rank of each clock other than rank 0's.
    MPI_Comm m_everyone{};
    MPI_Comm m_sameClock{};
};

} // namespace warpline::mpi
