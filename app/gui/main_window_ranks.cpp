// Aligning the ranks of a trace whose clocks disagree: the offer, the menu entry and the outcome.
#include "app/gui/banner.h"
#include "app/gui/main_window.h"
#include "app/gui/opening.h"
#include "app/gui/workspace.h"
#include "views/core/text.h"

#include <QLabel>
#include <QMenu>

namespace warpline {

void MainWindow::addAlignAction(QMenu* menu)
{
    m_alignAction = addTraceAction(
        menu, "&Align Ranks on Collectives", {}, [this](ViewState&) { setAligned(!m_request.align); },
        [](const ViewState& state) {
            return state.definitions().part.isWhole() && state.definitions().presentProcesses() > 1;
        });
    m_alignAction->setCheckable(true);
}

void MainWindow::setAligned(bool aligned)
{
    // The mark follows the trace on show, and the loading may yet be cancelled.
    m_alignAction->setChecked(m_request.align);
    load({m_request.paths, aligned}, {}, true);
}

void MainWindow::showAlignment(bool asked, const OpenedTrace& trace)
{
    const std::vector<Problem>& problems = trace.definitions().problems;
    const auto skew = std::ranges::find(problems, ProblemKind::ClockSkew, &Problem::kind);
    if (const std::string shortfall = asked ? alignmentShortfall(trace) : ""; !shortfall.empty()) {
        m_clockBanner->showNotice(displayText(shortfall));
    } else if (asked) {
        Nanoseconds largest{};
        for (const std::optional<Nanoseconds>& offset : trace.offsets)
            largest = std::max(largest, std::chrono::abs(offset.value_or(Nanoseconds{})));
        m_summary->setText(m_summary->text() + " by up to " + durationText(largest));
    } else if (skew != problems.end()) {
        m_clockBanner->showNotice("The ranks' clocks disagree: " + displayText(skew->example) + ".", "Align ranks",
                                  [this] { setAligned(true); });
    }
}

} // namespace warpline
