// The master timeline. A background job queries and paints the plot into an image; the panel lays that image,
// stretched if the range has moved on, under a cheap layer of ruler, names and selection.
#pragma once

#include "views/core/panel.h"
#include "views/timeline/frame.h"

#include <QImage>

class QScrollBar;

namespace warpline {

struct TimelineOptions {
    Folds folds;
    bool messages = true;
    bool launches = true;
};

Figure timelineFigure(const Scene& scene, const Scope& scope, const TimelineOptions& options,
                      const std::stop_token& stop);

class TimelinePanel : public Panel {
    Q_OBJECT

public:
    explicit TimelinePanel(ViewState& state);

    /// The plot's place in the panel, and what it shows or is about to show.
    QRect plot() const;
    TimelineView view() const;

    const TimelineFrame& frame() const { return m_frame; }
    std::optional<TimeRange> measurement() const { return m_measurement; }

    FigureMaker figureMaker() const override;
    QSize minimumSizeHint() const override;

protected:
    bool event(QEvent* event) override;
    void paintEvent(QPaintEvent* event) override;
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
    enum class Gesture : std::uint8_t { None, Click, Zoom, Measure, Pan };

    void addOptions();
    void layOutRows();
    void fitScrollBar();
    void requestFrame();
    void reveal(LaneId lane);
    double rowHeight() const;
    void paintPlot(QPainter& painter, const TimelineView& now) const;
    void paintSelection(QPainter& painter, const TimelineView& now) const;
    void paintPointer(QPainter& painter, const TimelineView& now) const;
    void paintSpan(QPainter& painter, const TimelineView& now, TimeRange span) const;

    QPointF inPlot(QPointF position) const { return position - plot().topLeft(); }
    void click(QPointF point);
    void trackPointer();
    QString toolTipAt(QPointF point) const;

    TimelineOptions m_timelineOptions;
    bool m_fitRows = false;
    std::shared_ptr<const RowLayout> m_layout;
    std::vector<Group> m_legend;
    int m_gutter;
    QScrollBar* m_scrollBar;

    TimelineView m_requested;
    TimelineFrame m_frame;
    QImage m_image;

    Gesture m_gesture = Gesture::None;
    QPointF m_pressPoint;
    TimeRange m_pressRange;
    int m_pressScroll = 0;
    Nanoseconds m_pressTime{};
    std::optional<QPointF> m_pointer;
    std::optional<TimeRange> m_zoomSpan;
    std::optional<TimeRange> m_measurement;

    Job m_job{this, std::chrono::milliseconds(60)};
};

} // namespace warpline
