// Something that begins at one time and ends at another, possibly in another call and on another thread.
#pragma once

#include "collector/mpi/wrappers/communicators.h"
#include "collector/mpi/wrappers/skipped.h"

namespace warpline::mpi {

struct Operation {
    enum class Type : std::uint8_t { Send, Receive, Collective, OneSided, File };

    Type type{};
    Channel channel; ///< Its `communicator` is the window or file for those, and its `peer` a collective's root.
    std::uint64_t sent = 0;
    std::uint64_t received = 0;
    journal::MpiOperation collective{};
    MPI_Comm handle{}; ///< Of a collective's communicator.
    bool isPersistent = false;
    bool hasStatus = true; ///< MPICH leaves the status of MPI_Isendrecv empty.

    bool isActive = false;
    bool isRecorded = false;
    bool isCounted = false; ///< Among the skipped ends.
    std::uint64_t request = 0;
    std::uint64_t position = 0; ///< A collective's sequence number, or the `after` of a skipped end.

    /// Begins a send, receive or collective.
    void begin(std::uint64_t time, bool blocks = false);

    /// `status` is null if the request was freed or failed.
    void end(std::uint64_t time, const MPI_Status* status);

private:
    void endMessage(std::uint64_t time, const MPI_Status* status);
};

std::uint64_t newRequestId();

} // namespace warpline::mpi
