// Keeps the timeline's rows in step with its options, and changes those options for the user.
#include "views/timeline/timeline_panel.h"

#include "views/core/text.h"
#include "views/timeline/row_edits.h"

#include <QScrollBar>
#include <QToolButton>

#include <algorithm>
#include <utility>

namespace warpline {

void TimelinePanel::applyOptions()
{
    RowOptions next = readRowOptions(options());
    // The function is kept by name from when the sort was chosen, or else each click would shuffle the rows.
    const std::string named = next.sortFunction;
    const std::optional<Call>& call = state().selection().call;
    if (next.sort != "function")
        next.sortFunction.clear();
    else if (named.empty() && call)
        next.sortFunction = state().definitions()[call->function].rawName;
    if (next.sortFunction != named) {
        setOption("sort-function", next.sortFunction);
        return;
    }

    m_layers = readLayers(options(), m_facts.counters);
    requestAnalyses();
    if (next == m_rowOptions) {
        requestFrame();
        return;
    }
    const bool otherSort = next.sort != m_rowOptions.sort || next.sortFunction != m_rowOptions.sortFunction;
    const bool otherFacts = otherSort || next.nvtx != m_rowOptions.nvtx;
    if (otherSort)
        m_facts.times.clear();
    if (!next.nvtx)
        m_facts.projections.reset();
    if (otherSort && needsSortTimes(next))
        m_scrollBar->setValue(0);
    m_rowOptions = std::move(next);
    if (otherFacts)
        requestFacts();
    layOutRows();
}

void TimelinePanel::editRows(const std::function<void(RowOptions&)>& edit)
{
    RowOptions next = m_rowOptions;
    edit(next);
    if (next != m_rowOptions)
        setOptions(withRowOptions(options(), next));
}

void TimelinePanel::requestFacts()
{
    m_sortPause.stop();
    m_factsJob.cancel();
    const bool lacksFacts = lacksTraceFacts(m_facts, state().definitions());
    m_factsAreStale = !isVisible();
    if (m_factsAreStale || !(lacksFacts || m_rowOptions.nvtx || needsSortTimes(m_rowOptions)))
        return;
    m_factsJob.start([trace = state().trace(), scope = state().scope(), rows = m_rowOptions, earlier = m_facts](
                         const std::stop_token& stop) { return queryRowFacts(trace, scope, rows, earlier, stop); },
                     [this](RowFacts facts) {
                         const bool sameRows = facts.times == m_facts.times && facts.projections == m_facts.projections
                             && facts.laneGroups == m_facts.laneGroups;
                         m_facts = std::move(facts);
                         m_layers = readLayers(options(), m_facts.counters);
                         if (!sameRows)
                             layOutRows();
                         requestFrame();
                         updateNote();
                     });
    m_progressTicks.start();
}

void TimelinePanel::layOutRows()
{
    m_layout = std::make_shared<RowLayout>(state().definitions(), state().filter(), m_rowOptions, m_facts);
    const std::size_t hidden = m_layout->hidden().size();
    const bool oneKind = m_rowOptions.kinds == "threads" || m_rowOptions.kinds == "streams";
    m_hiddenButton->setText(hidden > 0 ? countText(hidden, "row") + " hidden"
                                       : (m_rowOptions.kinds == "threads" ? "Streams hidden" : "Threads hidden"));
    m_hiddenButton->setVisible(hidden > 0 || oneKind);
    m_draggedRow = nullptr;
    fitScrollBar();
}

bool TimelinePanel::anyTimelineShows(LaneId lane) const
{
    // Not window(), which for a floating panel is its own.
    const QWidget* root = this;
    while (root->parentWidget())
        root = root->parentWidget();
    return std::ranges::any_of(root->findChildren<TimelinePanel*>(), [&](const TimelinePanel* timeline) {
        // A comparison also holds the timeline of another trace, whose lanes are not these.
        const Row* row
            = timeline->isVisible() && &timeline->state() == &state() ? timeline->m_layout->rowOf(lane) : nullptr;
        return row && !row->folded;
    });
}

void TimelinePanel::reveal(LaneId lane)
{
    // Timelines that share out the rows between them stay as they were arranged.
    if (!anyTimelineShows(lane))
        editRows([&](RowOptions& rows) { uncoverLocation(rows, state().definitions(), *m_layout, lane); });
    const TimelineView now = view();
    const Row* row = m_layout->rowOf(lane);
    if (row && (now.top(*row) < now.ceiling(*row) || now.bottom(*row) > now.size.height()))
        m_scrollBar->setValue(qRound(now.scroll + now.top(*row) - (now.heldHeight() + now.size.height()) / 2));
}

TimelinePanel::Drop TimelinePanel::dropAt(const TimelineView& now, double y) const
{
    const std::vector<const Row*> siblings = siblingsOf(*m_layout, *m_draggedRow);
    const auto bottomOf = [&](const Row* row) { return now.bottom(lastRowUnder(*m_layout, *row)); };
    const auto next
        = std::ranges::partition_point(siblings, [&](const Row* row) { return now.top(*row) + bottomOf(row) < 2 * y; });
    const bool passed = next != siblings.begin() && (next == siblings.end() || *next > m_draggedRow);
    return {static_cast<std::size_t>(next - siblings.begin()), passed ? bottomOf(next[-1]) : now.top(**next)};
}

void TimelinePanel::dropRow(double y)
{
    const std::size_t place = dropAt(view(), y).place;
    editRows([&](RowOptions& rows) { moveRow(rows, state().definitions(), *m_layout, *m_draggedRow, place); });
}

} // namespace warpline
