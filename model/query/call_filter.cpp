#include "model/query/call_filter.h"

#include "model/index/lane.h"

#include <algorithm>
#include <unordered_set>

namespace warpline {

CallFilter::CallFilter(const Definitions& definitions, const Filter& filter)
    : m_duration(filter.duration)
    , m_keepsNameless(filter.match.empty())
{
    if (filter.narrowsFunctions())
        m_functions = matchingFunctions(definitions, filter);
}

bool CallFilter::keepsInside(const Lane& lane, std::uint64_t call1, Nanoseconds length) const
{
    if (!m_duration.contains(length))
        return false;
    return call1 == 0 ? m_keepsNameless : keepsAllFunctions() || keeps(lane.functionAfter(call1 - 1));
}

std::vector<bool> matchingCommunicators(const Definitions& definitions, const Filter& filter)
{
    const std::vector<std::string>& wanted = filter.messages.communicators;
    const std::unordered_set<std::string_view> names(wanted.begin(), wanted.end());
    std::vector<bool> kept;
    kept.reserve(definitions.communicators.size());
    for (const Communicator& communicator : definitions.communicators)
        kept.push_back(names.empty() || names.contains(communicator.name));
    return kept;
}

} // namespace warpline
