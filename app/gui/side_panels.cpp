#include "app/gui/side_panels.h"

#include "views/panels/problem_panel.h"
#include "views/panels/selection_panel.h"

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
    };
    return panels;
}

} // namespace warpline
