// ViewState: what is selected, stepping from it, and bringing it into sight.
#include "model/query/filter_widening.h"
#include "model/query/kept_calls.h"
#include "views/core/time_axis.h"
#include "views/core/view_state.h"

namespace warpline {

std::optional<TimeRange> Selection::range() const
{
    if (call)
        return TimeRange{call->start, call->end};
    if (!message)
        return std::nullopt;
    const Nanoseconds end = message->matched() ? message->receiveTime : message->sendTime;
    return TimeRange{std::min(message->sendTime, end), std::max(message->sendTime, end)};
}

template <class Id, class Found>
void ViewState::selectOnceFound(Id id, Found (*query)(const Trace&, Id), void (ViewState::*found)(const Found&))
{
    m_onceSelected.clear();
    lookUp(
        m_selectJob, [id, query](const Trace& source) { return query(source, id); },
        [this, found](const Found& what) {
            const auto waiting = m_onceSelected;
            (this->*found)(what);
            for (const auto next : waiting)
                (this->*next)();
        });
}

void ViewState::select(CallId id)
{
    selectOnceFound(id, queryCall, &ViewState::selectCall);
}

void ViewState::select(MessageId id)
{
    selectOnceFound(id, queryMessage, &ViewState::selectMessage);
}

void ViewState::selectCall(const Call& call)
{
    replaceSelection({.call = call});
}

void ViewState::selectMessage(const Message& message)
{
    replaceSelection({.message = message});
}

void ViewState::clearSelection()
{
    replaceSelection({});
}

void ViewState::replaceSelection(Selection selection)
{
    for (Job* job : {&m_selectJob, &m_revealJob, &m_detailsJob})
        job->cancel();
    m_onceSelected.clear();
    m_selection = std::move(selection);
    if (m_selection.call) {
        m_detailsJob.start([source = trace(), id = m_selection.call->id](
                               const std::stop_token& stop) { return queryCallDetails(source, id, stop); },
                           [this](CallDetails details) {
                               m_selection.details = std::move(details);
                               emit selectionChanged();
                           });
    }
    emit selectionChanged();
}

void ViewState::selectNeighbour(bool next)
{
    if (!m_selection.call)
        return;
    const auto find = [source = trace(), id = m_selection.call->id, next, kept = m_filter](
                          const std::stop_token& stop) { return queryNeighbourCall(source, id, next, *kept, stop); };
    const auto show = [this](const std::optional<Call>& call) {
        if (call) {
            selectCall(*call);
            revealSelection();
        } else if (m_selection.call && !m_selection.details) {
            replaceSelection({.call = m_selection.call}); // The search has displaced the query for them.
        }
    };
    // Under a filter, the neighbour may be millions of records away.
    if (filter().narrowsCalls() || trace().isRemote())
        m_detailsJob.start(find, show);
    else
        attempt([&] { show(find({})); });
}

void ViewState::revealSelection()
{
    if (m_selectJob.isBusy())
        return m_onceSelected.push_back(&ViewState::revealSelection);
    const std::optional<TimeRange> target = m_selection.range();
    if (!target)
        return;
    TimeRange next = range();
    if (!range().contains(target->from) && (target->to <= range().from || target->from >= range().to)) {
        const Nanoseconds lead = std::max((range().length() - target->length()) / 2, range().length() / 10);
        next = shiftRange(range(), target->from - lead - range().from);
    }
    reveal(next);
}

void ViewState::zoomToSelection()
{
    if (m_selectJob.isBusy())
        return m_onceSelected.push_back(&ViewState::zoomToSelection);
    if (const std::optional<TimeRange> target = m_selection.range()) {
        const Nanoseconds margin = target->length() / 10;
        reveal({target->from - margin, target->to + margin});
    }
}

void ViewState::reveal(TimeRange range)
{
    const LaneId lane = m_selection.call ? m_selection.call->id.lane : LaneId{m_selection.message->id.sender};
    const auto arrive = [this, range, lane](const Filter& wider) {
        const std::shared_ptr<const Filter> next = share(wider);
        take(
            {next == m_filter ? "Zoom" : "Reveal", clampRange(range, definitions().wholeRange()), next, m_annotations});
        emit revealRequested(lane);
    };
    if (m_selection.call)
        return attempt([&] { arrive(widenedToShow(trace(), filter(), *m_selection.call)); });
    lookUp(
        m_revealJob,
        [kept = m_filter, message = *m_selection.message](const Trace& source) {
            return widenedToShow(source, *kept, message);
        },
        arrive);
}

} // namespace warpline
