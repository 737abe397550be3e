// Finds out, without MPI, whether every rank of the job is being recorded. Only then may the collector communicate:
// a rank without it would never answer.
//
// Each rank leaves a file in the job's folder before MPI_Init. After it, the first rank to count the files publishes
// a verdict in one atomic step, and all follow that verdict. A file that is seen late can only make it "no".
#pragma once

#include <cstdint>
#include <string>

namespace warpline::mpi {

class RollCall {
public:
    /// Call before MPI_Init.
    void answer();

    /// Call after MPI_Init. Gives the same answer on all ranks that are recorded.
    bool isComplete(int ranks);

    /// For one rank to call, once all have the verdict.
    void clear() const;

    /// The same in all ranks of a job; 0 if the launcher does not tell.
    std::uint64_t job() const { return m_job; }

private:
    std::uint64_t m_job = 0;
    std::string m_folder;
    std::string m_ownFile;
};

} // namespace warpline::mpi
