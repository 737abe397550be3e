// Reads events through libotf2: for archives that our decoder does not cover, and as its oracle.
#pragma once

#include "model/import/otf2/archive.h"
#include "model/import/otf2/events.h"

#include <functional>

namespace warpline::otf2 {

enum class LibraryEnd : std::uint8_t { Whole, Missing, Damaged };

/// Stops early if `visit` returns false, and passes on what it throws.
LibraryEnd readLibraryEvents(const Archive& archive, OTF2_LocationRef location,
                             const std::function<bool(const Event&)>& visit);

} // namespace warpline::otf2
