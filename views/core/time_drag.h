// A press on a plot with a time axis, and the drag that follows: a click, a zoom, a measurement or a pan.
#pragma once

#include "model/query/picks.h"
#include "views/core/time_axis.h"
#include "views/core/view_state.h"

#include <QPointF>

class QMouseEvent;
class QWidget;

namespace warpline {

/// Points are those of the plot, so they are negative on its labels.
class TimeDrag {
public:
    enum class Gesture : std::uint8_t { None, Click, Zoom, Measure, Pan };

    /// In pixels. A shorter drag is still a click.
    static constexpr double leastDistance = 4;

    /// `job` snaps the ends of a measurement. A press cancels it.
    TimeDrag(QWidget& panel, ViewState& state, Job& job);

    /// `snap` has the time at `point`, and the edges near it.
    void press(const QMouseEvent& event, QPointF point, TimeSnap snap);

    /// Scrolling the rows during a pan is left to the panel.
    void move(QPointF point, const TimeAxis& axis, const std::function<TimeSnap()>& snap);

    /// Returns whether it was a click.
    bool release(QPointF point);

    /// Nothing more comes of this press.
    void callOff();

    Gesture gesture() const { return m_gesture; }
    QPointF pressPoint() const { return m_pressPoint; }

    /// Being zoomed to, or measured. A measurement stays until the next click.
    std::optional<TimeRange> span() const { return m_span; }
    void clearMeasurement();

private:
    void showSpan(TimeRange span);

    QWidget& m_panel;
    ViewState& m_state;
    Job& m_job;
    Gesture m_gesture = Gesture::None;
    QPointF m_pressPoint;
    TimeRange m_pressRange;
    TimeSnap m_press;
    std::optional<TimeRange> m_span;
};

} // namespace warpline
