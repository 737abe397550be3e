// NCCL's operations, written as collectives and messages of the kernels that carry them out.
#pragma once

#include "collector/archive/gpu_conversion.h"

namespace warpline::archive {

/// The communicators of all processes.
class NcclCommunicators {
public:
    NcclCommunicators(const Recording& recording, Otf2Writer& writer);

    /// Whether NCCL itself reports nothing of it, because it has nobody to talk to.
    bool isAlone(const RecordedProcess& process, const journal::NcclOperation& operation) const;

    void begin(const RecordedProcess& process, const journal::NcclOperation& operation, OTF2_EvtWriter* out,
               OTF2_TimeStamp time) const;
    void end(const RecordedProcess& process, const journal::NcclOperation& operation, OTF2_EvtWriter* out,
             OTF2_TimeStamp time) const;

private:
    struct Communicator {
        OTF2_CommRef reference;
        std::uint32_t size;
        std::map<std::int32_t, std::uint32_t> places; ///< In its group, of the ranks that were recorded.
    };

    std::map<std::uint64_t, Communicator> m_communicators;
};

/// The operations of one process, by the correlation of the call that launched their kernel.
using NcclOperations = std::unordered_map<std::uint32_t, std::vector<journal::NcclOperation>>;
NcclOperations tieNcclOperations(const RecordedProcess& process, const std::vector<LateCall>& calls);

} // namespace warpline::archive
