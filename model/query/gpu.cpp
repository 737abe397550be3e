#include "model/query/gpu.h"

#include "model/query/kept_calls.h"
#include "model/query/operation_reader.h"
#include "model/query/query_progress.h"

#include <tbb/parallel_for.h>

#include <cmath>
#include <map>

namespace warpline {
namespace {

/// Calls visit(reader, index, row) for each operation of one kind in the scope.
template <class Visit>
void visitOperations(const Trace& trace, const Scope& scope, OperationKind kind, const std::stop_token& stop,
                     Visit&& visit)
{
    const CallFilter filter(trace.definitions(), scope.filter);
    const std::vector<LocationId> locations = matchingLocations(trace.definitions(), scope.filter);
    const QueryProgress progress(stop, locations.size());
    for (const LocationId location : locations) {
        progress.advance();
        const OperationReader reader(trace.index(), location);
        const auto [first, last] = reader.startingIn(scope.range);
        reader.rows.scan(first, last, [&](std::uint64_t index, const OperationRow& row) {
            if (index % pageSize == 0)
                throwIfStopped(stop);
            if (row.kind == indexOf(kind) && keepsOperation(filter, row))
                visit(reader, index, row);
        });
    }
}

void summariseDurations(std::vector<std::uint64_t>& durations, KernelStatistics& kernel)
{
    const auto count = static_cast<double>(durations.size());
    const std::uint64_t min = std::ranges::min(durations);
    kernel.calls = durations.size();
    kernel.min = Nanoseconds(min);
    kernel.meanNs = static_cast<double>(kernel.total.count()) / count;
    double squares = 0;
    for (const std::uint64_t duration : durations) {
        squares += std::pow(static_cast<double>(duration) - kernel.meanNs, 2);
    }
    kernel.stddevNs = count > 1 ? std::sqrt(squares / (count - 1)) : 0;
    const auto middle = durations.begin() + std::ssize(durations) / 2;
    std::ranges::nth_element(durations, middle);
    const std::uint64_t below = durations.size() % 2 == 0 ? *std::max_element(durations.begin(), middle) : *middle;
    kernel.medianNs = static_cast<double>(below + *middle) / 2;
}

} // namespace

std::vector<KernelStatistics> queryKernels(const Trace& trace, const Scope& scope, const std::stop_token& stop)
{
    std::vector<KernelStatistics> kernels;
    std::vector<std::vector<std::uint64_t>> durations;
    std::vector<std::uint32_t> places(trace.definitions().functions.size(), UINT32_MAX);
    const auto add = [&](const OperationReader& reader, std::uint64_t /*index*/, const OperationRow& row) {
        std::uint32_t& place = places[row.function];
        if (place == UINT32_MAX) {
            place = kernels.size();
            kernels.push_back({.function = static_cast<FunctionId>(row.function), .max = Nanoseconds{-1}});
            durations.emplace_back();
        }
        KernelStatistics& kernel = kernels[place];
        durations[place].push_back(row.duration);
        kernel.total += Nanoseconds(row.duration);
        if (Nanoseconds(row.duration) > kernel.max) {
            kernel.max = Nanoseconds(row.duration);
            kernel.longest = storedCall(indexOf(reader.location), row.call1, row.lane).value_or(CallId{});
        }
    };
    visitOperations(trace, scope, OperationKind::Kernel, stop, add);
    tbb::parallel_for(std::size_t{0}, kernels.size(),
                      [&](std::size_t i) { summariseDurations(durations[i], kernels[i]); });
    std::ranges::stable_sort(kernels, std::greater{}, &KernelStatistics::total);
    return kernels;
}

std::vector<Operation> queryLaunches(const Trace& trace, const Scope& scope, const std::stop_token& stop)
{
    std::vector<Operation> kernels;
    visitOperations(trace, scope, OperationKind::Kernel, stop, [&](const auto& reader, auto index, const auto& row) {
        kernels.push_back(reader.operation(index, row));
    });
    std::ranges::stable_sort(kernels, {}, &Operation::start);
    return kernels;
}

std::vector<LaunchLink> queryKeptLaunchLinks(const Trace& trace, const std::vector<LocationId>& streams,
                                             const Scope& scope, std::size_t limit, const std::stop_token& stop)
{
    const CallFilter filter(trace.definitions(), scope.filter);
    std::vector<LaunchLink> links;
    for (const LocationId stream : streams) {
        const OperationReader reader(trace.index(), stream);
        if (reader.links.size() == 0 || !scope.filter.hasRank(trace.definitions()[stream].process))
            continue;
        const auto [first, last] = reader.startingIn(scope.range);
        for (std::uint64_t index = first; index < last; ++index) {
            if (index % pageSize == 0)
                throwIfStopped(stop);
            if (reader.links.column(&LinkRow::call1)[index] == 0)
                continue;
            const OperationRow row = reader.rows[index];
            if (!keepsOperation(filter, row))
                continue;
            const Operation operation = reader.operation(index, row);
            if (operation.call && operation.launch && operation.launchTime
                && (filter.keepsAll() || filter.keeps(queryCall(trace, *operation.launch))))
                links.push_back({*operation.launch, *operation.call, *operation.launchTime, operation.start});
            if (links.size() > limit)
                return {};
        }
    }
    return links;
}

} // namespace warpline
