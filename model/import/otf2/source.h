// The importer of OTF2 archives, as Score-P, EZTrace, lo2s and others write them.
#pragma once

#include "model/import/importer.h"

namespace warpline::otf2 {

extern const Importer importer;

} // namespace warpline::otf2
