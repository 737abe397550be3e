// The master timeline. A background job queries and paints the plot into an image; the panel lays that image,
// stretched if the range has moved on, under a cheap layer of ruler, names and selection.
#pragma once

#include "model/analysis/awaited.h"
#include "model/query/launched_work.h"
#include "model/query/participants.h"
#include "views/core/panel.h"
#include "views/core/time_drag.h"
#include "views/timeline/picking.h"

#include <QImage>

class QScrollBar;
class QToolButton;

namespace warpline {

class TimelinePanel : public Panel {
    Q_OBJECT

public:
    explicit TimelinePanel(ViewState& state);

    /// The plot's place in the panel, and what it shows or is about to show.
    QRect plot() const;
    TimelineView view() const;

    const TimelineFrame& frame() const { return m_frame; }
    std::optional<TimeRange> measurement() const
    {
        return m_drag.gesture() == TimeDrag::Gesture::Zoom ? std::nullopt : m_drag.span();
    }

    /// Those that the selected call starts or ends.
    const std::vector<CollectiveInstance>& collectives() const { return m_instances; }

    /// What was launched anywhere inside the selected call.
    const LaunchedWork& launchedWork() const { return m_work; }

    /// What the selected call waited for.
    const std::optional<Awaited>& awaited() const { return m_awaited; }

    /// Whether the rows or the selection's marks are about to change.
    bool isBusy() const
    {
        return m_factsJob.isBusy() || m_sortPause.isActive() || m_instancesJob.isBusy() || m_analysesJob.isBusy()
            || m_awaitedJob.isBusy();
    }

    QSize minimumSizeHint() const override;

protected:
    bool event(QEvent* event) override;
    void paintEvent(QPaintEvent* event) override;
    void showEvent(QShowEvent* event) override;
    void resizeEvent(QResizeEvent* event) override;
    void mousePressEvent(QMouseEvent* event) override;
    void mouseMoveEvent(QMouseEvent* event) override;
    void mouseReleaseEvent(QMouseEvent* event) override;
    void mouseDoubleClickEvent(QMouseEvent* event) override;
    void wheelEvent(QWheelEvent* event) override;
    void keyPressEvent(QKeyEvent* event) override;
    void leaveEvent(QEvent* event) override;
    void addActionsAt(QMenu& menu, QPoint position) override;

private:
    /// Where a dragged row would go: before the sibling at `place`.
    struct Drop {
        std::size_t place;
        double y;
    };

    void applyOptions();
    void editRows(const std::function<void(RowOptions&)>& edit);
    void requestFacts();
    void requestAnalyses();
    void requestAwaited();
    void layOutRows();
    void fitScrollBar();
    void requestFrame();
    bool anyTimelineShows(LaneId lane) const;
    void reveal(LaneId lane);
    Drop dropAt(const TimelineView& now, double y) const;
    void dropRow(double y);
    void followSelection();
    void updateNote();
    void showProgress();

    void addOwnActions();
    void addCallActions(QMenu& menu, const Call& call);
    void addRowActions(QMenu& menu, const std::shared_ptr<const RowLayout>& layout, const Row& row);
    void fillCounterMenu(QMenu& menu);
    void fillHiddenMenu(QMenu& menu);

    void paintPlot(QPainter& painter, const TimelineView& now) const;
    void paintDrop(QPainter& painter, const TimelineView& now) const;
    void paintPointer(QPainter& painter, const TimelineView& now) const;

    QPointF inPlot(QPointF position) const { return position - plot().topLeft(); }
    void click(QPointF point, bool zoom);
    void trackPointer();
    void showToolTip(QPoint position);
    QString toolTipOutsidePlot(QPointF point) const;
    QStringList describePick(const Pick& pick) const;

    RowOptions m_rowOptions;
    TimelineLayers m_layers;
    RowFacts m_facts;
    bool m_factsAreStale = true;
    std::shared_ptr<const RowLayout> m_layout;
    std::vector<Group> m_legend;
    int m_gutter;
    QScrollBar* m_scrollBar;
    QToolButton* m_hiddenButton;
    std::optional<CallId> m_selected;
    std::vector<CollectiveInstance> m_instances;
    LaunchedWork m_work;
    std::optional<Awaited> m_awaited;
    TimelineAnalyses m_analyses;
    std::pair<bool, bool> m_analysesUnderWay; ///< The waits and the path.

    TimelineView m_requested;
    TimelineFrame m_frame;
    QImage m_image;

    int m_pressScroll = 0;
    const Row* m_draggedRow = nullptr; ///< While one is being moved. A new layout ends that.
    std::optional<QPointF> m_pointer;

    QTimer m_sortPause;
    QTimer m_progressTicks;
    Job m_job{this, state().queryGrace()};
    Job m_inputJob{this};
    TimeDrag m_drag{*this, state(), m_inputJob};
    Job m_toolTipJob{this};
    Job m_factsJob{this, {}, JobPriority::Low};
    Job m_instancesJob{this, {}, JobPriority::Low};
    Job m_analysesJob{this, {}, JobPriority::Low};
    Job m_awaitedJob{this, {}, JobPriority::Low};
};

} // namespace warpline
