// Gives the regions of a recording their OTF2 definitions, as Score-P would define them.
#pragma once

#include "collector/archive/code_names.h"
#include "collector/archive/recording.h"

namespace warpline::archive {

/// Sets each region's `reference`. Functions get their source line if their file is still there and says it.
void defineRegions(Recording& recording, CodeNames& code, Otf2Writer& writer);

} // namespace warpline::archive
