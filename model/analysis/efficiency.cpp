#include "model/analysis/efficiency.h"

#include "model/analysis/device_work.h"
#include "model/analysis/gpu_time.h"
#include "model/analysis/time_in_mpi.h"
#include "model/query/call_scanner.h"
#include "model/query/in_parallel.h"
#include "model/query/share_queries.h"

namespace warpline {
namespace {

/// Of nothing, nothing is lost.
double efficiencyRatio(double part, Nanoseconds whole)
{
    return whole.count() > 0 ? part / static_cast<double>(whole.count()) : 1;
}

void addHostEfficiencies(const Trace& trace, const Scope& scope, const std::stop_token& stop,
                         std::vector<Efficiency>& metrics)
{
    const std::vector<Nanoseconds> useful = joined(askShards(usefulTimesOfShare, trace, scope, stop));
    if (useful.empty())
        return;
    double sum = 0;
    for (const Nanoseconds time : useful)
        sum += static_cast<double>(time.count());
    const Nanoseconds most = std::ranges::max(useful);
    const double balance = efficiencyRatio(sum / static_cast<double>(useful.size()), most);
    const double communication = efficiencyRatio(static_cast<double>(most.count()), scope.range.length());
    metrics.insert(metrics.end(),
                   {{"parallel_efficiency", "Parallel efficiency", "The ranks spend much of their time in MPI.", 0,
                     balance * communication},
                    {"load_balance", "Load balance", "Some ranks have more work than others.", 1, balance},
                    {"communication_efficiency", "Communication efficiency",
                     "Even the busiest rank spends much of its time in MPI.", 1, communication}});
}

void addDeviceEfficiencies(const Trace& trace, const Scope& scope, const std::stop_token& stop,
                           std::vector<Efficiency>& metrics)
{
    // A device that rests throughout the window counts too.
    const std::size_t devices = workingDevices(trace, scope.filter).size();
    if (devices == 0 || trace.definitions().kernels == 0)
        return;
    double sum = 0;
    Nanoseconds mostCompute{};
    Nanoseconds mostBusy{};
    for (const DeviceTime& device : queryDeviceTimes(trace, scope, stop)) {
        sum += static_cast<double>(device.compute.count());
        mostCompute = std::max(mostCompute, device.compute);
        mostBusy = std::max(mostBusy, device.busy);
    }
    const double balance = efficiencyRatio(sum / static_cast<double>(devices), mostCompute);
    const double communication = efficiencyRatio(static_cast<double>(mostCompute.count()), mostBusy);
    const double orchestration = efficiencyRatio(static_cast<double>(mostBusy.count()), scope.range.length());
    metrics.insert(
        metrics.end(),
        {{"device_parallel_efficiency", "GPU parallel efficiency", "The GPUs compute for only a part of the time.", 0,
          balance * communication * orchestration},
         {"device_load_balance", "GPU load balance", "Some GPUs have more to compute than others.", 1, balance},
         {"device_communication_efficiency", "GPU communication efficiency",
          "Copies and communication are not hidden behind computation.", 1, communication},
         {"orchestration_efficiency", "Orchestration efficiency", "The host leaves even the busiest GPU idle.", 1,
          orchestration}});
}

} // namespace

std::vector<Nanoseconds> usefulTimesOfShare(const Trace& trace, const Scope& scope, const std::stop_token& stop)
{
    const Index& index = trace.index();
    std::vector<std::vector<LaneId>> ranks;
    std::uint64_t records = 0;
    for (std::size_t i = 0; i < trace.definitions().processes.size(); ++i) {
        const auto rank = static_cast<ProcessId>(i);
        std::vector<LaneId> lanes
            = scope.filter.hasRank(rank) && trace.owns(rank) ? lanesCallingMpi(index, rank) : std::vector<LaneId>();
        records += recordsIn(index, lanes, scope.range);
        if (!lanes.empty())
            ranks.push_back(std::move(lanes));
    }
    const QueryProgress progress(stop, records);
    std::vector<Nanoseconds> useful(ranks.size());
    forEachInParallel(ranks.size(), [&](std::size_t i) {
        useful[i] = scope.range.length() - timeInMpi(index, ranks[i], scope.range, progress);
    });
    return useful;
}

std::vector<Efficiency> queryEfficiencies(const Trace& trace, const Scope& scope, const std::stop_token& stop)
{
    if (trace.isRemote())
        return askServer(queryEfficiencies, trace, scope, stop);
    const Scope inside{sharedPart(scope.range, {Nanoseconds{}, trace.definitions().duration}), {scope.filter.ranks}};
    std::vector<Efficiency> metrics;
    if (inside.range.from < inside.range.to) {
        addHostEfficiencies(trace, inside, stop, metrics);
        addDeviceEfficiencies(trace, inside, stop, metrics);
    }
    return metrics;
}

} // namespace warpline
