#include "app/gui/side_panels.h"

#include "views/panels/findings_panel.h"
#include "views/panels/instance_panel.h"
#include "views/panels/marker_panel.h"
#include "views/panels/problem_panel.h"
#include "views/panels/selection_panel.h"
#include "views/panels/source_panel.h"

namespace warpline {

namespace {

template <class Kind>
Panel* createSidePanel(ViewState& state)
{
    return new Kind(state);
}

} // namespace

std::span<const SidePanel> allSidePanels()
{
    static const std::array panels{
        SidePanel{"selection", "Selection", Placement::Right, createSidePanel<SelectionPanel>, true},
        SidePanel{
            "problems", "Problems", Placement::Bottom, createSidePanel<ProblemPanel>, false, {}, writeProblemsAsCsv},
        SidePanel{"instances",
                  "Instances",
                  Placement::Bottom,
                  createSidePanel<InstancePanel>,
                  false,
                  {},
                  nullptr,
                  [](const Panel& panel) { return static_cast<const InstancePanel&>(panel).csvWriter(); }},
        SidePanel{"markers", "Markers", Placement::Bottom, createSidePanel<MarkerPanel>, false, Qt::CTRL | Qt::Key_M,
                  writeMarkersAsCsv},
        SidePanel{"source", "Source", Placement::Right, createSidePanel<SourcePanel>, false, Qt::Key_F12},
        SidePanel{"findings", "Findings", Placement::Bottom, createSidePanel<FindingsPanel>},
    };
    return panels;
}

} // namespace warpline
