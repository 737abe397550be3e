// What counters say about functions and kernels. Both queries replay the calls in the scope.
#pragma once

#include "model/query/counter_series.h"
#include "model/query/kernel_classes.h"

#include <map>

namespace warpline {

struct CounterColumn {
    std::string name;
    std::string unit;
    bool whole = false; ///< Its values are counts.
    std::vector<CounterSource> sources{}; ///< By location, with at most one for each.
};

/// The running totals of single threads, such as PAPI's.
std::vector<CounterColumn> functionCounterColumns(const Trace& trace);

struct CounterShare {
    double exclusive = 0;
    double inclusive = 0; ///< Recursion counts once.
};

/// For each function, what each column rose by during its calls; nothing where that was never read. Between two
/// readings a counter rises evenly, and not at all if it was reset.
std::map<FunctionId, std::vector<std::optional<CounterShare>>>
queryFunctionCounters(const Trace& trace, const Scope& scope, const std::vector<CounterColumn>& columns,
                      const std::stop_token& stop = {});

/// Those of model/trace/kernel_counters.h, without their suffix.
std::vector<CounterColumn> kernelCounterColumns(const Trace& trace);

/// For each class, each column's sum or mean. A sum is known only if every kernel was measured.
std::map<KernelClass, std::vector<std::optional<double>>> queryKernelCounters(const Trace& trace, const Scope& scope,
                                                                              KernelSplit split,
                                                                              const std::vector<CounterColumn>& columns,
                                                                              const std::stop_token& stop = {});

} // namespace warpline
