#include "model/query/row_stacks.h"

#include "model/query/forwarding.h"

#include <cmath>

namespace warpline {
namespace {

RowStack stackLoads(const RowLoad& row, std::size_t slices, int height, double threads)
{
    RowStack stack{row.groups, std::vector(row.groups.size(), std::vector<std::uint16_t>(slices))};
    for (std::size_t slice = 0; slice < slices; ++slice) {
        double total = 0;
        int waiting = 0;
        for (const std::vector<double>& load : row.loads) {
            total += load[slice];
            waiting += load[slice] > 0;
        }
        const double linesPerLane = height / std::max(total, threads);
        double sum = 0;
        int top = 0;
        for (std::size_t group = 0; group < row.loads.size(); ++group) {
            if (const double load = row.loads[group][slice]; load > 0) {
                sum += load;
                const int wanted = std::max(static_cast<int>(std::lround(sum * linesPerLane)), top + 1);
                top = std::max(std::min(wanted, height - --waiting), top);
            }
            stack.tops[group][slice] = static_cast<std::uint16_t>(top);
        }
    }
    return stack;
}

} // namespace

std::vector<RowStack> queryRowStacks(const Trace& trace, const RowStacksQuery& query, const std::stop_token& stop)
{
    if (trace.peers())
        return filledIn(askShards(queryRowStacks, trace, query, stop), &RowStack::groups);
    const auto isThread = [&](LaneId lane) {
        return lane.number == 0 && trace.definitions()[lane.location].kind == LocationKind::Thread;
    };
    std::vector<RowStack> stacks;
    for (const RowLoad& row : queryRowLoads(trace, query.loads, stop)) {
        const auto threads = static_cast<double>(std::ranges::count_if(query.loads.rows[stacks.size()], isThread));
        stacks.push_back(
            stackLoads(row, query.loads.slices.size(), query.heights.at(stacks.size()), std::max(threads, 1.0)));
    }
    return stacks;
}

} // namespace warpline
