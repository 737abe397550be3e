// Counter samples in the scope. The filter's `match` is looked for in the counter's name.
#pragma once

#include "model/query/scope.h"
#include "model/query/trace.h"

namespace warpline {

/// A stored sample in the counter's unit.
double counterValue(const Counter& counter, std::uint64_t bits);
double counterChange(const Counter& counter, std::uint64_t from, std::uint64_t to);

/// Values are scaled to the counter's unit.
struct CounterStatistics {
    CounterId counter = CounterId::None;
    LocationId location = LocationId::None;
    std::uint64_t samples = 0;
    double min = 0;
    double mean = 0;
    double max = 0;
};

/// By counter, then location.
std::vector<CounterStatistics> queryCounters(const Trace& trace, const Scope& scope, const std::stop_token& stop = {});

} // namespace warpline
