// What reading one location leaves for the stages that join locations: matching messages and linking launches.
#pragma once

#include "model/index/build/kept_range.h"
#include "model/index/layout.h"
#include "model/trace/problems.h"

#include <map>

namespace warpline {

enum class EndKind : std::uint8_t { Blocking, Posted, Completed, Cancelled };

/// One record of a message's sending or receiving side, by time. `peer` is a rank.
struct EndRow {
    std::uint64_t time, kind, call1, peer, communicator, tag, bytes, request;
};

/// How a launch call names what it launched.
enum class LaunchKind : std::uint8_t {
    None,
    Correlation, ///< An id that the call shares with all that it launched.
    CallSite, ///< Calls and operations of one site pair up in order.
    NextKernel, ///< The value is the LocationId of a stream, whose kernels pair up with such calls in order.
    NextCopy,
};

struct LaunchKey {
    LaunchKind kind = LaunchKind::None;
    std::uint64_t value = 0;
};

/// A launch call, or (with no call) the operation of the same index.
struct LaunchRow {
    std::uint64_t time, call1, kind, value;
};

/// With a time range, the lanes are already cropped, and all tables still number the calls as the whole trace does.
struct LocationCrop {
    std::uint64_t call1Of(std::uint64_t whole1, std::uint64_t lane = 0) const
    {
        return whole1 == 0 ? 0 : calls[lane](whole1);
    }

    std::vector<KeptNumbers> calls; ///< By lane.
    std::uint64_t lastTie = 0; ///< The time of the last one after the range whose call was kept.
    std::vector<SeriesLayout> series; ///< In the scratch file, as are the tables of `whole`.
    LocationLayout whole{};
    KeptNumbers operations{};
};

struct LocationResult {
    LocationLayout layout{};
    ProblemLog problems;
    std::uint32_t lanes = 0;
    std::uint64_t events = 0;
    std::uint64_t kernels = 0;
    std::uint64_t copies = 0;

    // In the scratch file.
    Table<EndRow> sends;
    Table<EndRow> receives;
    Table<LaunchRow> launches;
    Table<LaunchRow> launchedOperations;

    // Halves of non-blocking collectives whose other half may be on another thread, by request.
    std::multimap<std::uint64_t, std::uint64_t> collectiveStarts;
    std::vector<std::pair<std::uint64_t, CollectiveRow>> collectiveEnds;

    std::unique_ptr<LocationCrop> crop;
};

/// The locations of one process: `first` up to `last`.
struct ProcessSpan {
    std::size_t first = 0;
    std::size_t last = 0;
};

} // namespace warpline
