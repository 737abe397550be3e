// The timeline's analyses, which run in the background: waiting, the critical path, and what the selection awaited.
#include "views/timeline/timeline_panel.h"

namespace warpline {

void TimelinePanel::requestAnalyses()
{
    const std::pair wanted(m_layers.waits && !m_analyses.waits, m_layers.criticalPath && !m_analyses.path);
    if (m_analysesJob.isBusy() && wanted == m_analysesUnderWay)
        return;
    m_analysesJob.cancel();
    m_analysesUnderWay = wanted;
    if (!wanted.first && !wanted.second)
        return;
    m_analysesJob.start([trace = state().trace(), layers = m_layers](
                            const std::stop_token& stop) { return queryTimelineAnalyses(trace, layers, stop); },
                        [this](const TimelineAnalyses& found) {
                            m_analyses = {found.waits ? found.waits : m_analyses.waits, found.path || m_analyses.path};
                            requestFrame();
                        });
    m_progressTicks.start();
}

void TimelinePanel::requestAwaited()
{
    m_awaited.reset();
    m_awaitedJob.cancel();
    const std::optional<Call>& call = state().selection().call;
    if (!call)
        return;
    m_awaitedJob.start([trace = state().trace(),
                        selected = *call](const std::stop_token& stop) { return queryAwaited(trace, selected, stop); },
                       [this](const std::optional<Awaited>& found) {
                           m_awaited = found;
                           updateNote();
                           // The command that follows the link is enabled on this signal.
                           if (found)
                               emit state().selectionChanged();
                       });
}

} // namespace warpline
