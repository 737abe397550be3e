// One run's timeline on the axis that both runs share. A timeline shows nothing beyond its trace, so the strip gives it
// only the pixels that the run covers; both runs then have one scale, and the shorter one visibly ends first.
#pragma once

#include "app/gui/compare/coupled_zoom.h"
#include "views/core/time_axis.h"

#include <QFrame>

namespace warpline {

class TimelinePanel;

class RunStrip : public QWidget {
public:
    /// `gutter` is the wider of the two timelines' name columns.
    RunStrip(ViewState& state, CoupledZoom& zoom, std::size_t side, int gutter);

    TimelinePanel& timeline() const { return *m_timeline; }

    /// From the zoom's times to this widget's pixels.
    TimeAxis axis() const;

protected:
    bool eventFilter(QObject* watched, QEvent* event) override;
    void resizeEvent(QResizeEvent* event) override;
    void paintEvent(QPaintEvent* event) override;

private:
    void placeTimeline();
    bool takeWheel(const QWheelEvent& event);
    bool takeMiddleDrag(const QMouseEvent& event);

    ViewState& m_state;
    CoupledZoom& m_zoom;
    std::size_t m_side;
    int m_gutter;
    std::vector<Group> m_legend;
    TimelinePanel* m_timeline;
    QFrame* m_anchorLine;
    QPointF m_pressPoint; ///< On the screen, since the timeline moves under the pointer.
    TimeRange m_pressRange;
    int m_pressScroll = 0;
};

} // namespace warpline
