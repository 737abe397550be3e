// The Open Trace Format of VampirTrace, which came before OTF2.
#pragma once

#include "model/import/importer.h"

namespace warpline::otf {

extern const Importer importer;

} // namespace warpline::otf
