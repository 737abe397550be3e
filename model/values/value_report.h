// Writes a comparison of values: in words and tables, as one JSON object, or as CSV with a row for each name.
#pragma once

#include "model/export/table_writer.h"
#include "model/values/comparison.h"

namespace warpline::values {

/// What a trace knows of the first divergence. Either may be empty.
struct DivergenceContext {
    std::string place;
    std::string forerunner;
};

void writeValueComparison(std::ostream& out, TableFormat format, const ValueComparison& comparison,
                          const DivergenceContext& context);

} // namespace warpline::values
