#include "model/analysis/critical/thread_holds.h"
#include "model/trace/names.h"

#include <algorithm>

namespace warpline::critical {

HoldKind holdKindOf(const Function& function)
{
    switch (function.group) {
    case Group::OpenMp:
        return containsAny(function.rawName, {"barrier", "Barrier"}) ? HoldKind::Barrier : HoldKind::None;
    case Group::OpenAcc:
        return containsAny(function.rawName, {"wait", "Wait"}) ? HoldKind::OtherSync : HoldKind::None;
    case Group::Synchronisation:
        return HoldKind::OtherSync;
    case Group::CudaApi:
    case Group::HipApi:
    case Group::OpenClApi:
        break;
    default:
        return HoldKind::None;
    }
    if (containsAny(function.rawName, {"Graph"}))
        return HoldKind::None;
    if (containsAny(function.rawName, {"DeviceSynchronize", "CtxSynchronize", "ThreadSynchronize"}))
        return HoldKind::DeviceSync;
    if (containsAny(function.rawName,
                    {"Synchronize", "SYNCHRONIZE", "clFinish", "clWaitForEvents", "hsa_signal_wait", "DeviceReset"}))
        return HoldKind::OtherSync;
    if (containsAny(function.rawName, {"EventQuery", "StreamQuery"}))
        return HoldKind::Poll;
    if (containsAny(function.rawName, {"Memcpy"}))
        return containsAny(function.rawName, {"Async"}) ? HoldKind::MaybeBlockingCopy : HoldKind::BlockingCopy;
    if (containsAny(function.rawName, {"clEnqueueRead", "clEnqueueWrite", "clEnqueueMap"}))
        return HoldKind::MaybeBlockingCopy;
    const bool frees = containsAny(function.rawName, {"cudaFree", "cuMemFree", "hipFree", "hipHostFree"})
        && !containsAny(function.rawName, {"Async"});
    return frees ? HoldKind::OtherSync : HoldKind::None;
}

std::vector<Hold> findHolds(const Lane& lane, const std::vector<HoldKind>& kinds, bool withPauses,
                            const QueryProgress& progress)
{
    std::vector<HoldKind> laneKinds(lane.functions.size());
    for (std::size_t i = 1; i < laneKinds.size(); ++i)
        laneKinds[i] = kinds[indexOf(lane.functions[i].id)];
    std::vector<Hold> holds;
    if (!withPauses && std::ranges::all_of(laneKinds, [](HoldKind kind) { return kind == HoldKind::None; }))
        return holds;

    std::uint64_t record = 0;
    std::uint64_t depthInHold = 0;
    std::uint32_t top = 0;
    Nanoseconds since{};
    const auto visit = [&](std::uint64_t stored, std::uint64_t code) {
        const Nanoseconds time(stored);
        const std::uint32_t next = topOf(code);
        if (depthInHold > 0) {
            depthInHold = pushes(code) ? depthInHold + 1 : depthInHold - 1;
            holds.back().range.to = time;
        } else if (pushes(code)) {
            if (top == 0 && withPauses && record > 0 && time > since)
                holds.push_back({{since, time}, record, lane.functions[next].id, HoldKind::Pause});
            if (laneKinds[next] != HoldKind::None && laneKinds[next] != HoldKind::Barrier) {
                holds.push_back({{time, time}, record, lane.functions[next].id, laneKinds[next]});
                depthInHold = 1;
            }
        } else if (laneKinds[top] == HoldKind::Barrier) {
            holds.push_back({{since, time}, record, lane.functions[top].id, HoldKind::Barrier});
        }
        top = next;
        since = time;
        ++record;
    };
    while (record < lane.size()) {
        progress.advance(0);
        lane.scan(record, std::min<std::uint64_t>(record + pageSize, lane.size()), visit);
    }
    return holds;
}

} // namespace warpline::critical
