// The readable form of a table: aligned columns, figures with units, long names shortened.
#pragma once

#include "model/report/report.h"

#include <iosfwd>

namespace warpline {

/// A column's name says how its figures read: `_ns` as time, `bytes` as a size. `raw_name` is left out.
/// The first thousand rows settle the widths; the others are written as they come.
void writeTextTable(std::ostream& out, const std::vector<std::string_view>& columns,
                    const std::function<void(const RowSink&)>& produce);

} // namespace warpline
