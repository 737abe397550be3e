// Dresses Qt's own widgets in the charts' theme. Widgets choose their look with the property "role".
#pragma once

#include "views/core/theme.h"

class QLabel;
class QPushButton;
class QWidget;

namespace warpline {

/// Gives the whole application the theme and font that the settings and the desktop ask for, and returns the theme.
Theme applyChosenTheme();

/// A label that never reads its text as markup.
QLabel* plainLabel(const QString& text, const char* role);

/// An empty one that wraps, never widens its parent, and can be selected and copied.
QLabel* messageLabel(const char* name, const char* role);

QPushButton* roleButton(const QString& text, const char* role);

/// For a widget that is already on show.
void changeRole(QWidget& widget, const char* role);

/// For commands and output, at the size of other text.
QFont fixedWidthFont();

} // namespace warpline
