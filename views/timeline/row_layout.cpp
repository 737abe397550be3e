#include "views/timeline/row_layout.h"

#include "views/core/text.h"

#include <algorithm>
#include <map>

namespace warpline {

namespace {

QString nodeLabel(const Definitions& definitions, NodeId node)
{
    return node == NodeId::None ? QString() : displayText(definitions[node].name);
}

/// A thread without calls keeps its row, since messages may end there.
bool deservesRow(const Location& location)
{
    return location.lanes > 0 || (location.kind == LocationKind::Thread && location.events > 0);
}

} // namespace

RowLayout::RowLayout(const Definitions& definitions, const Filter& filter, const Folds& folds)
    : m_places(definitions.locations.size())
{
    std::vector<Locations> locationsOf(definitions.processes.size());
    for (const LocationId id : matchingLocations(definitions, filter)) {
        if (deservesRow(definitions[id]))
            locationsOf[indexOf(definitions[id].process)].push_back(id);
    }

    // Nodes stand in the order of their first ranks.
    std::vector<std::vector<ProcessId>> nodes;
    std::map<NodeId, std::size_t> positions;
    for (std::size_t i = 0; i < definitions.processes.size(); ++i) {
        const auto entry = positions.emplace(definitions.processes[i].node, nodes.size());
        if (entry.second)
            nodes.emplace_back();
        if (filter.hasRank(static_cast<ProcessId>(i)))
            nodes[entry.first->second].push_back(static_cast<ProcessId>(i));
    }

    // A level that groups nothing would only take room.
    const bool nodeRows = nodes.size() > 1 && nodes.size() < definitions.processes.size();
    for (const std::vector<ProcessId>& ranks : nodes) {
        if (ranks.empty())
            continue;
        const NodeId node = definitions[ranks.front()].node;
        const FoldKey key{RowKind::Node, indexOf(node)};
        const bool folded = nodeRows && folds.contains(key);
        if (nodeRows)
            add({RowKind::Node, nodeLabel(definitions, node), countText(ranks.size(), "rank"), 0, key, folded, ranks});
        for (const ProcessId rank : ranks) {
            if (folded)
                addToLastRow(definitions, locationsOf[indexOf(rank)]);
            else
                addProcess(definitions, rank, locationsOf[indexOf(rank)], nodeRows ? 1 : 0, folds);
        }
    }
}

void RowLayout::addProcess(const Definitions& definitions, ProcessId rank, const Locations& locations, int indent,
                           const Folds& folds)
{
    Row row{.kind = RowKind::Process, .label = displayText(definitions[rank].name), .indent = indent, .ranks = {rank}};
    if (locations.empty())
        row.note = "no events";
    else if (indent == 0)
        row.note = nodeLabel(definitions, definitions[rank].node);
    if (locations.size() > 1 || (locations.size() == 1 && definitions[locations.front()].lanes > 1)) {
        row.fold = {RowKind::Process, indexOf(rank)};
        row.folded = folds.contains(*row.fold);
    }
    add(std::move(row));
    if (!m_rows.back().isHeading()) {
        addToLastRow(definitions, locations);
        return;
    }
    for (const LocationId id : locations)
        addLocation(definitions, id, indent + 1, folds);
}

void RowLayout::addLocation(const Definitions& definitions, LocationId id, int indent, const Folds& folds)
{
    const Location& location = definitions[id];
    Row row{.label = displayText(location.name), .indent = indent, .ranks = {location.process}};
    if (location.lanes > 1) {
        row.fold = {RowKind::Location, indexOf(id)};
        row.folded = folds.contains(*row.fold);
    }
    if (row.folded || !row.fold) {
        add(std::move(row));
        addToLastRow(definitions, {id});
        return;
    }
    m_places[indexOf(id)] = {m_rows.size(), location.lanes};
    row.lanes = {{id, 0}};
    add(std::move(row));
    for (std::uint32_t lane = 1; lane < location.lanes; ++lane) {
        add({.kind = RowKind::Lane,
             .note = "overlapping",
             .indent = indent + 1,
             .ranks = {location.process},
             .lanes = {{id, lane}}});
    }
}

void RowLayout::add(Row row)
{
    row.top = height();
    row.height = row.isHeading() ? 0.875 : 1;
    m_rows.push_back(std::move(row));
}

void RowLayout::addToLastRow(const Definitions& definitions, const Locations& locations)
{
    for (const LocationId id : locations) {
        m_places[indexOf(id)] = {m_rows.size() - 1, 1};
        for (std::uint32_t lane = 0; lane < definitions[id].lanes; ++lane)
            m_rows.back().lanes.push_back({id, lane});
    }
}

std::size_t RowLayout::indexAt(double position) const
{
    const auto above = [&](const Row& row) { return row.top + row.height <= position; };
    return std::partition_point(m_rows.begin(), m_rows.end(), above) - m_rows.begin();
}

const Row* RowLayout::rowOf(LaneId lane) const
{
    if (lane.location == LocationId::None)
        return nullptr;
    const Place& place = m_places[indexOf(lane.location)];
    return place.rowCount == 0 ? nullptr : &m_rows[place.firstRow + std::min(lane.number, place.rowCount - 1)];
}

} // namespace warpline
