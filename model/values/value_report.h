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

/// For a comparison with no divergence and no damage: "No divergence in 12 checks: all values are equal."
std::string agreementSentence(const ValueComparison& comparison);

void writeValueComparison(std::ostream& out, TableFormat format, const ValueComparison& comparison,
                          const DivergenceContext& context);

} // namespace warpline::values
