// The part of `warpline render` that needs Qt.
#pragma once

#include "app/options/options.h"

namespace warpline {

/// Needs a QGuiApplication. Throws Error.
void renderChart(const RenderRequest& request);

/// The same for the page of `warpline analyze`, which takes only the trace, the scope and the output.
void renderFindingsPage(const RenderRequest& request);

/// All of `warpline-gui --render`: needs no display, and returns the exit status.
int runRenderCommand(const std::vector<std::string>& arguments, void (*render)(const RenderRequest&) = renderChart);

} // namespace warpline
