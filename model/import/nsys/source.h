// The importer of Nsight Systems' SQLite exports and reports.
#pragma once

#include "model/import/importer.h"

namespace warpline::nsys {

extern const Importer importer;

} // namespace warpline::nsys
