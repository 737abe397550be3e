// How the members' sequences of collectives are laid side by side. For matchCollectives()' own use.
#pragma once

#include "model/query/collective_instances.h"

namespace warpline {

/// One member's parts, by start.
using ShareSequence = std::vector<CollectiveShare>;

struct SequenceFit {
    std::int64_t lag = 0; ///< Part i of the member goes with part i + lag of the reference.
    std::int64_t offset = 0; ///< Added to the member's times, it makes the parts end with the reference's.
    std::int64_t spread = 0; ///< How far apart their ends then still are.
    std::size_t pairs = 0; ///< How many were looked at.
    bool overlapsAsItIs = false; ///< It needs no offset to be possible.
};

/// Finds the lag at which two members end their collectives in the same rhythm, whatever their clocks say. Empty if
/// there is none, or several are as good.
std::optional<SequenceFit> fitSequences(const Definitions& definitions, const ShareSequence& reference,
                                        const ShareSequence& member);

/// These give each part an instance, numbered from `next`, which they advance.
void pairHostCollectives(const Definitions& definitions, std::span<ShareSequence> members, std::uint32_t& next);
void pairKernelCollectives(const Definitions& definitions, bool groupIsKnown, std::span<ShareSequence> members,
                           std::uint32_t& next);

} // namespace warpline
