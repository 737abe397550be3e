// Who waited how long for whom, beside how much each had to do. For the detector of late ranks.
#pragma once

#include "model/analysis/waits.h"

#include <array>
#include <map>

namespace warpline::lateness {

/// What is waited for.
enum Side : std::uint8_t { Senders, Receivers, Collectives };

inline constexpr std::array sides{Senders, Receivers, Collectives};

/// Nanoseconds for each side.
using SideTimes = std::array<double, sides.size()>;

inline double sumOf(const SideTimes& times)
{
    return times[Senders] + times[Receivers] + times[Collectives];
}

/// A rank's first thread that takes part in MPI, or one of its GPUs.
struct Party {
    ProcessId rank{};
    std::vector<LocationId> locations;
    bool counted = false; ///< The filter keeps it. Others can only be waited for.

    /// For a thread, its time outside MPI. For a GPU, all in which it does not stand waiting.
    double work = 0;
    double unrecorded = 0; ///< Before a thread's first event and after its last.

    /// For a GPU, only while no other kernel computes.
    SideTimes waited{};
    std::map<std::size_t, SideTimes> waitedFor; ///< The same, by party.
    std::array<Wait, sides.size()> longest;
    Wait longestCaused;

    /// The time at collectives whose last member was itself held up by senders or receivers.
    SideTimes passedOn{};

    /// The time waited for senders and receivers with which a message goes the other way at the same point.
    SideTimes inExchanges{};
};

/// Those that wait or are waited for in the scope, by rank. Each kind is LocationKind::Thread or LocationKind::Stream.
std::vector<Party> partiesOf(const Trace& trace, const Scope& scope, LocationKind kind, const std::stop_token& stop);

} // namespace warpline::lateness
