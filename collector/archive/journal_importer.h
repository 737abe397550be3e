// Opens a recording that holds only journals, as a killed job leaves it. Pass it to addImporter().
#pragma once

#include "model/import/importer.h"

namespace warpline::archive {

extern const Importer journalImporter;

} // namespace warpline::archive
