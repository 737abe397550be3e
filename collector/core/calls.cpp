// The calls that the library of an interface enters and leaves.
#include "collector/core/thread.h"

namespace warpline::collector {

using namespace journal;

void enter(RegionId region, std::uint64_t time)
{
    if (region == RegionId::None || threadState.ownWork != 0) [[unlikely]]
        return;
    observe({time});
    if (const BusyScope scope; !scope.isNested()) [[likely]]
        pushCall({static_cast<std::uintptr_t>(region), region, time, UINTPTR_MAX, 0});
}

void leave(RegionId region, std::uint64_t time)
{
    if (region == RegionId::None || threadState.ownWork != 0) [[unlikely]]
        return;
    observe({time});
    const BusyScope scope;
    if (const std::uint32_t depth = scope.isNested() ? 0 : depthOfCall(static_cast<std::uintptr_t>(region)))
        popCallsTo(depth - 1, time);
}

void leaveWithTeam(RegionId region, const TeamWait& wait)
{
    if (region == RegionId::None || threadState.ownWork != 0) [[unlikely]]
        return;
    observe({wait.time});
    const BusyScope scope;
    if (const std::uint32_t depth = scope.isNested() ? 0 : depthOfCall(static_cast<std::uintptr_t>(region))) {
        popCallsTo(depth, wait.time);
        appendWhileBusy(wait);
        --threadState.depth;
    }
}

void describeCall(TextId name, std::uint64_t time, std::uint64_t number)
{
    if (threadState.ownWork == 0)
        appendEvent(Value{headOf<Value>(name), time, ValueKind::Unsigned, number});
}

void describeCall(TextId name, std::uint64_t time, TextId text)
{
    if (threadState.ownWork == 0)
        appendEvent(Value{headOf<Value>(name), time, ValueKind::Text, static_cast<std::uint64_t>(text)});
}

OwnWork::OwnWork()
{
    ++threadState.ownWork;
}

OwnWork::~OwnWork()
{
    --threadState.ownWork;
}

} // namespace warpline::collector
