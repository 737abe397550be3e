#include "model/analysis/awaited.h"

#include "model/analysis/critical/process_gpus.h"
#include "model/analysis/waits.h"
#include "model/query/forwarding.h"

namespace warpline {

std::optional<Awaited> queryAwaited(const Trace& trace, const Call& call, const std::stop_token& stop)
{
    if (trace.isRemote())
        return askServer(queryAwaited, trace, call, stop);
    const Index& index = trace.index();
    const Function& function = trace.definitions()[call.function];
    const Location& location = trace.definitions()[call.id.lane.location];
    const critical::HoldKind kind = critical::holdKindOf(function);
    if (kind == critical::HoldKind::None) {
        const bool mayWait = function.group == Group::Mpi
            || (function.group == Group::Kernel && index[call.id.lane.location].collectives.size > 0);
        const std::optional<Wait> wait = mayWait ? queryWaitStates(trace, stop).of(call.id) : std::nullopt;
        if (!wait)
            return std::nullopt;
        const Call cause = queryCall(trace, wait->cause);
        return Awaited{wait->range, cause, cause.start};
    }
    if (kind == critical::HoldKind::Barrier || location.kind != LocationKind::Thread || call.id.lane.number != 0)
        return std::nullopt;
    const critical::ProcessGpus gpus(index, location.process, critical::DependencyReader(index), {stop, 0});
    const auto work
        = gpus.awaitedBy(call.id.lane.location, {{call.start, call.end}, call.id.record, call.function, kind});
    if (!work)
        return std::nullopt;
    return Awaited{{call.start, std::min(call.end, work->range.to)},
                   queryCall(trace, work->stream->call(work->number)),
                   work->range.to};
}

} // namespace warpline
