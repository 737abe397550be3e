// Lays out the rows: pinned ones first, then nodes, ranks, locations, and each location's further lanes and
// projections.
#include "views/core/text.h"
#include "views/timeline/row_layout.h"

#include <algorithm>
#include <cstring>
#include <map>
#include <set>
#include <utility>

namespace warpline {

namespace {

/// Above this, fitted rows are so thin that headings would only stripe the picture.
constexpr std::size_t mostRowsWithHeadings = 300;

/// A thread without calls keeps its row, since messages may end there.
bool deservesRow(const Location& location)
{
    return location.lanes > 0 || (location.kind == LocationKind::Thread && location.events > 0);
}

bool precedesByName(const std::string& a, const std::string& b)
{
    return strverscmp(a.c_str(), b.c_str()) < 0;
}

} // namespace

class RowLayout::Builder {
public:
    Builder(RowLayout& layout, const Definitions& definitions, const Filter& filter, const RowOptions& options)
        : m_layout(layout)
        , m_rows(layout.m_rows)
        , m_definitions(definitions)
        , m_filter(filter)
        , m_options(options)
        , m_folded(placesOf(options.folded))
        , m_unfolded(placesOf(options.unfolded))
        , m_pinned(placesOf(options.pinned))
        , m_hidden(placesOf(options.hidden))
        , m_order(placesOf(options.order))
    {
    }

    void build()
    {
        for (const auto& entry : m_hidden)
            m_layout.m_hidden.push_back(m_options.hidden[entry.second]);
        const bool nodeRows = orderRanks();
        std::vector<std::vector<ProcessId>> nodes;
        for (const ProcessId rank : m_layout.m_rankOrder) {
            if (!isShown(rank) || m_pinned.contains(keyOf(rank)))
                continue;
            if (nodes.empty() || m_definitions[nodes.back().back()].node != m_definitions[rank].node)
                nodes.emplace_back();
            nodes.back().push_back(rank);
        }
        collectLocations();
        addPinned(nodes);
        m_layout.m_pinnedRows = m_rows.size();
        for (const std::vector<ProcessId>& ranks : nodes) {
            if (m_pinned.contains(nodeKeyOf(m_definitions, ranks.front())))
                continue;
            if (nodeRows)
                addNode(ranks);
            for (std::size_t i = 0; !nodeRows && i < ranks.size(); ++i)
                addProcess(ranks[i], 0);
        }
        const bool crowded = m_options.fit && m_rows.size() > mostRowsWithHeadings;
        double top = 0;
        for (Row& row : m_rows) {
            const double headingHeight = crowded && !m_layout.isPinned(row) ? 0 : 0.875;
            row.height = row.isHeading() ? headingHeight : 1;
            row.top = std::exchange(top, top + row.height);
        }
    }

private:
    using Places = std::map<RowKey, std::size_t>;

    static RowKey keyOf(ProcessId rank) { return {RowKind::Process, indexOf(rank)}; }
    static RowKey keyOf(LocationId id) { return {RowKind::Location, indexOf(id)}; }

    Places placesOf(const NameList& list)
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
    void sortByName(std::vector<Id>& ids) const
    {
        std::ranges::stable_sort(
            ids, precedesByName, [&](Id id) -> const auto& { return m_definitions[id].name; });
    }

    template <class Id>
    void sortAsDragged(std::vector<Id>& ids) const
    {
        if (m_order.empty())
            return;
        std::ranges::stable_sort(ids, {}, [&](Id id) {
            const auto found = m_order.find(keyOf(id));
            return found != m_order.end() ? found->second : SIZE_MAX;
        });
    }

    /// Returns whether the ranks stand under their nodes.
    bool orderRanks()
    {
        std::vector<ProcessId>& ranks = m_layout.m_rankOrder = ranksByNode(m_definitions);
        const std::vector<Nanoseconds>& times = m_layout.m_facts.times;
        if (m_options.sort == "name")
            sortByName(ranks);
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
                return false;
        }
        // A level that groups nothing would only take room.
        return times.empty() && nodes.size() > 1 && nodes.size() < ranks.size();
    }

    bool isShown(ProcessId rank) const
    {
        return m_filter.hasRank(rank) && !m_hidden.contains(keyOf(rank))
            && !m_hidden.contains(nodeKeyOf(m_definitions, rank));
    }

    bool isFolded(RowKey key) const
    {
        const bool level = (key.first == RowKind::Process && m_options.fold == "ranks")
            || (key.first == RowKind::Node && m_options.fold == "nodes");
        return m_folded.contains(key) || (level && !m_unfolded.contains(key));
    }

