#include "model/query/opened_trace.h"

#include "model/import/importer.h"
#include "model/index/build/builder.h"
#include "model/index/index.h"
#include "model/query/filter_text.h"
#include "model/query/found_index.h"
#include "model/remote/address.h"
#include "model/remote/client.h"
#include "model/report/units.h"

#include <fmt/core.h>

#include <cstring>

namespace warpline {
namespace {

FoundTrace findRequestedTrace(Paths paths)
{
    if (paths.size() == 1)
        return findTrace(paths.front());
    std::ranges::sort(paths, comesNaturallyBefore);
    const FoundTrace first = findTrace(paths.at(0));
    FoundTrace all{first.importer, first.entry.parent_path(), {}};
    for (const std::filesystem::path& path : paths) {
        const FoundTrace one = findTrace(path);
        if (one.importer != all.importer || !one.importer->chooseRanks || one.entry.parent_path() != all.entry
            || std::filesystem::is_directory(path)) {
            throw Error(fmt::format("{}: files open together only if they are the ranks of one run, in one format and "
                                    "one folder. Open them one at a time",
                                    path.string()));
        }
        all.parts.push_back(one.entry);
    }
    return all;
}

std::uint64_t earliestTimeOf(const Index& index, LocationId location)
{
    std::uint64_t earliest = timeLimit;
    const auto take = [&](const ColumnReader& times) {
        if (times.size() > 0)
            earliest = std::min(earliest, times[0]);
    };
    const LocationLayout& layout = index[location];
    for (const LaneLayout& lane : index.sections().values<LaneLayout>(layout.lanes))
        take(index.read(lane.times));
    for (const SeriesLayout& series : index.sections().values<SeriesLayout>(layout.series))
        take(index.read(series.samples).column(&SampleRow::time));
    take(index.read(layout.operations).column(&OperationRow::start));
    take(index.read(layout.messages.rows).column(&MessageRow::sendTime));
    take(index.read(layout.arrivals).column(&ArrivalRow::time));
    return earliest;
}

std::vector<std::int64_t> shiftsFromEarliestEvent(const Index& index, const ClockOffsets& offsets)
{
    std::vector<std::int64_t> shifts;
    for (const std::optional<Nanoseconds>& offset : offsets)
        shifts.push_back(offset.value_or(Nanoseconds{}).count());
    const std::vector<Location>& locations = index.definitions().locations;
    auto origin = static_cast<std::int64_t>(timeLimit);
    for (std::size_t i = 0; i < locations.size(); ++i) {
        if (const std::uint64_t earliest = earliestTimeOf(index, static_cast<LocationId>(i)); earliest < timeLimit)
            origin = std::min(origin, static_cast<std::int64_t>(earliest) + shifts[indexOf(locations[i].process)]);
    }
    for (const Marker& marker : shiftedMarkers(index.definitions(), shifts))
        origin = std::min(origin, marker.range.from.count());
    for (std::int64_t& shift : shifts)
        shift -= origin;
    return shifts;
}

} // namespace

OpenedTrace openRequestedTrace(const TraceRequest& request, const OpenOptions& givenOptions)
{
    OpenOptions options = givenOptions;
    options.part = request.part;
    if (request.align && !request.part.isWhole())
        throw Error("Ranks are aligned on the collectives of the whole trace, so a part of it cannot be aligned.");
    if (request.part.to && *request.part.to <= request.part.from.value_or(Nanoseconds{}))
        throw Error("The time range to open is empty: its start must lie before its end.");
    if (std::ranges::any_of(request.paths, [](const auto& path) { return remote::addressOf(path).has_value(); }))
        return remote::openRemoteTrace(request, options);
    const FoundTrace found = findRequestedTrace(request.paths);
    // The times of a preview would not be the aligned ones.
    if (request.align)
        options.preview = {};
    const std::shared_ptr<const Index> recorded = indexOfFoundTrace(found, options);
    if (request.part.from > recorded->definitions().duration) {
        throw Error(fmt::format("The time range to open lies past the trace, which ends at {}.",
                                formatInstant(recorded->definitions().duration)));
    }
    ClockOffsets offsets = request.align ? queryClockOffsets(*recorded, options.stop) : ClockOffsets{};
    if (std::ranges::count(offsets, std::optional<Nanoseconds>{}) == std::ssize(offsets))
        return {Trace(recorded), {}};
    return {Trace(indexOfFoundTrace(found, options, shiftsFromEarliestEvent(*recorded, offsets))), std::move(offsets)};
}

std::string alignmentShortfall(const OpenedTrace& trace)
{
    if (trace.offsets.empty()) {
        return "There is nothing to align on: no two ranks share a barrier, allreduce, allgather, alltoall or "
               "reduce-scatter. Times are as recorded.";
    }
    std::vector<ProcessId> left;
    for (std::uint32_t rank = 0; rank < trace.offsets.size(); ++rank) {
        if (!trace.offsets[rank] && !trace.definitions().processes[rank].absent)
            left.push_back(ProcessId{rank});
    }
    if (left.empty())
        return {};
    return fmt::format("Not aligned, for want of a collective in common with others: {} {:.200}.",
                       left.size() == 1 ? "rank" : "ranks", formatRanks(left));
}

std::string partNotice(const Definitions& definitions)
{
    const TracePart& part = definitions.part;
    std::string notice;
    if (part.isTimeRange()) {
        const TimeRange range = definitions.wholeRange();

        notice = fmt::format("Only {} to {} is open: waits and launches that reach far beyond it may be missed.",
                             formatExactTime(range.from), formatExactTime(std::min(range.to, definitions.duration)));
    }
    if (!part.ranks.empty() && definitions.presentProcesses() < definitions.processes.size()) {
        notice += fmt::format("{}Not all ranks are open, only {:.200}: messages to the others are unmatched, and "
                              "waits and the critical path do not see them.",
                              notice.empty() ? "" : " ",
                              formatRanks(parseRanks(part.ranks, definitions.processes.size())));
    }
    return notice;
}

std::vector<std::string> partWords(const TracePart& part)
{
    std::vector<std::string> words;
    if (!part.ranks.empty())
        words = {"--open-ranks", part.ranks};
    if (part.from)
        words.insert(words.end(), {"--open-from", fmt::format("{}ns", part.from->count())});
    if (part.to)
        words.insert(words.end(), {"--open-to", fmt::format("{}ns", part.to->count())});
    return words;
}

TracePart takePartWords(std::vector<std::string>& words)
{
    TracePart part;
    for (; words.size() > 1 && words[0].starts_with("--open-"); words.erase(words.begin(), words.begin() + 2)) {
        if (words[0] == "--open-ranks")
            part.ranks = words[1];
        else
            (words[0] == "--open-from" ? part.from : part.to) = parseTime(words[1]);
    }
    return part;
}

} // namespace warpline
