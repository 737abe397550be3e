// Converts the journals in a process of its own. libotf2 crashes once a write has failed, as on a full disk, and that
// must not become the command's exit status.
#pragma once

#include "collector/archive/conversion.h"

#include <functional>

namespace warpline::launch {

/// Writes the archive beside `journals`. Asks `isCancelled` about every 100 ms. Throws Error, and then leaves nothing.
archive::RecordingSummary convertApart(const std::filesystem::path& journals, const std::function<bool()>& isCancelled);

} // namespace warpline::launch
