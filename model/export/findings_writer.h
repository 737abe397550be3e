// Writes a diagnosis as prose for a terminal, or as the rows of CSV or JSON.
#pragma once

#include "model/analysis/findings.h"
#include "model/export/table_writer.h"

namespace warpline {

void writeFindings(std::ostream& out, TableFormat format, const Definitions& definitions, const Diagnosis& diagnosis);

} // namespace warpline
