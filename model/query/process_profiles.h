// Where each process spends its time, and which processes are alike.
#pragma once

#include "model/query/listing.h"
#include "model/query/scope.h"

namespace warpline {

/// The parts of a process run at the same time, so their times are never added.
enum class ProcessPart : std::uint8_t {
    MainThread, ///< The first thread that has calls.
    OtherThreads, ///< Their mean.
    Gpu, ///< The sum of the work on all streams. Marks are no work.
};

inline constexpr std::size_t processPartCount = 3;

/// One piece of a bar: a function, or all of a group that has no piece of its own.
struct ProfileSegment {
    ProcessPart part = ProcessPart::MainThread;
    Group group = Group::Application;
    FunctionId function = FunctionId::None;

    auto operator<=>(const ProfileSegment&) const = default;
};

struct ProcessProfiles {
    std::vector<ProfileSegment> segments; ///< By part, then group, then function.
    std::vector<ProcessId> ranks; ///< All that the filter keeps.
    std::vector<std::vector<double>> times; ///< For each of `ranks` and each segment, exclusive nanoseconds.
};

/// In each part, the `namedFunctions` that take longest on any one process get segments of their own. It reads
/// checkpoints, and scans only under a filter on durations.
ProcessProfiles queryProcessProfiles(const Trace& trace, const Scope& scope, std::size_t namedFunctions,
                                     const std::stop_token& stop = {});

/// The place of the segment that holds a function's time, if there is one.
std::optional<std::size_t> segmentHolding(const std::vector<ProfileSegment>& segments, const Definitions& definitions,
                                          ProcessPart part, FunctionId function);

/// The calls behind `segments[place]`. A scan.
Listing listProfileSegment(const Trace& trace, const Scope& scope, const std::vector<ProfileSegment>& segments,
                           std::size_t place, const std::stop_token& stop = {});

struct ProcessCluster {
    std::vector<ProcessId> ranks;
    std::vector<double> mean; ///< For each segment.
    std::vector<double> least;
    std::vector<double> most;
};

inline constexpr std::size_t mostAutomaticClusters = 16;

/// At most `count` clusters, by first rank. Zero means as few as leave each process close to its cluster, and no more
/// than mostAutomaticClusters. With a count of all processes or more, each stands alone.
std::vector<ProcessCluster> clusterProcesses(const ProcessProfiles& profiles, std::size_t count,
                                             const std::stop_token& stop = {});

} // namespace warpline
