// What all charts with a time axis do alike: the wheel, the touchpad and scrolling keys, and the look of a span.
#pragma once

#include "views/core/time_axis.h"
#include "views/core/view_state.h"

class QKeyEvent;
class QPainter;
class QScrollBar;
class QWheelEvent;

namespace warpline {

/// Of the wheel's angles.
inline constexpr double wheelNotch = 120;

/// Where a pinch is, if the event is one, and the factor for ViewState::zoomBy().
std::optional<std::pair<QPointF, double>> pinchOf(const QEvent& event);

/// Each returns whether the event was for it. A turn that is not should scroll the rows.
bool zoomOrPanByWheel(ViewState& state, const QWheelEvent& event);
bool scrollByKey(QScrollBar& bar, const QKeyEvent& event);

/// A wash over a plot of that height, with the span's length.
void paintSpan(QPainter& painter, const Scene& scene, const TimeAxis& axis, int height, TimeRange span);

} // namespace warpline
