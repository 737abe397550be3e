// The family of charts. Menus, docks, export and `warpline render` all read this one list.
#pragma once

#include "views/core/panel.h"

#include <iosfwd>
#include <span>

namespace warpline {

enum class Placement : std::uint8_t {
    Strip, ///< Above the centre, without a title bar.
    Centre,
    UnderCentre, ///< It has a time axis, which lines up with the centre's.
    Right,
    Bottom,
};

struct Chart {
    std::string_view name; ///< As given to `--chart`.
    const char* title;
    Placement placement;
    std::string_view report; ///< The report that holds its figures, if one does.
    bool (*opensWith)(const Definitions&); ///< Whether it is shown when such a trace is opened. Null means always.
    Panel* (*createPanel)(ViewState&);
    Figure (*makeFigure)(const Scene&, const Scope&, const ChartOptions&, const std::stop_token&);
    std::vector<OptionSpec> (*options)(const Definitions&); ///< Null if it has none.

    /// Its figures as CSV, as the options have them. Null if the report is all there is.
    void (*writeTable)(std::ostream&, const Trace&, const Scope&, const ChartOptions&, const std::stop_token&);

    FigureMaker figureWith(const ChartOptions& chosen) const;
};

/// For Chart::opensWith.
inline bool opensOnRequest(const Definitions&)
{
    return false;
}

std::span<const Chart> allCharts();

/// Throws Error, listing the names, if there is no such chart.
const Chart& findChart(std::string_view name);

/// The chart's panel, with its options among its actions.
Panel* openChart(const Chart& chart, ViewState& state, const ChartOptions& options = {});

} // namespace warpline
