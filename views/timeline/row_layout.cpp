#include "views/timeline/row_layout.h"

#include "views/core/text.h"

#include <algorithm>
#include <map>

namespace warpline {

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

bool RowLayout::hasSameRows(const RowLayout& other) const
{
    const auto same = [](const Row& a, const Row& b) { return a.key == b.key && a.top == b.top && a.lanes == b.lanes; };
    return this == &other || (m_pinnedRows == other.m_pinnedRows && std::ranges::equal(m_rows, other.m_rows, same));
}

QStringList RowLayout::notes() const
{
    QStringList notes;
    if (!m_facts.times.empty())
        notes << "by time in " + m_facts.timesOf;
    if (m_facts.projections && !m_facts.projections->complete)
        notes << "deepest NVTX ranges left out";
    else if (m_facts.projections && m_facts.projections->streams.empty())
        notes << "no GPU work was launched in an NVTX range";
    if (!m_hidden.empty())
        notes << countText(m_hidden.size(), "row") + " hidden";
    return notes;
}

QString RowLayout::emptyReason() const
{
    if (!m_rows.empty())
        return {};
    if (m_rankOrder.empty())
        return "This trace holds no events";
    return m_hidden.empty() ? "These ranks have no rows of the chosen kind" : "All rows are hidden";
}

std::vector<ProcessId> ranksByNode(const Definitions& definitions)
{
    std::vector<ProcessId> ranks;
    std::map<NodeId, std::size_t> firstRanks;
    std::vector<std::size_t> places;
    for (const Process& process : definitions.processes) {
        places.push_back(process.absent ? 0 : firstRanks.try_emplace(process.node, ranks.size()).first->second);
        if (!process.absent)
            ranks.push_back(static_cast<ProcessId>(places.size() - 1));
    }
    std::ranges::stable_sort(ranks, {}, [&](ProcessId rank) { return places[indexOf(rank)]; });
    return ranks;
}

} // namespace warpline
