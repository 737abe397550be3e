#include "views/core/view_state.h"

#include "views/core/time_axis.h"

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

ViewState::ViewState(Scene scene)
    : m_scene(std::move(scene))
    , m_scope{m_scene.definitions().wholeRange(), {}}
{
    connect(&m_detailsJob, &Job::failed, this, &ViewState::failed);
}

void ViewState::setTheme(Theme theme)
{
    m_scene = Scene(m_scene.trace, theme, m_scene.font);
    emit sceneChanged();
}

void ViewState::setAnnotations(const Annotations& annotations)
{
    if (annotations == m_annotations)
        return;
    m_scene = Scene(m_scene.trace.annotated(annotations), m_scene.theme, m_scene.font);
    m_annotations = annotations;
    emit sceneChanged();
    emit annotationsChanged();
}

void ViewState::setFilter(const Filter& filter)
{
    Filter next = filter;
    if (next.ranks.size() == definitions().processes.size())
        next.ranks.clear();
    if (next == m_scope.filter)
        return;
    m_scope.filter = std::move(next);
    emit filterChanged();
}

void ViewState::zoomTo(TimeRange range)
{
    m_gesture = {};
    glideTo(range);
    m_gesture = {};
}

void ViewState::glideTo(TimeRange range)
{
    range = clampRange(range, definitions().wholeRange());
    if (range == m_scope.range)
        return;
    if (m_gesture.hasExpired())
        m_undo.push_back(m_scope.range);
    m_gesture.setRemainingTime(std::chrono::milliseconds(600));
    m_redo.clear();
    m_scope.range = range;
    emit rangeChanged();
}

void ViewState::zoomBy(double factor)
{
    const Nanoseconds anchor = m_pointerTime.value_or(range().from + range().length() / 2);
    glideTo(zoomRange(range(), anchor, factor, definitions().wholeRange()));
}

void ViewState::panBy(double shareOfRange)
{
    glideTo(shiftRange(range(), TimeAxis{range()}.span(shareOfRange)));
}

void ViewState::undoZoom()
{
    travel(m_undo, m_redo);
}

void ViewState::redoZoom()
{
    travel(m_redo, m_undo);
}

void ViewState::travel(std::vector<TimeRange>& from, std::vector<TimeRange>& to)
{
    if (from.empty())
        return;
    to.push_back(m_scope.range);
    m_scope.range = from.back();
    from.pop_back();
    m_gesture = {};
    emit rangeChanged();
}

void ViewState::select(CallId id)
{
    attempt([&] {
        m_selection = {.call = queryCall(trace(), id)};
        m_detailsJob.start(
            [source = trace(), id](const std::stop_token& stop) { return queryCallDetails(source, id, stop); },
            [this](CallDetails details) {
                m_selection.details = std::move(details);
                emit selectionChanged();
            });
        emit selectionChanged();
    });
}

void ViewState::select(MessageId id)
{
    attempt([&] {
        m_selection = {.message = queryMessage(trace(), id)};
        m_detailsJob.cancel();
        emit selectionChanged();
    });
}

void ViewState::clearSelection()
{
    m_detailsJob.cancel();
    m_selection = {};
    emit selectionChanged();
}

void ViewState::selectNeighbour(bool next)
{
    if (!m_selection.call)
        return;
    attempt([&] {
        const auto step = next ? queryNextCall : queryPreviousCall;
        if (const auto call = step(trace(), m_selection.call->id, drawnFunctions(definitions(), filter()))) {
            select(call->id);
            revealSelection();
        }
    });
}

void ViewState::revealSelection()
{
    const std::optional<TimeRange> target = m_selection.range();
    if (!target)
        return;
    if (!range().contains(target->from) && (target->to <= range().from || target->from >= range().to)) {
        const Nanoseconds lead = std::max((range().length() - target->length()) / 2, range().length() / 10);
        zoomTo(shiftRange(range(), target->from - lead - range().from));
    }
    revealRow();
}

void ViewState::zoomToSelection()
{
    if (const std::optional<TimeRange> target = m_selection.range()) {
        const Nanoseconds margin = target->length() / 10;
        zoomTo({target->from - margin, target->to + margin});
        revealRow();
    }
}

void ViewState::revealRow()
{
    const LaneId lane = m_selection.call ? m_selection.call->id.lane : LaneId{m_selection.message->id.sender};
    const ProcessId rank = definitions()[lane.location].process;
    if (!filter().hasRank(rank)) {
        Filter wider = filter();
        wider.ranks.insert(std::upper_bound(wider.ranks.begin(), wider.ranks.end(), rank), rank);
        setFilter(wider);
    }
    emit revealRequested(lane);
}

void ViewState::attempt(const std::function<void()>& queries)
{
    try {
        queries();
    } catch (const std::exception&) {
        emit failed(currentFailure());
    }
}

} // namespace warpline
