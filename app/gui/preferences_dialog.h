// The settings that a user chooses. Each takes effect at once.
#pragma once

#include <functional>

class QWidget;

namespace warpline {

/// `restyle` is called after a change of theme, colours or font size.
void showPreferences(QWidget* window, const std::function<void()>& restyle);

} // namespace warpline
