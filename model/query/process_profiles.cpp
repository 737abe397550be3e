#include "model/query/process_profiles.h"

#include "model/query/call_listing.h"
#include "model/query/call_scanner.h"
#include "model/query/forwarding.h"
#include "model/query/totals_cursor.h"

#include <tbb/parallel_for.h>

#include <map>
#include <set>

namespace warpline {
namespace {

using PartFunction = std::pair<ProcessPart, FunctionId>;
using TimesOfProcess = std::vector<std::pair<PartFunction, double>>;

/// The lanes and functions that count in the profiles of a scope.
struct ProfileSources {
    ProfileSources(const Trace& trace, const Scope& scope)
        : definitions(trace.definitions())
        , drawn(drawnFunctions(definitions, scope.filter))
    {
        for (const LocationId id : matchingLocations(definitions, scope.filter)) {
            const Location& location = definitions[id];
            if (ranks.empty() || ranks.back() != location.process) {
                ranks.push_back(location.process);
                lanes.emplace_back();
            }
            // A thread's further lanes overlap its own.
            const bool isStream = location.kind == LocationKind::Stream;
            const ProcessPart threadPart = lanes.back().empty() ? ProcessPart::MainThread : ProcessPart::OtherThreads;
            for (std::uint32_t number = 0; number < location.lanes && (isStream || number == 0); ++number) {
                lanes.back().push_back({isStream ? ProcessPart::Gpu : threadPart, {id, number}});
                allLanes.push_back({id, number});
            }
        }
    }

    bool keeps(ProcessPart part, FunctionId function) const
    {
        // An offloaded program has OpenMP regions inside its kernels.
        const Group kind = definitions[function].group;
        return drawn[indexOf(function)]
            && (part != ProcessPart::Gpu || kind == Group::Kernel || kind == Group::Copy || kind == Group::OpenMp);
    }

    const Definitions& definitions;
    std::vector<bool> drawn;
    std::vector<ProcessId> ranks;
    std::vector<std::vector<std::pair<ProcessPart, LaneId>>> lanes; ///< For each of `ranks`.
    std::vector<LaneId> allLanes;
};

std::vector<TimesOfProcess> timesOfProcesses(const Index& index, const Scope& scope, const ProfileSources& sources,
                                             const std::stop_token& stop)
{
    const bool scans = scope.filter.duration.isSet();
    const QueryProgress progress(stop,
                                 scans ? recordsIn(index, sources.allLanes, scope.range) : sources.allLanes.size());
    std::vector<TimesOfProcess> times(sources.ranks.size());
    tbb::parallel_for(std::size_t{0}, times.size(), [&](std::size_t place) {
        std::map<PartFunction, Nanoseconds> sums;
        double otherThreads = 0;
        for (const auto& lane : sources.lanes[place]) {
            const auto add = [&](FunctionId function, Nanoseconds time) {
                if (time.count() > 0 && sources.keeps(lane.first, function))
                    sums[{lane.first, function}] += time;
            };
            otherThreads += lane.first == ProcessPart::OtherThreads;
            progress.advance(scans ? 0 : 1);
            if (scans) {
                scanExclusiveTimes(index, lane.second, scope.range, progress, [&](const Call& call, Nanoseconds own) {
                    if (scope.filter.duration.contains(call.duration()))
                        add(call.function, own);
                });
            } else {
                visitTimesIn(index, Lane(index, lane.second), scope.range,
                             [&](FunctionId function, Nanoseconds, Nanoseconds own) { add(function, own); });
            }
        }
        for (const auto& [key, sum] : sums) {
            const double sharedBy = key.first == ProcessPart::OtherThreads ? otherThreads : 1;
            times[place].emplace_back(key, static_cast<double>(sum.count()) / sharedBy);
        }
    });
    return times;
}

} // namespace

std::optional<std::size_t> segmentHolding(const std::vector<ProfileSegment>& segments, const Definitions& definitions,
                                          ProcessPart part, FunctionId function)
{
    for (const FunctionId named : {function, FunctionId::None}) {
        const ProfileSegment wanted{part, definitions[function].shownGroup(), named};
        if (const auto found = std::ranges::lower_bound(segments, wanted); found != segments.end() && *found == wanted)
            return found - segments.begin();
    }
    return std::nullopt;
}

ProcessProfiles queryProcessProfiles(const Trace& trace, const Scope& scope, std::size_t namedFunctions,
                                     const std::stop_token& stop)
{
    if (trace.isRemote())
        return askServer(queryProcessProfiles, trace, scope, namedFunctions, stop);
    const ProfileSources sources(trace, scope);
    if (storedTime(scope.range.to) <= storedTime(scope.range.from))
        return {};
    const std::vector<TimesOfProcess> times = timesOfProcesses(trace.index(), scope, sources, stop);

    std::map<PartFunction, double> peaks;
    for (const TimesOfProcess& process : times) {
        throwIfStopped(stop);
        for (const auto& [key, time] : process) {
            double& peak = peaks[key];
            peak = std::max(peak, time);
        }
    }
    TimesOfProcess byPeak(peaks.begin(), peaks.end());
    std::ranges::stable_sort(byPeak, std::greater{}, &TimesOfProcess::value_type::second);
    std::set<ProfileSegment> segments;
    std::array<std::size_t, processPartCount> met{};
    for (const auto& [key, peak] : byPeak) {
        const bool named = met[indexOf(key.first)]++ < namedFunctions;
        segments.insert(
            {key.first, trace.definitions()[key.second].shownGroup(), named ? key.second : FunctionId::None});
    }

    ProcessProfiles profiles{{segments.begin(), segments.end()}, sources.ranks};
    for (const TimesOfProcess& process : times) {
        throwIfStopped(stop);
        std::vector<double>& row = profiles.times.emplace_back(segments.size());
        for (const auto& [key, time] : process)
            row[segmentHolding(profiles.segments, trace.definitions(), key.first, key.second).value()] += time;
    }
    return profiles;
}

Listing listProfileSegment(const Trace& trace, const Scope& scope, const std::vector<ProfileSegment>& segments,
                           std::size_t place, const std::stop_token& stop)
{
    if (trace.isRemote())
        return askServer(listProfileSegment, trace, scope, segments, place, stop);
    const ProfileSources sources(trace, scope);
    const ProcessPart part = segments.at(place).part;
    std::vector<bool> wanted;
    for (std::size_t i = 0; i < sources.drawn.size(); ++i) {
        const auto function = static_cast<FunctionId>(i);
        wanted.push_back(sources.keeps(part, function)
                         && segmentHolding(segments, trace.definitions(), part, function) == place);
    }
    std::vector<LaneId> lanes;
    for (const auto& process : sources.lanes) {
        for (const auto& [partOfLane, lane] : process) {
            if (partOfLane == part)
                lanes.push_back(lane);
        }
    }
    return listCallsOnLanes(trace.index(), lanes, wanted, scope, stop);
}

} // namespace warpline
