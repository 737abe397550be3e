// Cells and words that several tables share.
#pragma once

#include "model/query/call_counters.h"
#include "views/core/chart_options.h"
#include "views/tables/table.h"

#include <algorithm>

namespace warpline {

inline TableCell durationCell(Nanoseconds duration)
{
    return {std::int64_t{duration.count()}};
}

/// Empty if `count` is zero.
TableCell meanDurationCell(Nanoseconds total, std::uint64_t count);

/// Bytes a second. Empty if no time passed.
TableCell rateCell(std::uint64_t bytes, Nanoseconds time);

/// The table borrows `text`.
TableCell labelCell(std::string_view text, double place = 0);

/// Shows the short name; the tooltip and CSV have the full one.
TableCell functionCell(const Function& function);

/// An empty cell in CSV, which the screen explains.
TableCell missingCell(const QString& label);

/// "4 KiB to < 8 KiB". Its value is the least size.
TableCell sizeClassCell(std::optional<std::uint64_t> least);

/// `prefix` goes before its name in CSV.
TableColumn counterColumn(SummaryTable& table, const CounterColumn& counter, const std::string& prefix, int expendable);

/// Says that no `thing` starts in the range, or none that passes the filter.
QString nothingStarts(const Scope& scope, const QString& thing);

/// Count, bytes, total time, bytes a second and mean time, for tables of things that move data.
void addTrafficColumns(SummaryTable& table, const QString& rateTitle);
OptionSpec trafficMetricOption(const QString& rateTitle);

/// The column of those that the options choose.
std::string_view trafficMeasure(const ChartOptions& options);

/// The selected kernel or copy, or those that the selected call launched.
std::vector<Operation> selectedOperations(const Selection& selection, OperationKind kind);

/// The places in `items` of those that `belongs` accepts.
template <class Items, class Belongs>
std::vector<std::size_t> placesWhere(const Items& items, Belongs belongs)
{
    std::vector<std::size_t> places;
    for (std::size_t i = 0; i < items.size(); ++i) {
        if (belongs(items[i]))
            places.push_back(i);
    }
    return places;
}

template <class Key>
std::vector<std::size_t> placesOf(const std::vector<Key>& keys, const std::vector<Key>& wanted)
{
    return placesWhere(keys, [&](const Key& key) { return std::ranges::find(wanted, key) != wanted.end(); });
}

} // namespace warpline
