// One range, one selection and one filter for an open trace. Every panel follows them.
#pragma once

#include "model/query/details.h"
#include "model/query/instances.h"
#include "model/view/annotations.h"
#include "views/core/job.h"
#include "views/core/theme.h"

#include <QDeadlineTimer>

namespace warpline {

/// A call, a message or nothing.
struct Selection {
    std::optional<Call> call;
    std::optional<CallDetails> details; ///< Follows `call` a moment later.
    std::optional<Message> message;

    std::optional<TimeRange> range() const;
};

class ViewState : public QObject {
    Q_OBJECT

public:
    explicit ViewState(Scene scene);

    const Scene& scene() const { return m_scene; }
    const Trace& trace() const { return m_scene.trace; }
    const Definitions& definitions() const { return m_scene.definitions(); }
    const Scope& scope() const { return m_scope; }
    TimeRange range() const { return m_scope.range; }
    const Filter& filter() const { return m_scope.filter; }
    const Selection& selection() const { return m_selection; }

    void setTheme(Theme theme);

    /// This, each zoom and each change of the annotations is a step of one history.
    void setFilter(const Filter& filter);

    /// Gives the scene another trace, so a reference to its definitions lasts only until then. Throws Error, and then
    /// changes nothing.
    void setAnnotations(const Annotations& annotations);
    const Annotations& annotations() const { return *m_annotations; }

    /// Changes range, filter and annotations in one step, which undoText() calls `step`. Throws Error, and then changes
    /// nothing.
    void restore(const Scope& scope, const Annotations& annotations, const QString& step = "Saved View");

    /// Lists the calls or messages behind a figure, for the user to step through.
    void showInstances(const QString& title, const InstanceFinder& find) { emit instancesRequested(title, find); }

    /// One step that can be undone.
    void zoomTo(TimeRange range);

    /// Part of a gesture: calls in quick succession are undone together.
    void glideTo(TimeRange range);

    /// Zooms around the pointer, or around the middle if the pointer is elsewhere. A factor below 1 zooms in.
    void zoomBy(double factor);
    void panBy(double shareOfRange);
    void setPointerTime(std::optional<Nanoseconds> time) { m_pointerTime = time; }
    std::optional<Nanoseconds> pointerTime() const { return m_pointerTime; }

    bool canUndo() const { return !m_undo.empty(); }
    bool canRedo() const { return !m_redo.empty(); }
    void undo();
    void redo();

    /// "Zoom", "Filter", "Markers" and so on. Empty if there is no such step.
    QString undoText() const { return canUndo() ? m_undo.back().text : QString(); }
    QString redoText() const { return canRedo() ? m_redo.back().text : QString(); }
    void forgetHistory();

    /// For a remote trace these two take a moment, for which revealSelection() and zoomToSelection() wait.
    void select(CallId id);
    void select(MessageId id);
    void selectCall(const Call& call);
    void selectMessage(const Message& message);
    void clearSelection();

    /// Selects the call that is entered next, or the one before, in the selected call's row.
    void selectNeighbour(bool next);

    /// Brings the selection into sight. It pans and widens the filter where it must, but keeps the zoom.
    void revealSelection();
    void zoomToSelection();

    /// Reports a failure instead of throwing it through Qt.
    void attempt(const std::function<void()>& action);

    /// Answers an input with quick queries: calls done(work(trace)). That happens at once for a local trace. For a
    /// remote one it happens through `job`, so `work` must own all that it uses.
    template <class Work, class Done>
    void lookUp(Job& job, Work work, Done done)
    {
        if (!trace().isRemote())
            return attempt([&] { done(work(trace())); });
        connect(&job, &Job::failed, this, &ViewState::failed, Qt::UniqueConnection);
        job.start([source = trace(), work](const std::stop_token&) { return work(source); },
                  [this, done](auto result) { attempt([&] { done(std::move(result)); }); });
    }

    /// How long a chart's query may go on after the next is due. See Job.
    std::chrono::milliseconds queryGrace() const { return std::chrono::milliseconds(trace().isRemote() ? 400 : 60); }

    /// Takes the next preview of a trace that is loading. A view of the whole run stays one.
    void growTo(const Trace& preview);

signals:
    void rangeChanged();
    void filterChanged();
    void selectionChanged();
    void sceneChanged(); ///< The theme or the annotations.
    void annotationsChanged();
    void traceGrown();
    void historyChanged();
    void instancesRequested(const QString& title, const warpline::InstanceFinder& find);

    /// "instances", "source" or another panel that there is only one of.
    void panelRequested(const QString& name);
    void revealRequested(warpline::LaneId lane);
    void failed(const warpline::Failure& failure);

private:
    /// Steps share what they leave as it is: a filter may name thousands of functions.
    struct Step {
        QString text;
        TimeRange range;
        std::shared_ptr<const Filter> filter;
        std::shared_ptr<const Annotations> annotations;
    };

    Step present(const QString& text) const { return {text, m_scope.range, m_filter, m_annotations}; }
    void take(const Step& next);
    void travel(std::vector<Step>& from, std::vector<Step>& to);

    /// `record` updates the history, once nothing can fail and before any signal.
    void arriveAt(const Step& next, const std::function<void()>& record);
    std::shared_ptr<const Filter> share(Filter filter) const;
    void reveal(TimeRange range);

    template <class Id, class Found>
    void selectOnceFound(Id id, Found (*query)(const Trace&, Id), void (ViewState::*found)(const Found&));
    void replaceSelection(Selection selection);

    Scene m_scene;
    Scope m_scope;
    std::shared_ptr<const Filter> m_filter = std::make_shared<const Filter>(); ///< Equals that of the scope.
    std::shared_ptr<const Annotations> m_annotations = std::make_shared<const Annotations>();
    Selection m_selection;
    std::vector<Step> m_undo;
    std::vector<Step> m_redo;
    QDeadlineTimer m_gesture;
    std::optional<Nanoseconds> m_pointerTime;
    std::vector<void (ViewState::*)()> m_onceSelected; ///< What waits for m_selectJob.
    Job m_selectJob{this};
    Job m_revealJob{this};
    Job m_detailsJob{this};
};

} // namespace warpline
