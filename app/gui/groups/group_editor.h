// The editor of groups and colours.
#pragma once

class QWidget;

namespace warpline {

class ViewState;

/// Opens it beside the charts, or raises it. Each change shows at once and can be undone.
void showGroupEditor(ViewState& state, QWidget* parent);

} // namespace warpline
