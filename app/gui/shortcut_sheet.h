// The sheet of keys and mouse gestures. The keys are read from the window's own actions, so they cannot go stale.
#pragma once

namespace warpline {

class MainWindow;

/// It stays open beside the window. Asking again renews it.
void showShortcutSheet(MainWindow& window);

} // namespace warpline
