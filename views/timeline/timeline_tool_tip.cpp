// What the timeline says about the place where the pointer rests.
#include "views/timeline/timeline_panel.h"

#include "views/core/ruler.h"
#include "views/core/text.h"
#include "views/panels/description.h"
#include "views/timeline/highlights.h"

namespace warpline {

void TimelinePanel::showToolTip(QPoint position)
{
    const QPointF point = inPlot(position);
    if (point.x() < 0 || point.y() < 0)
        return showToolTipAt(position, toolTipOutsidePlot(point));
    const TimelineView now = view();
    const bool current = m_frame.view == now;
    state().lookUp(
        m_toolTipJob,
        [pick = pickAt(state().definitions(), now, m_frame, point),
         slice
         = current ? summarySliceQuery(state().definitions(), m_frame, point) : std::nullopt](const Trace& trace) {
            return std::pair(pick(trace), slice ? describeSummarySlice(trace, *slice) : QStringList());
        },
        [this, position, curve = current ? describeCounterAt(m_frame, point) : QStringList()](
            const std::pair<Pick, QStringList>& found) {
            const auto& [pick, summary] = found;
            showToolTipAt(position,
                          plainToolTip(pick.message ? describePick(pick) : curve + summary + describePick(pick)));
        });
}

QString TimelinePanel::toolTipOutsidePlot(QPointF point) const
{
    const TimelineView now = view();
    if (point.x() < 0) {
        const Row* row = now.rowAt(point.y());
        if (row && row->projected)
            return "The GPU work that was launched inside each NVTX range";
        return row ? plainToolTip({row->label, row->note}) : QString();
    }
    if (const Marker* marker = markerAt(scene(), now.axis(), point.x()))
        return plainToolTip(summarize(*marker));
    return m_frame.thinned() ? "Too many messages to draw. The strip is stronger where more are sent." : "";
}

QStringList TimelinePanel::describePick(const Pick& pick) const
{
    const Definitions& definitions = state().definitions();
    if (pick.message)
        return summarize(definitions, *pick.message);
    if (!pick.call)
        return {};
    QStringList lines = summarize(definitions, *pick.call);
    if (const auto& span = pick.projection) {
        lines.insert(1,
                     durationText(span->end - span->start) + " on this stream, from the first of "
                         + countText(span->operations, "operation") + " to the last");
        lines[2].prepend("On the host: ");
    }
    for (const CollectiveInstance& instance : m_instances) {
        const auto picked = [&](const Participant& one) { return one.call == pick.call || one.startCall == pick.call; };
        if (std::ranges::any_of(instance.participants, picked))
            lines << describeInstance(definitions, instance);
    }
    return lines;
}

} // namespace warpline
