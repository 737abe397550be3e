#include "model/query/counters.h"

#include "model/index/index.h"
#include "model/query/forwarding.h"

#include <cmath>

namespace warpline {

double counterValue(const Counter& counter, std::uint64_t bits)
{
    if (counter.type == ValueType::Real)
        return std::bit_cast<double>(bits) * counter.scale;
    if (counter.type == ValueType::Signed)
        return static_cast<double>(static_cast<std::int64_t>(bits)) * counter.scale;
    return static_cast<double>(bits) * counter.scale;
}

/// Whole numbers are subtracted first: a double cannot tell large ones apart.
double counterChange(const Counter& counter, std::uint64_t from, std::uint64_t to)
{
    if (counter.type == ValueType::Real)
        return counterValue(counter, to) - counterValue(counter, from);
    const bool rises = counter.type == ValueType::Signed
        ? static_cast<std::int64_t>(to) >= static_cast<std::int64_t>(from)
        : to >= from;
    return counter.scale * (rises ? static_cast<double>(to - from) : -static_cast<double>(from - to));
}

std::vector<CounterStatistics> queryCounters(const Trace& trace, const Scope& scope, const std::stop_token& stop)
{
    if (trace.isRemote())
        return askServer(queryCounters, trace, scope, stop);
    const Index& index = trace.index();
    const auto matches = nameMatcher(scope.filter);
    std::vector<CounterStatistics> rows;
    for (const LocationId location : matchingLocations(trace.definitions(), scope.filter)) {
        for (const SeriesLayout& series : index.sections().values<SeriesLayout>(index[location].series)) {
            throwIfStopped(stop);
            const Counter& counter = trace.definitions().counters[series.counter];
            const auto samples = index.read(series.samples);
            const auto [first, last] = rowsIn(samples.column(&SampleRow::time), scope.range);
            if (first == last || !matches(counter.name))
                continue;
            CounterStatistics row{static_cast<CounterId>(series.counter), location, 0, HUGE_VAL, 0, -HUGE_VAL};
            long double sum = 0;
            samples.scan(first, last, [&](std::uint64_t /*number*/, const SampleRow& sample) {
                const double value = counterValue(counter, sample.value);
                if (!std::isfinite(value))
                    return;
                ++row.samples;
                sum += value;
                row.min = std::min(row.min, value);
                row.max = std::max(row.max, value);
            });
            if (row.samples > 0)
                rows.emplace_back(row).mean = static_cast<double>(sum / row.samples);
        }
    }
    std::ranges::stable_sort(rows, {}, &CounterStatistics::counter);
    return rows;
}

} // namespace warpline
