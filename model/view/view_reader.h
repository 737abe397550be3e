// The checks of view_reader.cpp, for the writer.
#pragma once

#include "model/view/json_place.h"
#include "model/view/saved_view.h"

namespace warpline {

/// Throws Error with the place.
SavedView viewIn(const JsonPlace& root);

} // namespace warpline
