#include "model/query/filter_widening.h"

#include <algorithm>

namespace warpline {
namespace {

/// An empty list keeps all already.
template <class Value>
void admitToList(std::vector<Value>& list, const Value& value)
{
    if (!list.empty() && std::ranges::count(list, value) == 0) {
        list.push_back(value);
        std::ranges::sort(list);
    }
}

template <class Value>
void admitToBounds(Bounds<Value>& bounds, Value value)
{
    if (bounds.least && value < *bounds.least)
        bounds.least.reset();
    if (bounds.most && value > *bounds.most)
        bounds.most.reset();
}

Filter withFunctionAdmitted(const Definitions& definitions, Filter filter, FunctionId id)
{
    const Function& function = definitions[id];
    std::erase(filter.hiddenFunctions, function.rawName);
    std::erase(filter.hiddenGroups, definitions[function.shownGroup()].name);
    if (const auto matches = nameMatcher(filter); !matches(function.name) && !matches(function.rawName))
        filter.match.clear();
    return filter;
}

} // namespace

Filter widenedToShow(const Trace& trace, Filter filter, const Call& call)
{
    admitToList(filter.ranks, trace.definitions()[call.id.lane.location].process);
    admitToBounds(filter.duration, call.duration());
    return withFunctionAdmitted(trace.definitions(), std::move(filter), call.function);
}

Filter widenedToShow(const Trace& trace, Filter filter, const Message& message)
{
    admitToList(filter.ranks, message.sender);
    if (indexOf(message.receiver) < trace.definitions().processes.size())
        admitToList(filter.ranks, message.receiver);
    admitToList(filter.messages.tags, message.tag);
    admitToList(filter.messages.communicators, trace.definitions()[message.communicator].name);
    admitToBounds(filter.messages.bytes, message.bytes);
    if (message.matched())
        admitToBounds(filter.messages.time, message.receiveTime - message.sendTime);
    else
        filter.messages.time = {};

    // One end is enough to keep a message.
    std::optional<Filter> wider;
    for (const std::optional<CallId>& end : {message.receiveCall, message.sendCall}) {
        if (end && wider != filter)
            wider = withFunctionAdmitted(trace.definitions(), filter, queryCall(trace, *end).function);
    }
    if (!wider)
        filter.match.clear();
    return wider.value_or(filter);
}

} // namespace warpline
