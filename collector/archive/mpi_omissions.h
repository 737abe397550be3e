// Which MPI records to leave out because their partners were not recorded.
//
// Readers pair the k-th send of a channel with its k-th receive, and collectives by their order. Where recording was
// off for a stretch, or a rank was not recorded, that holds only if both sides lose the same ones. What a killed
// process never got to is not missing in this sense, so the ends that waited for it stay.
//
// A whole recording costs nothing here; a partial one about 32 bytes for each recorded end.
#pragma once

#include "collector/archive/mpi_definitions.h"

#include <set>
#include <unordered_set>

namespace warpline::archive {

/// Names a message end or a transfer in its process: by its request, or by its record if it has none.
enum class MpiToken : std::uint64_t {};

inline MpiToken tokenOfRequest(std::uint64_t request)
{
    return MpiToken{request << 1 | 1};
}

inline MpiToken tokenOfRecord(RecordView record)
{
    return MpiToken{reinterpret_cast<std::uintptr_t>(record.address())};
}

struct MpiOmissions {
    std::vector<std::unordered_set<MpiToken>> ends; ///< By process; empty for a whole recording.
    std::set<std::pair<const MpiObject*, std::uint64_t>> collectives; ///< By communicator and sequence number.

    bool has(std::size_t process, MpiToken token) const
    {
        return process < ends.size() && ends[process].contains(token);
    }
};

/// Whether the journals hold all that the process did last, be it an exit or a hang.
bool isRecordedToItsEnd(const RecordedProcess& process);

void omitUnpairedEnds(const Recording& recording, const MpiDefinitions& definitions, MpiOmissions& omissions);
void omitPartialCollectives(const Recording& recording, const MpiDefinitions& definitions, MpiOmissions& omissions);

MpiOmissions findMpiOmissions(const Recording& recording, const MpiDefinitions& definitions);

} // namespace warpline::archive
