// Keeps the filter in sight.
#pragma once

class QWidget;

namespace warpline {

class ViewState;

/// A button for each part of the filter that is in force. A click removes that part. It takes what width there is.
QWidget* createFilterChips(ViewState& state);

} // namespace warpline
