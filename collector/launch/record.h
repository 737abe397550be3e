// `warpline record`, from the parsed options to the exit status.
#pragma once

#include "collector/launch/settings.h"

namespace warpline::launch {

/// Returns the command's exit status, or dies of its signal. Throws Error only before the command has started.
/// It forks, so call it before any thread is started.
int record(const Settings& settings);

} // namespace warpline::launch