    void collectLocations()
    {
        m_locations.resize(m_definitions.processes.size());
        m_thinnedOut.resize(m_locations.size());
        for (const LocationId id : matchingLocations(m_definitions, m_filter)) {
            const Location& location = m_definitions[id];
            if (!deservesRow(location))
                continue;
            const bool otherKind = m_options.kinds == (location.kind == LocationKind::Stream ? "threads" : "streams");
            if (otherKind || m_hidden.contains(keyOf(id)) || m_pinned.contains(keyOf(id)))
                m_thinnedOut[indexOf(location.process)] = true;
            else
                m_locations[indexOf(location.process)].push_back(id);
        }
        for (std::vector<LocationId>& locations : m_locations) {
            if (m_options.sort == "name")
                sortByName(locations);
            sortAsDragged(locations);
        }
    }

    void addPinned(const std::vector<std::vector<ProcessId>>& nodes)
    {
        std::map<std::size_t, RowKey> inOrder;
        for (const auto& [key, place] : m_pinned)
            inOrder.emplace(place, key);
        for (const auto& [place, key] : inOrder) {
            if (key.first == RowKind::Node) {
                std::vector<ProcessId> ranks;
                for (const std::vector<ProcessId>& stretch : nodes) {
                    if (nodeKeyOf(m_definitions, stretch.front()) == key)
                        ranks.insert(ranks.end(), stretch.begin(), stretch.end());
                }
                addNode(ranks);
            } else if (key.first == RowKind::Process) {
                if (isShown(static_cast<ProcessId>(key.second)))
                    addProcess(static_cast<ProcessId>(key.second), 0);
            } else if (const auto id = static_cast<LocationId>(key.second); isShown(m_definitions[id].process)
                       && deservesRow(m_definitions[id]) && !m_hidden.contains(key)) {
                addLocation(id, m_definitions.fullName(id), 0);
            }
        }
    }

    bool hasNothingLeft(ProcessId rank) const
    {
        return m_locations[indexOf(rank)].empty() && m_thinnedOut[indexOf(rank)];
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

    bool hasFurtherRows(LocationId id) const { return m_definitions[id].lanes > 1 || !projectedRows(id).empty(); }

    void addNode(std::vector<ProcessId> ranks)
    {
        std::erase_if(ranks, [&](ProcessId rank) { return hasNothingLeft(rank); });
        if (ranks.empty())
            return;
        const RowKey key = nodeKeyOf(m_definitions, ranks.front());
        const bool folded = isFolded(key);
        m_rows.push_back(
            {RowKind::Node, key, nodeLabel(ranks.front()), countText(ranks.size(), "rank"), 0, true, folded, ranks});
        for (const ProcessId rank : ranks) {
            if (folded)
                addToLastRow(m_locations[indexOf(rank)]);
            else
                addProcess(rank, 1);
        }
    }

    void addProcess(ProcessId rank, int indent)
    {
        if (hasNothingLeft(rank))
            return;
        const std::vector<LocationId>& locations = m_locations[indexOf(rank)];
        Row row{RowKind::Process, keyOf(rank), displayText(m_definitions[rank].name), {}, indent};
        row.ranks = {rank};
        row.foldable = locations.size() > 1 || (locations.size() == 1 && hasFurtherRows(locations.front()));
        row.folded = row.foldable && isFolded(row.key);
        if (locations.empty())
            row.note = "no events";
        else if (!m_layout.m_facts.times.empty())
            row.note = durationText(m_layout.m_facts.times[indexOf(rank)]);
        else if (!row.foldable && m_thinnedOut[indexOf(rank)])
            row.note = displayText(m_definitions[locations.front()].name);
        else if (indent == 0)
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
        const bool folded = foldable && isFolded(keyOf(id));
        m_rows.push_back(
            {RowKind::Location, keyOf(id), displayText(label), {}, indent, foldable, folded, {location.process}});
        if (folded || !foldable) {
            addToLastRow({id});
            return;
        }
        m_layout.m_places[indexOf(id)] = {m_rows.size() - 1, location.lanes};
        m_rows.back().lanes = {{id, 0}};
        Row further{RowKind::Lane, keyOf(id), {}, "overlapping", indent + 1, false, false, {location.process}};
        for (std::uint32_t lane = 1; lane < location.lanes; ++lane)
            m_rows.emplace_back(further).lanes = {{id, lane}};
        further.kind = RowKind::Projection;
        further.note = "NVTX";
        for (const ProjectedRow& projected : projectedRows(id))
            m_rows.emplace_back(further).projected = &projected;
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
    const Filter& m_filter;
    const RowOptions& m_options;
    std::optional<RowNames> m_names;
    Places m_folded;
    Places m_unfolded;
    Places m_pinned;
    Places m_hidden;
    Places m_order;
    std::vector<std::vector<LocationId>> m_locations; ///< By rank: those that stand under it.
    std::vector<bool> m_thinnedOut; ///< By rank: whether the options took any away.
};

RowLayout::RowLayout(const Definitions& definitions, const Filter& filter, const RowOptions& options, RowFacts facts)
    : m_facts(std::move(facts))
    , m_places(definitions.locations.size())
{
    Builder(*this, definitions, filter, options).build();
}

} // namespace warpline
