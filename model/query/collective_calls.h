// The calls behind a part of a collective, where the index does not name them. For the queries' own use.
#pragma once

#include "model/query/calls.h"
#include "model/query/collective_instances.h"

namespace warpline {

/// The call that started a non-blocking part, of a function for which `mayStart` holds. The index keeps only the time
/// at which the part started, and that may be the very tick at which its call ended.
template <class MayStart>
std::optional<Call> callThatStarted(const Trace& trace, const CollectiveShare& part, MayStart mayStart)
{
    const bool adopted = part.row >= trace.index()[part.location].collectives.size;
    const auto locations = trace.index().locationsOf(trace.definitions()[part.location].process);
    for (std::size_t i = locations.first; i < locations.second; ++i) {
        if ((i == indexOf(part.location)) == adopted)
            continue;
        for (const int before : {0, 1}) {
            const auto call = queryCallAt(trace, {static_cast<LocationId>(i)}, Nanoseconds(part.start - before));
            if (call && mayStart(call->function))
                return call;
        }
    }
    return std::nullopt;
}

inline bool lastsAsLongAs(const Call& call, const CollectiveShare& part)
{
    return call.start.count() == part.start && call.end.count() == part.end;
}

/// A part names its kernel only if that is on the stream's first lane. This looks on the others.
inline std::optional<Call> overlappingKernelOf(const Trace& trace, const CollectiveShare& part)
{
    for (std::uint32_t lane = 1; lane < trace.definitions()[part.location].lanes; ++lane) {
        const auto call = queryCallAt(trace, {part.location, lane}, Nanoseconds(part.start));
        if (call && lastsAsLongAs(*call, part) && trace.definitions()[call->function].group == Group::Kernel)
            return call;
    }
    return std::nullopt;
}

} // namespace warpline
