// The family of charts. Menus, docks, export and `warpline render` all read this one list.
#pragma once

#include "views/core/panel.h"

#include <span>

namespace warpline {

enum class Placement : std::uint8_t {
    Strip, ///< Above the centre, without a title bar.
    Centre,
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
    Figure (*makeFigure)(const Scene&, const Scope&, const std::stop_token&);
};

std::span<const Chart> allCharts();

/// Throws Error, listing the names, if there is no such chart.
const Chart& findChart(std::string_view name);

} // namespace warpline
