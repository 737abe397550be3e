// The dialog in which all parts of the filter are set.
#pragma once

class QWidget;

namespace warpline {

class ViewState;

/// Stays open, and changes nothing, until all its fields can be read.
void showFilterDialog(ViewState& state, QWidget* parent);

} // namespace warpline
