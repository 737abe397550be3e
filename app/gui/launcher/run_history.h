// The launcher's earlier runs, in ~/.config/warpline/runs.ini.
//
// This is a stored format. Its group names the version. Keys may be added, and one that is missing has its default;
// none may change meaning. A later version gets a group of its own and must still read this one.
#pragma once

#include "app/gui/launcher/run_request.h"

namespace warpline {

/// The latest first.
QList<RunRequest> earlierRuns();

void rememberRun(const RunRequest& request);
void forgetRuns();

} // namespace warpline
