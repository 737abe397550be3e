// All instances of all collectives, a batch at a time, so that memory does not follow the length of the run.
//
// A communicator is orderly if all its members record the same operations, each on one thread and by start. Then the
// k-th part of each is one instance, as matchCollectives() would find, and any batch can be read without the others.
#pragma once

#include "model/query/collective_instances.h"
#include "model/query/trace.h"

namespace warpline {

inline constexpr std::uint64_t partsBetweenMarks = 256;

/// The parts of one communicator that end on one location.
struct CollectiveStreak {
    CommunicatorId communicator = CommunicatorId::None;
    LocationId location = LocationId::None;
    std::uint64_t count = 0;
    std::uint64_t operations = 0; ///< A hash of their sequence.
    bool orderly = true;
    std::vector<std::uint32_t> marks; ///< The row of every partsBetweenMarks-th.
};

struct CollectivePlan {
    std::map<CommunicatorId, std::vector<CollectiveStreak>> orderly; ///< The large ones only. Members are by rank.
    std::vector<bool> others; ///< For each communicator, whether it is left to matchCollectives().
};

/// Of the trace's share, by location.
std::vector<CollectiveStreak> surveyCollectives(const Trace& trace, const std::stop_token& stop);

/// A communicator is large from `leastParts`, if it also has a 32nd of all: each batch passes over the others' rows.
CollectivePlan planCollectives(const Trace& trace, std::uint64_t leastParts, const std::stop_token& stop = {});

/// Kept for as long as the trace is open.
std::shared_ptr<const CollectivePlan> usualCollectivePlan(const Trace& trace, const std::stop_token& stop);

/// Is told some instances, `first` up to `last`, on several threads at once.
using BatchVisitor = std::function<void(const CommunicatorInstances&, std::size_t first, std::size_t last)>;

/// The trace's share of the batches.
void visitCollectiveBatches(const Trace& trace, const CollectivePlan& plan, const BatchVisitor& visit,
                            const std::stop_token& stop = {});

/// Some instances of its communicator, among which is that of `part`.
CommunicatorInstances instancesAround(const Index& index, const CollectivePlan& plan, CommunicatorId communicator,
                                      const CollectiveShare& part, const std::stop_token& stop = {});

} // namespace warpline
