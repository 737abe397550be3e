// Tells whether a chart takes an option, for `render --option` and for a view that was made for another trace.
#pragma once

#include "model/view/saved_view.h"
#include "views/charts/chart.h"

namespace warpline {

/// Sets "KEY=VALUE". Throws Error, listing what is valid, if the chart has no such key or the key no such choice.
void setCheckedOption(ChartOptions& options, const std::string& setting, const Chart& chart, const Trace& trace);

/// A phrase for each choice of the panel that this trace does not offer, and for which the default will hold.
std::vector<std::string> optionMisfits(const SavedPanel& panel, const Trace& trace);

} // namespace warpline
