// The panels that are no charts. There is one of each for as long as a trace is open; closing it only hides it.
#pragma once

#include "views/charts/chart.h"

namespace warpline {

struct SidePanel {
    const char* name; ///< For ViewState::panelRequested() and saved views.
    const char* title;
    Placement placement; ///< Right or Bottom.
    Panel* (*create)(ViewState&);
    bool opensAtFirst = false;
    QKeySequence shortcut; ///< Shows and hides it.
    void (*writeTable)(std::ostream&, const Definitions&) = nullptr; ///< As CSV, for its export.

    /// Instead, where the rows are the panel's own. What it returns runs on another thread.
    std::function<void(std::ostream&)> (*tableOf)(const Panel&) = nullptr;
};

std::span<const SidePanel> allSidePanels();

} // namespace warpline
