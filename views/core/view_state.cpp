#include "views/core/view_state.h"

#include "views/core/time_axis.h"

#include <utility>

namespace warpline {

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
    if (std::cmp_equal(std::ranges::count_if(filter.ranks, isPresent), definitions().presentProcesses()))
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

void ViewState::attempt(const std::function<void()>& action)
{
    try {
        action();
    } catch (const std::exception&) {
        emit failed(currentFailure());
    }
}

} // namespace warpline
