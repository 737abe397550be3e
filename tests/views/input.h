// Acts on widgets as a user does, and reads what the user would see.
#pragma once

#include "views/timeline/timeline_panel.h"

class QLabel;
class QTableView;

namespace warpline::test {

void drag(QWidget* widget, QPoint from, QPoint to, Qt::MouseButton button = Qt::LeftButton,
          Qt::KeyboardModifiers modifiers = {});
void turnWheel(QWidget* widget, QPoint at, QPoint angle, Qt::KeyboardModifiers modifiers = {});

/// As plain text. Empty if no tooltip shows.
QString toolTipAt(QWidget* widget, QPoint at);

/// Waits until the panel shows the frame that it has asked for.
[[nodiscard]] bool settle(const TimelinePanel& panel);

/// The middle of a location's row at `time`, in the panel's coordinates.
QPoint pointAt(const TimelinePanel& panel, LocationId location, Nanoseconds time);

/// The short name of the selected call. Empty if there is none.
QString selectedName(const ViewState& state);

/// The visible label that starts with `text`, or null.
QLabel* labelStarting(const QWidget& parent, const QString& text);

QStringList columnTexts(const QTableView& view, int column);

/// Whether two times fall within two pixels of a plot that shows the whole sample.
bool isNear(Nanoseconds time, Nanoseconds expected);

} // namespace warpline::test
