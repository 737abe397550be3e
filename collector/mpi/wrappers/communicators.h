// The program's communicators. One that is not known here (made inside MPI, or reaching into another job) has its
// calls timed, but no messages recorded.
#pragma once

#include "collector/mpi/wrappers/library.h"

#include <string_view>
#include <unordered_map>
#include <vector>

namespace warpline::mpi {

struct Communicator {
    std::uint32_t id = 0;
    std::uint64_t key = 0;
    int rank = 0;
    int size = 0;
    int peers = 0; ///< The size of the remote group if there is one, else `size`.
    bool isInter = false;

    /// MPI makes the program put a communicator's collectives in one order, so this needs no lock.
    std::uint64_t collectives = 0;

    /// How many things were made from it, by the hash of their members.
    std::unordered_map<std::uint64_t, std::uint64_t> children;

    bool hasPeer(int peer) const { return peer >= 0 && peer < peers; }

    /// The key of the next thing that these members make from it. All of them count alike.
    std::uint64_t childKey(std::uint64_t members);
};

void addPredefinedCommunicators();

/// `like` has the same members as `handle`, which may not be usable yet.
void addCommunicator(MPI_Comm handle, MPI_Comm like, Communicator* parent);
void removeCommunicator(MPI_Comm handle);

inline MPI_Comm worldHandle{};
inline Communicator* world = nullptr;
Communicator* findDerivedCommunicator(MPI_Comm handle);

inline Communicator* findCommunicator(MPI_Comm handle)
{
    return handle == worldHandle ? world : findDerivedCommunicator(handle);
}

/// For a communicator, window or file.
std::uint32_t newObjectId();
void nameObject(std::uint32_t id, std::string_view name);

} // namespace warpline::mpi
