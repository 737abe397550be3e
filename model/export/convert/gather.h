// Fills the agenda from the tables of the index, a process at a time.
#pragma once

#include "model/export/convert/cut.h"

#include <map>
#include <set>

namespace warpline::convert {

/// What the kept steps refer to, and what the cut has changed.
struct Usage {
    std::map<CommunicatorId, std::set<ProcessId>> members;
    std::set<StringId> files;
    std::set<StringId> windows;
    std::set<CounterId> counters;
    std::set<ProcessId> copiers; ///< Processes with a copy between the host and a device.
    std::uint64_t lostLaunches = 0;
    std::uint64_t earlyWork = 0;
    std::uint64_t earlyReceives = 0;

    void merge(Usage& other);
};

struct Gathering {
    const Cut& cut;
    AgendaWriter agenda;
    Usage usage{};
};

/// By CommunicatorId: whether any rank's part in the k-th collective is kept.
using KeptInstances = std::vector<std::vector<bool>>;

KeptInstances findKeptInstances(const Cut& cut, const std::stop_token& stop);

void gatherMessages(Gathering& to, ProcessId sender, const std::stop_token& stop);
void gatherCollectives(Gathering& to, ProcessId process, const KeptInstances& instances);

/// Facts, work and its launches, file and one-sided operations, and samples.
void gatherLocation(Gathering& to, LocationId location, const std::stop_token& stop);

} // namespace warpline::convert
