// The counters of single kernels, which call_counters.h declares.
#include "model/trace/kernel_counters.h"

#include "model/query/call_counters.h"
#include "model/query/counter_samples.h"
#include "model/query/counters.h"
#include "model/query/forwarding.h"

#include <algorithm>
#include <cmath>

namespace warpline {
namespace {

/// NaN if the kernel was not measured.
double valueOfKernel(const Trace& trace, const Operation& kernel, const CounterColumn& column)
{
    const auto source = std::ranges::lower_bound(column.sources, kernel.location, {}, &CounterSource::location);
    if (source == column.sources.end() || source->location != kernel.location)
        return NAN;
    const TableReader<SampleRow> samples = samplesOfSource(trace.index(), *source);
    const Nanoseconds end = kernel.start + kernel.duration;
    const auto rows = rowsIn(samples.column(&SampleRow::time), {end, end + Nanoseconds{1}});
    for (std::uint64_t row = std::max<std::uint64_t>(rows.first, 1); row < rows.second; ++row) {
        const double value = counterValue(trace.definitions()[source->counter], samples[row].value);
        if (std::isfinite(value) && Nanoseconds(samples[row - 1].time) == kernel.start)
            return value;
    }
    return NAN;
}

} // namespace

std::vector<CounterColumn> kernelCounterColumns(const Trace& trace)
{
    if (trace.isRemote())
        return askServer(kernelCounterColumns, trace);
    std::vector<CounterColumn> columns;
    for (const NamedCounter& named : queryNamedCounters(trace)) {
        if (!named.name.ends_with(kernelCounterSuffix))
            continue;
        const std::string name = named.name.substr(0, named.name.rfind(kernelCounterSuffix));
        columns.push_back({name, named.unit, name.ends_with(".sum"), named.sources});
    }
    return columns;
}

std::map<KernelClass, std::vector<std::optional<double>>> queryKernelCounters(const Trace& trace, const Scope& scope,
                                                                              KernelSplit split,
                                                                              const std::vector<CounterColumn>& columns,
                                                                              const std::stop_token& stop)
{
    if (trace.isRemote())
        return askServer(queryKernelCounters, trace, scope, split, columns, stop);
    if (columns.empty())
        return {};
    struct Sum {
        double total = 0;
        double weight = 0;
    };
    std::map<KernelClass, std::vector<Sum>> sums;
    for (const Operation& kernel : queryLaunches(trace, scope, stop)) {
        throwIfStopped(stop);
        std::vector<Sum>& row = sums.try_emplace(kernelClassOf(trace, kernel, split), columns.size()).first->second;
        for (std::size_t i = 0; i < columns.size(); ++i) {
            const double value = valueOfKernel(trace, kernel, columns[i]);
            const double time = std::max(static_cast<double>(kernel.duration.count()), 1.0);
            if (columns[i].whole)
                row[i] = {row[i].total + value, 1};
            else if (!std::isnan(value))
                row[i] = {row[i].total + value * time, row[i].weight + time};
        }
    }
    std::map<KernelClass, std::vector<std::optional<double>>> all;
    for (const auto& [key, row] : sums) {
        for (const Sum& sum : row)
            all[key].push_back(sum.weight > 0 && !std::isnan(sum.total) ? std::optional(sum.total / sum.weight)
                                                                        : std::nullopt);
    }
    return all;
}

} // namespace warpline
