// MPI calls onto the stage.
#pragma once

#include "model/import/nsys/mpi_calls.h"

namespace warpline::nsys {

struct Envelope {
    ProcessId sender;
    std::uint32_t tag;

    auto operator<=>(const Envelope&) const = default;
};

/// By the receiver's rank and the request.
using WildcardSources = std::map<std::pair<std::uint32_t, std::uint64_t>, Envelope>;

/// Nsight does not record what a non-blocking receive with a wildcard got. This works it out from the sends that no
/// other receive takes. It reads the files only if they have such receives.
WildcardSources resolveWildcards(std::span<const std::unique_ptr<ExportFile>> files, const Communicators& communicators,
                                 Stage& stage);

void readMpi(TableReader& reader, const Communicators& communicators, const WildcardSources& sources);

} // namespace warpline::nsys
