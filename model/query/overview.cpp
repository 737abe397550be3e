// The overview strip, from the index's grid of time by group.
#include "model/index/index.h"
#include "model/query/timeline.h"

namespace warpline {

std::vector<GroupLoad> queryOverview(const Trace& trace, int width)
{
    const OverviewLayout& layout = trace.index().overview();
    const auto duration = static_cast<double>(trace.definitions().duration.count());
    std::vector<GroupLoad> slices(std::max(width, 0));
    if (duration == 0)
        return slices;
    const double slice = duration / width;
    const auto cellWidth = static_cast<double>(std::uint64_t{1} << layout.shift);
    for (std::size_t group = 0; group < groupCount; ++group) {
        const ColumnReader cells = trace.index().read(layout.groups[group]);
        for (std::uint64_t cell = 0; cell < cells.size(); ++cell) {
            const double from = static_cast<double>(cell) * cellWidth;
            const double to = std::min(from + cellWidth, duration);
            if (cells[cell] == 0 || to <= from)
                continue;
            const double load = static_cast<double>(cells[cell]) / (to - from);
            for (auto x = static_cast<int>(from / slice); x < width && x * slice < to; ++x) {
                const double shared = std::min(to, (x + 1) * slice) - std::max(from, x * slice);
                slices[x][group] += static_cast<float>(load * std::max(shared, 0.0) / slice);
            }
        }
    }
    return slices;
}

} // namespace warpline
