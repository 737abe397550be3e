#include "views/core/view_state.h"

#include "model/query/filter_widening.h"
#include "model/query/kept_calls.h"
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
    const QString step = annotations.groups != m_annotations->groups  ? "Groups"
        : annotations.functionColors != m_annotations->functionColors ? "Colours"
                                                                      : "Markers";
    restore(m_scope, annotations, step);
}

void ViewState::setFilter(const Filter& filter)
{
    take({"Filter", range(), share(filter), m_annotations});
}

void ViewState::restore(const Scope& scope, const Annotations& annotations, const QString& step)
{
    nameMatcher(scope.filter); // Refuses a malformed expression.
    take({step, clampRange(scope.range, definitions().wholeRange()), share(scope.filter),
          annotations == *m_annotations ? m_annotations : std::make_shared<const Annotations>(annotations)});
}

void ViewState::zoomTo(TimeRange range)
{
    take({"Zoom", clampRange(range, definitions().wholeRange()), m_filter, m_annotations});
}

void ViewState::glideTo(TimeRange range)
{
    range = clampRange(range, definitions().wholeRange());
    if (range == m_scope.range)
        return;
    arriveAt({{}, range, m_filter, m_annotations}, [this] {
        if (m_gesture.hasExpired())
            m_undo.push_back(present("Zoom"));
        m_gesture.setRemainingTime(std::chrono::milliseconds(600));
        m_redo.clear();
    });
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

void ViewState::undo()
{
    travel(m_undo, m_redo);
}

void ViewState::redo()
{
    travel(m_redo, m_undo);
}

void ViewState::forgetHistory()
{
    m_undo.clear();
    m_redo.clear();
    m_gesture = {};
    emit historyChanged();
}

void ViewState::take(const Step& next)
{
    m_gesture = {};
    if (next.range == range() && next.filter == m_filter && next.annotations == m_annotations)
        return;
    arriveAt(next, [&] {
        m_undo.push_back(present(next.text));
        m_redo.clear();
    });
}

void ViewState::travel(std::vector<Step>& from, std::vector<Step>& to)
{
    if (from.empty())
        return;
    m_gesture = {};
    const Step next = from.back();
    arriveAt(next, [&] {
        to.push_back(present(next.text));
        from.pop_back();
    });
}

void ViewState::arriveAt(const Step& next, const std::function<void()>& record)
{
    const Step last = present({});
    if (next.annotations != last.annotations)
        m_scene = Scene(m_scene.trace.annotated(*next.annotations), m_scene.theme, m_scene.font);
    record();
    m_annotations = next.annotations;
    m_filter = next.filter;
    m_scope.range = next.range;
    if (next.filter != last.filter)
        m_scope.filter = *m_filter;

    if (next.annotations != last.annotations) {
        emit sceneChanged();
        emit annotationsChanged();
    }
    if (next.filter != last.filter)
        emit filterChanged();
    if (next.range != last.range)
        emit rangeChanged();
    emit historyChanged();
}

std::shared_ptr<const Filter> ViewState::share(Filter filter) const
{
    const auto isPresent
        = [&](ProcessId rank) { return indexOf(rank) < definitions().processes.size() && !definitions()[rank].absent; };
    if (std::ranges::count_if(filter.ranks, isPresent)
        == std::ranges::count(definitions().processes, false, &Process::absent))
        filter.ranks.clear();
    return filter == *m_filter ? m_filter : std::make_shared<const Filter>(std::move(filter));
}

void ViewState::growTo(const Trace& preview)
{
    const bool whole = range() == definitions().wholeRange();
    m_scene = Scene(preview, m_scene.theme, m_scene.font);
    if (whole)
        m_scope.range = definitions().wholeRange();
    emit traceGrown();
    emit sceneChanged();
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

void ViewState::attempt(const std::function<void()>& action)
{
    try {
        action();
    } catch (const std::exception&) {
        emit failed(currentFailure());
    }
}

} // namespace warpline
