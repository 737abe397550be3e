// What the options of `counters` and `radar` choose. A name that this trace lacks gives way to the default.
#pragma once

#include "model/query/quantity_series.h"
#include "views/core/chart_options.h"

#include <iosfwd>

namespace warpline {

OptionSpec counterModeOption();

/// The recorded counters, then the share of time in each group.
std::vector<Quantity> offeredQuantities(const Trace& trace, const ChartOptions& options);

/// The expression, then those of the option `counters`; by default, the first few. Throws ExpressionError.
std::vector<Quantity> plottedQuantities(const Trace& trace, const ChartOptions& options);

/// The expression, else the option `counter`, else the first counter, else the time in MPI. Throws ExpressionError.
std::optional<Quantity> mappedQuantity(const Trace& trace, const ChartOptions& options);

/// "PAPI_TOT_CYC per second".
QString quantityTitle(const Quantity& quantity);

/// "Mean 3 kB", and the extremes where they differ from it.
QStringList pixelLines(const CounterPixel& pixel, const Quantity& quantity);

struct QuantityTable {
    Quantity quantity;
    std::vector<LocationId> locations;
    std::optional<Combination> combination; ///< Without one, each location has its own rows.
};

/// As CSV, in this many slices. Those without a value are left out.
void writeQuantityTables(std::ostream& out, const Trace& trace, const Scope& scope, int slices,
                         const std::vector<QuantityTable>& tables, const std::stop_token& stop);

} // namespace warpline
