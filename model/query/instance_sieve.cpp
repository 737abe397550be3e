#include "model/query/instance_sieve.h"

#include <algorithm>
#include <tuple>

namespace warpline {
namespace {

std::tuple<Nanoseconds, LocationId, std::uint32_t, std::uint64_t> sieveOrder(const InstanceSieve::Entry& entry)
{
    if (const auto* call = std::get_if<CallId>(&entry.instance))
        return {entry.start, call->lane.location, call->lane.number, call->record};
    const auto& message = std::get<MessageId>(entry.instance);
    return {entry.start, message.sender, 0, message.row};
}

} // namespace

void InstanceSieve::Part::add(const Entry& entry)
{
    ++m_total;
    offerLongest(entry);
    if (entry.start > m_latest)
        return;
    m_entries.push_back(entry);
    if (m_entries.size() >= 2 * mostInstances)
        keepEarliest();
}

void InstanceSieve::Part::offerLongest(const Entry& entry)
{
    if (!m_longest || entry.duration > m_longest->duration
        || (entry.duration == m_longest->duration && sieveOrder(entry) < sieveOrder(*m_longest)))
        m_longest = entry;
}

void InstanceSieve::Part::keepEarliest()
{
    if (m_entries.size() <= mostInstances)
        return;
    std::ranges::nth_element(m_entries, m_entries.begin() + mostInstances, {}, sieveOrder);
    m_latest = m_entries[mostInstances].start;
    m_entries.resize(mostInstances);
}

Listing InstanceSieve::finish()
{
    Part all;
    for (const Part& part : m_parts) {
        all.m_total += part.m_total;
        if (part.m_longest)
            all.offerLongest(*part.m_longest);
        all.m_entries.insert(all.m_entries.end(), part.m_entries.begin(), part.m_entries.end());
        all.keepEarliest();
    }
    std::ranges::sort(all.m_entries, {}, sieveOrder);
    Listing listing{.instances = {.total = all.m_total}};
    for (const Entry& entry : all.m_entries)
        listing.instances.first.push_back(entry.instance);
    if (all.m_longest)
        listing.longest = all.m_longest->instance;
    return listing;
}

} // namespace warpline
