// Lays out the rows: pinned ones first, then nodes, ranks, locations, and each location's further lanes and
// projections.
#include "model/trace/unknown_host.h"
#include "views/core/text.h"
#include "views/timeline/row_choice.h"
#include "views/timeline/row_layout.h"

#include <algorithm>
#include <span>
#include <utility>

namespace warpline {

namespace {

/// Above this, fitted rows are so thin that headings would only stripe the picture.
constexpr std::size_t mostRowsWithHeadings = 300;

} // namespace

class RowLayout::Builder {
public:
    Builder(RowLayout& layout, const Definitions& definitions, const Filter& filter, const RowOptions& options)
        : m_layout(layout)
        , m_rows(layout.m_rows)
        , m_definitions(definitions)
        , m_choice(definitions, filter, options, layout.m_facts.times)
    {
    }

    void build(bool fit)
    {
        m_layout.m_hidden = m_choice.hidden();
        m_layout.m_rankOrder = m_choice.ranks();
        const bool nodeRows = m_choice.hasNodeRows();
        std::vector<std::vector<ProcessId>> nodes;
        for (const ProcessId rank : m_layout.m_rankOrder) {
            if (!m_choice.isShown(rank) || m_choice.isPinned(rowKeyOf(rank)))
                continue;
            if (nodes.empty() || m_definitions[nodes.back().back()].node != m_definitions[rank].node)
                nodes.emplace_back();
            nodes.back().push_back(rank);
        }
        addPinned(nodes);
        m_layout.m_pinnedRows = m_rows.size();
        for (const std::vector<ProcessId>& ranks : nodes) {
            if (m_choice.isPinned(nodeKeyOf(m_definitions, ranks.front())))
                continue;
            if (nodeRows)
                addNode(ranks);
            for (std::size_t i = 0; !nodeRows && i < ranks.size(); ++i)
                addProcess(ranks[i], 0);
        }
        const bool crowded = fit && m_rows.size() > mostRowsWithHeadings;
        double top = 0;
        for (Row& row : m_rows) {
            const double headingHeight = crowded && !m_layout.isPinned(row) ? 0 : 0.875;
            row.height = row.isHeading() ? headingHeight : 1;
            row.top = std::exchange(top, top + row.height);
        }
    }

private:
    void addPinned(const std::vector<std::vector<ProcessId>>& nodes)
    {
        for (const RowKey& key : m_choice.pinned()) {
            if (key.first == RowKind::Node) {
                std::vector<ProcessId> ranks;
                for (const std::vector<ProcessId>& stretch : nodes) {
                    if (nodeKeyOf(m_definitions, stretch.front()) == key)
                        ranks.insert(ranks.end(), stretch.begin(), stretch.end());
                }
                addNode(ranks);
            } else if (key.first == RowKind::Process) {
                if (m_choice.isShown(static_cast<ProcessId>(key.second)))
                    addProcess(static_cast<ProcessId>(key.second), 0);
            } else if (const auto id = static_cast<LocationId>(key.second); m_choice.isShown(id)) {
                addLocation(id, m_definitions.fullName(id), 0);
            }
        }
    }

    bool hasNothingLeft(ProcessId rank) const
    {
        return m_choice.locationsOf(rank).empty() && m_choice.isThinnedOut(rank);
    }

    QString nodeLabel(ProcessId rank) const
    {
        const NodeId node = m_definitions[rank].node;
        return node == NodeId::None ? QString() : displayText(m_definitions[node].name);
    }

    std::span<const ProjectedRow> projectedRows(LocationId id) const
    {
        const Projections* all = m_layout.m_facts.projections.get();
        return all && all->streams.contains(id) ? all->streams.at(id) : std::span<const ProjectedRow>();
    }

    /// Annotations and waits lie beside a stream's work. They do not mean that work overlaps.
    QString laneNote(LaneId lane) const
    {
        const LaneGroups* all = m_layout.m_facts.laneGroups.get();
        if (!all)
            return {};
        std::set<Group> groups = all->at(lane.location)[lane.number];
        QStringList kinds;
        if (groups.erase(Group::Nvtx) > 0)
            kinds << "annotations";
        if (groups.erase(Group::Synchronisation) > 0)
            kinds << "waits";
        if (m_definitions[lane.location].kind == LocationKind::Stream && groups.erase(Group::Application) > 0)
            kinds << "ranges";
        return groups.empty() ? kinds.join(", ") : "overlapping";
    }

