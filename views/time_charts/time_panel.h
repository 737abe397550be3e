// The panel of a chart with a time axis. Its plot lines up with the timeline's, and answers the same gestures.
#pragma once

#include "views/core/query_panel.h"
#include "views/core/time_drag.h"
#include "views/core/time_input.h"
#include "views/time_charts/time_picture.h"

class QScrollBar;
class QToolButton;

namespace warpline {

class TimePanel : public QueryPanel {
    Q_OBJECT

public:
    TimePanel(ViewState& state, TimePictureMaker make);

    QRect plot() const;

    /// The one on show. Null until the first query is through.
    const TimePicturePointer& picture() const { return m_picture; }

    QSize sizeHint() const override;
    QSize minimumSizeHint() const override;

protected:
    /// The groups to explain under the plot.
    virtual std::vector<Group> legendGroups() const { return {}; }

    /// An action that runs quick queries, and reports it if they fail.
    QAction* addQueryAction(const QString& text, const std::function<void()>& run);

    /// Puts a button for `action` at the head of the gutter.
    void setCornerButton(const QString& text, QAction* action);

    /// Scrolls to the selected call, once the next picture is there.
    void revealSelectedRow();

    void refresh() override;
    void addActionsAt(QMenu& menu, QPoint position) override;

    bool event(QEvent* event) override;
    void paintEvent(QPaintEvent* event) override;
    void resizeEvent(QResizeEvent* event) override;
    void leaveEvent(QEvent* event) override;
    void mousePressEvent(QMouseEvent* event) override;
    void mouseMoveEvent(QMouseEvent* event) override;
    void mouseReleaseEvent(QMouseEvent* event) override;
    void mouseDoubleClickEvent(QMouseEvent* event) override;
    void wheelEvent(QWheelEvent* event) override;
    void keyPressEvent(QKeyEvent* event) override;

private:
    TimeAxis axis() const { return {state().range(), 0, static_cast<double>(plot().width())}; }
    QPointF inPlot(QPointF position) const { return position - plot().topLeft(); }
    void present(TimePicturePointer picture, QImage image);
    void scrollToSelectedRow();
    void paintImage(QPainter& painter) const;
    void withHitAt(Job& job, QPointF point, const std::function<void(const TimeHit&)>& use);
    TimeSnap snapAt(QPointF point) const;
    void trackPointer(std::optional<QPointF> point);
    void click(QPointF point);
    void selectInstance(const Instance& instance);

    TimePictureMaker m_make;
    int m_gutter;
    QScrollBar* m_scrollBar;
    QToolButton* m_corner = nullptr;
    std::vector<Group> m_legend;
    bool m_legendStale = true;
    bool m_revealing = false;
    double m_requestedScale = 0;
    TimePicturePointer m_picture;
    QImage m_image;

    std::optional<QPointF> m_pointer;
    int m_pressRow = 0;
    double m_wheelRows = 0; ///< What a touchpad has scrolled of the next row.
    Job m_inputJob{this};
    TimeDrag m_drag{*this, state(), m_inputJob};
    Job m_toolTipJob{this};
};

} // namespace warpline
