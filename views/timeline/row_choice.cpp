#include "views/timeline/row_choice.h"

#include "views/timeline/row_layout.h"

#include <algorithm>
#include <cstring>
#include <set>

namespace warpline {

namespace {

/// A thread without calls keeps its row, since messages may end there.
bool deservesRow(const Location& location)
{
    return location.lanes > 0 || (location.kind == LocationKind::Thread && location.events > 0);
}

template <class Id>
void sortRowsByName(const Definitions& definitions, std::vector<Id>& ids)
{
    std::ranges::stable_sort(
        ids, [&](Id a, Id b) { return strverscmp(definitions[a].name.c_str(), definitions[b].name.c_str()) < 0; });
}

} // namespace

RowChoice::RowChoice(const Definitions& definitions, const Filter& filter, const RowOptions& options,
                     const std::vector<Nanoseconds>& times)
    : m_definitions(definitions)
    , m_filter(filter)
    , m_options(options)
    , m_folded(placesOf(options.folded))
    , m_unfolded(placesOf(options.unfolded))
    , m_pinned(placesOf(options.pinned))
    , m_hidden(placesOf(options.hidden))
    , m_order(placesOf(options.order))
{
    orderRanks(times);
    collectLocations();
}

RowChoice::Places RowChoice::placesOf(const NameList& list)
{
    Places places;
    if (!list.empty() && !m_names)
        m_names.emplace(m_definitions);
    for (std::size_t i = 0; i < list.size(); ++i) {
        if (const std::optional<RowKey> key = m_names->find(list[i]))
            places.emplace(*key, i);
    }
    return places;
}

template <class Id>
void RowChoice::sortAsDragged(std::vector<Id>& ids) const
{
    if (m_order.empty())
        return;
    std::ranges::stable_sort(ids, {}, [&](Id id) {
        const auto found = m_order.find(rowKeyOf(id));
        return found != m_order.end() ? found->second : SIZE_MAX;
    });
}

void RowChoice::orderRanks(const std::vector<Nanoseconds>& times)
{
    std::vector<ProcessId>& ranks = m_ranks = ranksByNode(m_definitions);
    if (m_options.sort == "name")
        sortRowsByName(m_definitions, ranks);
    else if (!times.empty())
        std::ranges::stable_sort(ranks, std::greater{}, [&](ProcessId rank) { return times[indexOf(rank)]; });
    else
        sortAsDragged(ranks);
    if (m_options.reverse)
        std::ranges::reverse(ranks);

    std::set<NodeId> nodes;
    for (std::size_t i = 0; i < ranks.size(); ++i) {
        const NodeId node = m_definitions[ranks[i]].node;
        if ((i == 0 || node != m_definitions[ranks[i - 1]].node) && !nodes.insert(node).second)
            return;
    }
    // A level that groups nothing would only take room.
    m_nodeRows = times.empty() && nodes.size() > 1 && nodes.size() < ranks.size();
}

bool RowChoice::isShown(ProcessId rank) const
{
    return m_filter.hasRank(rank) && !m_hidden.contains(rowKeyOf(rank))
        && !m_hidden.contains(nodeKeyOf(m_definitions, rank));
}

bool RowChoice::isShown(LocationId id) const
{
    return isShown(m_definitions[id].process) && deservesRow(m_definitions[id]) && !m_hidden.contains(rowKeyOf(id));
}

bool RowChoice::isFolded(RowKey key) const
{
    const bool level = (key.first == RowKind::Process && m_options.fold == "ranks")
        || (key.first == RowKind::Node && m_options.fold == "nodes");
    return m_folded.contains(key) || (level && !m_unfolded.contains(key));
}

void RowChoice::collectLocations()
{
    m_locations.resize(m_definitions.processes.size());
    m_thinnedOut.resize(m_locations.size());
    for (const LocationId id : matchingLocations(m_definitions, m_filter)) {
        const Location& location = m_definitions[id];
        if (!deservesRow(location))
            continue;
        const bool otherKind = m_options.kinds == (location.kind == LocationKind::Stream ? "threads" : "streams");
        if (otherKind || m_hidden.contains(rowKeyOf(id)) || m_pinned.contains(rowKeyOf(id)))
            m_thinnedOut[indexOf(location.process)] = true;
        else
            m_locations[indexOf(location.process)].push_back(id);
    }
    for (std::vector<LocationId>& locations : m_locations) {
        if (m_options.sort == "name")
            sortRowsByName(m_definitions, locations);
        sortAsDragged(locations);
    }
}

std::vector<RowKey> RowChoice::pinned() const
{
    std::vector<RowKey> keys;
    keys.reserve(m_pinned.size());
    for (const auto& entry : m_pinned)
        keys.push_back(entry.first);
    std::ranges::sort(keys, {}, [this](const RowKey& key) { return m_pinned.at(key); });
    return keys;
}

NameList RowChoice::hidden() const
{
    NameList names;
    for (const auto& entry : m_hidden)
        names.push_back(m_options.hidden[entry.second]);
    return names;
}

} // namespace warpline