    bool hasFurtherRows(LocationId id) const { return m_definitions[id].lanes > 1 || !projectedRows(id).empty(); }

    void addNode(std::vector<ProcessId> ranks)
    {
        std::erase_if(ranks, [&](ProcessId rank) { return hasNothingLeft(rank); });
        if (ranks.empty())
            return;
        const RowKey key = nodeKeyOf(m_definitions, ranks.front());
        const bool folded = m_choice.isFolded(key);
        m_rows.push_back(
            {RowKind::Node, key, nodeLabel(ranks.front()), countText(ranks.size(), "rank"), 0, true, folded, ranks});
        for (const ProcessId rank : ranks) {
            if (folded)
                addToLastRow(m_choice.locationsOf(rank));
            else
                addProcess(rank, 1);
        }
    }

    void addProcess(ProcessId rank, int indent)
    {
        if (hasNothingLeft(rank))
            return;
        const std::vector<LocationId>& locations = m_choice.locationsOf(rank);
        Row row{RowKind::Process, rowKeyOf(rank), displayText(m_definitions[rank].name), {}, indent};
        row.ranks = {rank};
        row.foldable = locations.size() > 1 || (locations.size() == 1 && hasFurtherRows(locations.front()));
        row.folded = row.foldable && m_choice.isFolded(row.key);
        if (locations.empty())
            row.note = "no events";
        else if (!m_layout.m_facts.times.empty())
            row.note = durationText(m_layout.m_facts.times[indexOf(rank)]);
        else if (!row.foldable && m_choice.isThinnedOut(rank))
            row.note = displayText(m_definitions[locations.front()].name);
        else if (indent == 0 && nodeLabel(rank) != displayText(unknownHost))
            row.note = nodeLabel(rank);
        m_rows.push_back(std::move(row));
        if (!m_rows.back().isHeading()) {
            addToLastRow(locations);
            return;
        }
        for (const LocationId id : locations)
            addLocation(id, m_definitions[id].name, indent + 1);
    }

    void addLocation(LocationId id, const std::string& label, int indent)
    {
        const Location& location = m_definitions[id];
        const bool foldable = hasFurtherRows(id);
        const bool folded = foldable && m_choice.isFolded(rowKeyOf(id));
        m_rows.push_back(
            {RowKind::Location, rowKeyOf(id), displayText(label), {}, indent, foldable, folded, {location.process}});
        if (folded || !foldable) {
            addToLastRow({id});
            return;
        }
        m_layout.m_places[indexOf(id)] = {m_rows.size() - 1, location.lanes};
        m_rows.back().lanes = {{id, 0}};
        Row further{RowKind::Lane, rowKeyOf(id), {}, {}, indent + 1, false, false, {location.process}};
        for (std::uint32_t lane = 1; lane < location.lanes; ++lane) {
            further.note = laneNote({id, lane});
            m_rows.emplace_back(further).lanes = {{id, lane}};
        }
        further.kind = RowKind::Projection;
        for (const ProjectedRow& projected : projectedRows(id)) {
            further.note = displayText(groupName(m_definitions[projected.front().function].group));
            m_rows.emplace_back(further).projected = &projected;
        }
    }

    void addToLastRow(const std::vector<LocationId>& locations)
    {
        for (const LocationId id : locations) {
            m_layout.m_places[indexOf(id)] = {m_rows.size() - 1, 1};
            for (std::uint32_t lane = 0; lane < m_definitions[id].lanes; ++lane)
                m_rows.back().lanes.push_back({id, lane});
        }
    }

    RowLayout& m_layout;
    std::vector<Row>& m_rows;
    const Definitions& m_definitions;
    RowChoice m_choice;
};

RowLayout::RowLayout(const Definitions& definitions, const Filter& filter, const RowOptions& options, RowFacts facts)
    : m_facts(std::move(facts))
    , m_places(definitions.locations.size())
{
    Builder(*this, definitions, filter, options).build(options.fit);
}

} // namespace warpline
