#include "views/matrix/matrix_data.h"

#include "views/core/text.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

namespace warpline {

namespace {

/// At least `least`, and such that the ticks are round numbers.
std::size_t roundBinSize(std::size_t least)
{
    for (std::size_t power = 1;; power *= 10) {
        for (const std::size_t digit : {1, 2, 4, 5}) {
            if (digit * power >= least)
                return digit * power;
        }
    }
}

} // namespace

MatrixAxis::MatrixAxis(const Definitions& definitions, const Filter& filter, const ChartOptions& options,
                       const char* key, std::size_t mostBins)
    : m_byNode(options.get("by") == "node")
{
    const auto unitOf = [&](std::size_t rank) {
        return static_cast<std::uint32_t>(m_byNode ? indexOf(definitions.processes[rank].node) : rank);
    };
    // An absent rank may be sent to, but on which node is not known.
    const auto isShown = [&](std::size_t rank) {
        return filter.hasRank(static_cast<ProcessId>(rank)) && !(m_byNode && definitions.processes[rank].absent);
    };
    for (std::size_t rank = 0; rank < definitions.processes.size(); ++rank) {
        if (isShown(rank))
            m_units.push_back(unitOf(rank));
    }
    std::ranges::sort(m_units);
    m_units.erase(std::unique(m_units.begin(), m_units.end()), m_units.end());
    const auto placeOf
        = [&](std::uint64_t unit) -> std::size_t { return std::ranges::lower_bound(m_units, unit) - m_units.begin(); };

    const QStringList ends = QString::fromStdString(options.get(key)).split('-');
    bool hasFirst = false;
    bool hasLast = false;
    m_first = placeOf(ends.front().toUInt(&hasFirst));
    m_last = placeOf(std::uint64_t{ends.back().toUInt(&hasLast)} + 1);
    if (!hasFirst || !hasLast || ends.size() > 2 || m_first >= m_last) {
        m_first = 0;
        m_last = m_units.size();
    }
    m_perBin = roundBinSize((m_last - m_first + mostBins - 1) / mostBins);
    m_bins.count = (m_last - m_first + m_perBin - 1) / m_perBin;
    for (std::size_t rank = 0; rank < definitions.processes.size(); ++rank) {
        const std::size_t place = placeOf(unitOf(rank));
        const bool inside = isShown(rank) && place >= m_first && place < m_last;
        m_bins.bins.push_back(inside ? (place - m_first) / m_perBin : RankBins::outside);
    }
}

std::pair<std::size_t, std::size_t> MatrixAxis::placesOf(int bin) const
{
    const std::size_t first = m_first + bin * m_perBin;
    return {first, std::min(first + m_perBin, m_last)};
}

QString MatrixAxis::tick(const Definitions& definitions, int bin) const
{
    const std::uint32_t unit = m_units[placesOf(bin).first];
    return m_byNode ? displayText(definitions.nodes[unit].name, 40) : QString::number(unit);
}

std::string MatrixAxis::members(const Definitions& definitions, int bin) const
{
    const auto [first, last] = placesOf(bin);
    if (m_byNode) {
        const std::string& name = definitions.nodes[m_units[first]].name;
        return last - first == 1 ? name : name + " to " + definitions.nodes[m_units[last - 1]].name;
    }
    std::vector<ProcessId> ranks;
    for (std::size_t place = first; place < last; ++place)
        ranks.push_back(static_cast<ProcessId>(m_units[place]));
    return formatRanks(ranks);
}

QString MatrixAxis::title(const Definitions& definitions, int bin) const
{
    const auto [first, last] = placesOf(bin);
    if (!m_byNode && last - first == 1)
        return displayText(definitions.processes[m_units[first]].name, 80);
    return (m_byNode ? "" : "Ranks ") + displayText(members(definitions, bin), 80);
}

std::string MatrixAxis::stretchText(std::size_t first, std::size_t last) const
{
    return last - first == m_units.size() ? "" : fmt::format("{}-{}", m_units[first], m_units[last - 1]);
}

std::string MatrixAxis::stretchOf(int firstBin, int lastBin) const
{
    return stretchText(placesOf(firstBin).first, placesOf(lastBin).second);
}

std::string MatrixAxis::zoomed(double factor, double share) const
{
    const auto all = static_cast<double>(m_units.size());
    const auto before = static_cast<double>(m_last - m_first);
    const double wanted = factor < 1 ? std::floor(before * factor) : std::ceil(before * factor);
    const double length = std::min(std::max(wanted, std::min(before, 2.0)), all);
    const double first = std::clamp(std::round(m_first + (before - length) * share), 0.0, all - length);
    return stretchText(static_cast<std::size_t>(first), static_cast<std::size_t>(first + length));
}

} // namespace warpline
