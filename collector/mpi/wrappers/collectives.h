// The handlers of collectives. Bytes are counted as Score-P counts them: as if each rank sent its share straight to
// every rank that needs it, itself included unless the data is in place. Arguments that MPI ignores are never read.
//
// After the communicator comes nothing (blocking), a request (non-blocking), or an info and a request (persistent).
#pragma once

#include "collector/mpi/wrappers/requests.h"

namespace warpline::mpi {

using enum journal::MpiOperation;

struct Traffic {
    std::uint64_t sent = 0;
    std::uint64_t received = 0;
};

/// This rank's part in a collective.
struct Part {
    const Communicator& on;
    bool isRoot;
    bool isLeaf; ///< It exchanges data with the root, as the root of an intracommunicator does too.
};

void runCollective(Call& call, Operation& operation, const MPI_Request* request);

inline constexpr int rootless = MPI_UNDEFINED;

/// `measure` takes a Part and gives its Traffic.
void collective(Call& call, journal::MpiOperation kind, MPI_Comm handle, int root, auto measure, auto&... rest)
{
    const Communicator* on = findCommunicator(handle);
    if (!on)
        return plain(call);
    const Traffic traffic = measure(Part{*on, on->isInter ? root == MPI_ROOT : root == on->rank, root >= 0});
    const int otherRoot = root == MPI_PROC_NULL ? journal::mpiRootInThisGroup : journal::mpiNoRoot;
    const int storedRoot = on->hasPeer(root) ? root : root == MPI_ROOT ? journal::mpiRootIsSelf : otherRoot;
    Operation operation{Operation::Type::Collective, {on->id, storedRoot}, traffic.sent, traffic.received, kind, handle,
                        sizeof...(rest) == 2};
    if constexpr (sizeof...(rest) == 0)
        runCollective(call, operation, nullptr);
    else
        runCollective(call, operation, fromEnd(rest...));
}

inline int othersIf(bool isInPlace, const Part& part)
{
    return part.on.peers - (isInPlace ? 1 : 0);
}

/// Over all peers, less this rank if `isInPlace`. `types` is one type or one for each peer.
std::uint64_t bytesOverPeers(const Part& part, const auto* counts, auto types, bool isInPlace)
{
    std::uint64_t total = 0;
    constexpr bool hasOneType = std::is_same_v<decltype(types), MPI_Datatype>;
    for (int peer = 0; counts && peer < part.on.peers; ++peer) {
        if (isInPlace && peer == part.on.rank)
            continue;
        if constexpr (hasOneType)
            total += counts[peer];
        else if (types)
            total += bytesOf(counts[peer], types[peer]);
    }
    if constexpr (hasOneType)
        return bytesOf(total, types);
    return total;
}

void barrier(Call& call, MPI_Comm handle, auto&... rest)
{
    collective(
        call, Barrier, handle, rootless, [](const Part&) { return Traffic{}; }, rest...);
}

void broadcast(Call& call, void*, std::int64_t count, MPI_Datatype type, int root, MPI_Comm handle, auto&... rest)
{
    const auto measure = [&](const Part& part) {
        const std::uint64_t bytes = part.isRoot || part.isLeaf ? bytesOf(count, type) : 0;
        return Traffic{part.isRoot ? bytes * part.on.peers : 0, part.isLeaf ? bytes : 0};
    };
    collective(call, Bcast, handle, root, measure, rest...);
}

void gather(Call& call, const void* from, std::int64_t sendCount, MPI_Datatype sendType, void*, std::int64_t count,
            MPI_Datatype type, int root, MPI_Comm handle, auto&... rest)
{
    const auto measure = [&](const Part& part) {
        return Traffic{part.isLeaf && from != MPI_IN_PLACE ? bytesOf(sendCount, sendType) : 0,
                       part.isRoot ? bytesOf(count, type) * othersIf(from == MPI_IN_PLACE, part) : 0};
    };
    collective(call, Gather, handle, root, measure, rest...);
}

void gatherv(Call& call, const void* from, std::int64_t sendCount, MPI_Datatype sendType, void*, const auto* counts,
             const void*, MPI_Datatype type, int root, MPI_Comm handle, auto&... rest)
{
    const auto measure = [&](const Part& part) {
        return Traffic{part.isLeaf && from != MPI_IN_PLACE ? bytesOf(sendCount, sendType) : 0,
                       part.isRoot ? bytesOverPeers(part, counts, type, from == MPI_IN_PLACE) : 0};
    };
    collective(call, Gatherv, handle, root, measure, rest...);
}

void scatter(Call& call, const void*, std::int64_t sendCount, MPI_Datatype sendType, void* to, std::int64_t count,
             MPI_Datatype type, int root, MPI_Comm handle, auto&... rest)
{
    const auto measure = [&](const Part& part) {
        return Traffic{part.isRoot ? bytesOf(sendCount, sendType) * othersIf(to == MPI_IN_PLACE, part) : 0,
                       part.isLeaf && to != MPI_IN_PLACE ? bytesOf(count, type) : 0};
    };
    collective(call, Scatter, handle, root, measure, rest...);
}

void scatterv(Call& call, const void*, const auto* sendCounts, const void*, MPI_Datatype sendType, void* to,
              std::int64_t count, MPI_Datatype type, int root, MPI_Comm handle, auto&... rest)
{
    const auto measure = [&](const Part& part) {
        return Traffic{part.isRoot ? bytesOverPeers(part, sendCounts, sendType, to == MPI_IN_PLACE) : 0,
                       part.isLeaf && to != MPI_IN_PLACE ? bytesOf(count, type) : 0};
    };
    collective(call, Scatterv, handle, root, measure, rest...);
}

template <journal::MpiOperation Which>
void allToAll(Call& call, const void* from, std::int64_t sendCount, MPI_Datatype sendType, void*, std::int64_t count,
              MPI_Datatype type, MPI_Comm handle, auto&... rest)
{
    const auto measure = [&](const Part& part) {
        const std::uint64_t received = bytesOf(count, type) * othersIf(from == MPI_IN_PLACE, part);
        return Traffic{from == MPI_IN_PLACE ? received : bytesOf(sendCount, sendType) * part.on.peers, received};
    };
    collective(call, Which, handle, rootless, measure, rest...);
}

void allgatherv(Call& call, const void* from, std::int64_t sendCount, MPI_Datatype sendType, void*, const auto* counts,
                const void*, MPI_Datatype type, MPI_Comm handle, auto&... rest)
{
    const auto measure = [&](const Part& part) {
        const bool isInPlace = from == MPI_IN_PLACE && counts;
        const std::uint64_t own = isInPlace ? bytesOf(counts[part.on.rank], type) : bytesOf(sendCount, sendType);
        return Traffic{own * othersIf(isInPlace, part), bytesOverPeers(part, counts, type, isInPlace)};
    };
    collective(call, Allgatherv, handle, rootless, measure, rest...);
}

template <journal::MpiOperation Which>
void allToAllVarying(Call& call, const void* from, const auto* sendCounts, const void*, auto sendTypes, void*,
                     const auto* counts, const void*, auto types, MPI_Comm handle, auto&... rest)
{
    const auto measure = [&](const Part& part) {
        const std::uint64_t received = bytesOverPeers(part, counts, types, from == MPI_IN_PLACE);
        return Traffic{from == MPI_IN_PLACE ? received : bytesOverPeers(part, sendCounts, sendTypes, false), received};
    };
    collective(call, Which, handle, rootless, measure, rest...);
}

void reduce(Call& call, const void* from, void*, std::int64_t count, MPI_Datatype type, MPI_Op, int root,
            MPI_Comm handle, auto&... rest)
{
    const auto measure = [&](const Part& part) {
        const std::uint64_t bytes = part.isRoot || part.isLeaf ? bytesOf(count, type) : 0;
        return Traffic{part.isLeaf && from != MPI_IN_PLACE ? bytes : 0,
                       part.isRoot ? bytes * othersIf(from == MPI_IN_PLACE, part) : 0};
    };
    collective(call, Reduce, handle, root, measure, rest...);
}

void reduceToAll(Call& call, const void* from, void*, std::int64_t count, MPI_Datatype type, MPI_Op, MPI_Comm handle,
                 auto&... rest)
{
    const auto measure = [&](const Part& part) {
        const std::uint64_t bytes = bytesOf(count, type) * othersIf(from == MPI_IN_PLACE, part);
        return Traffic{bytes, bytes};
    };
    collective(call, Allreduce, handle, rootless, measure, rest...);
}

void reduceScatterBlock(Call& call, const void* from, void*, std::int64_t count, MPI_Datatype type, MPI_Op,
                        MPI_Comm handle, auto&... rest)
{
    const auto measure = [&](const Part& part) {
        // The vector has a block for each rank of the local group, also on an intercommunicator.
        const std::uint64_t bytes = bytesOf(count, type);
        const bool isInPlace = from == MPI_IN_PLACE;
        return Traffic{bytes * (part.on.size - (isInPlace ? 1 : 0)), bytes * othersIf(isInPlace, part)};
    };
    collective(call, ReduceScatterBlock, handle, rootless, measure, rest...);
}

void reduceScatter(Call& call, const void* from, void*, const auto* counts, MPI_Datatype type, MPI_Op, MPI_Comm handle,
                   auto&... rest)
{
    const auto measure = [&](const Part& part) {
        // The counts are those of the local group, also on an intercommunicator.
        std::int64_t all = 0;
        for (int rank = 0; counts && rank < part.on.size; ++rank)
            all += counts[rank];
        const std::int64_t own = counts ? counts[part.on.rank] : 0;
        return Traffic{bytesOf(from == MPI_IN_PLACE ? all - own : all, type),
                       bytesOf(own, type) * othersIf(from == MPI_IN_PLACE, part)};
    };
    collective(call, ReduceScatter, handle, rootless, measure, rest...);
}

template <journal::MpiOperation Which>
void scan(Call& call, const void* from, void*, std::int64_t count, MPI_Datatype type, MPI_Op, MPI_Comm handle,
          auto&... rest)
{
    const auto measure = [&](const Part& part) {
        const int own = Which == Scan && from != MPI_IN_PLACE ? 1 : 0;
        const std::uint64_t bytes = bytesOf(count, type);
        return Traffic{bytes * (part.on.size - part.on.rank - 1 + own), bytes * (part.on.rank + own)};
    };
    collective(call, Which, handle, rootless, measure, rest...);
}

} // namespace warpline::mpi
