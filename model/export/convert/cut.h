// The part of a trace that a conversion keeps, and where on a lane things happen.
#pragma once

#include "model/export/convert/agenda.h"
#include "model/index/lane.h"
#include "model/query/call_filter.h"
#include "model/query/trace.h"

namespace warpline::convert {

struct Cut {
    /// Throws Error if the scope holds nothing of the trace's time.
    Cut(const Trace& source, const Scope& wanted);

    bool contains(std::uint64_t time) const { return from <= time && time < to; }
    bool keeps(const Lane& lane, std::uint64_t enter, FunctionId function) const;

    /// Whether any call of the lane is kept.
    bool uses(LaneId lane) const;

    TrackId trackOf(LaneId lane) const;

    /// For a step in a call of the location's own lane. It is moved up to `from` if it is earlier.
    Slot slot(std::uint64_t location, std::uint64_t time, std::uint64_t call1) const;

    /// A number that no other row of any location has.
    std::uint64_t idOf(std::uint64_t location, std::uint64_t row) const
    {
        return row * definitions.locations.size() + location;
    }

    const Trace& trace;
    const Scope& scope;
    const Index& index;
    const Definitions definitions; ///< The source's, with the result's creator. The last strings name the facts below.
    const StringId cutBefore{static_cast<std::uint32_t>(definitions.strings.size() - 2)};
    const StringId cutAfter{static_cast<std::uint32_t>(definitions.strings.size() - 1)};
    const CallFilter filter;
    const std::uint64_t from;
    const std::uint64_t to;
    const std::uint64_t end; ///< The last instant of the converted trace, unless something begun inside outlasts it.
    const std::vector<LocationId> locations;

    /// The lanes to write, by LocationId. The first takes the steps, and each of `locations` has one.
    std::vector<std::vector<std::uint32_t>> lanes;

private:
    std::vector<std::uint32_t> m_firstTracks;
};

/// The records that entered the calls which are open just before `time`, outermost first.
std::vector<std::uint64_t> callsOpenAt(const Lane& lane, std::uint64_t time);

/// The call1 of the call that something begun at `time` most likely began in.
std::uint64_t callAround(const Lane& lane, std::uint64_t time);

/// The first time from `earliest` on at which `call1` is on top, unless it has ended before.
std::optional<std::uint64_t> firstOnTop(const Lane& lane, std::uint64_t call1, std::uint64_t earliest);

} // namespace warpline::convert
