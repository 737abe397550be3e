// Setting the filter, and keeping it in sight.
#pragma once

#include "views/core/view_state.h"

class QWidget;

namespace warpline {

/// Asks for ranks and a function pattern, and stays open until both can be read.
void showFilterDialog(ViewState& state, QWidget* parent);

/// A button for each part of the filter that is in force. A click removes that part.
QWidget* createFilterChips(ViewState& state);

} // namespace warpline
