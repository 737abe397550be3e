// The importer of Chrome JSON.
#pragma once

#include "model/import/importer.h"

namespace warpline::chrome {

extern const Importer importer;

} // namespace warpline::chrome
