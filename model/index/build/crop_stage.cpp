// Copies what a time range needs of each location's tables from the scratch file into the index.
#include "model/index/build/stages.h"
#include "model/trace/bytes.h"
#include "model/trace/operations.h"

#include <tbb/parallel_for.h>

namespace warpline {
namespace {

/// The parts in one communicator's collectives, of one member or of all.
struct CollectiveCounts {
    std::uint64_t parts = 0; ///< Of each member.
    std::uint64_t first = 0; ///< Those before it end before the range.
    std::uint64_t last = 0; ///< Those from it on start after the range.
    bool inStep = true; ///< The k-th parts are one instance. Otherwise the pairing needs to see all of them.

    void merge(const CollectiveCounts& other)
    {
        *this = {parts, std::min(first, other.first), std::max(last, other.last),
                 inStep && other.inStep && parts == other.parts};
    }
};

using CountsByCommunicator = std::map<std::uint64_t, CollectiveCounts>;

void mergeCollectiveCounts(CountsByCommunicator& all, const CountsByCommunicator& more)
{
    for (const auto& [communicator, counts] : more)
        all.try_emplace(communicator, counts).first->second.merge(counts);
}

CountsByCommunicator countCollectives(const Build& build, const Sections& scratch, ProcessSpan process)
{
    const KeptRange range = build.context.range.value();
    CountsByCommunicator all;
    std::map<std::uint64_t, std::pair<std::size_t, std::uint64_t>> latest; // A location and a start.
    for (std::size_t i = process.first; i < process.last; ++i) {
        const bool onThread = build.context.definitions.locations[i].kind != LocationKind::Stream;
        TableReader(scratch, build.locations[i].crop->whole.collectives).scan([&](auto, const CollectiveRow& row) {
            const std::uint64_t start = row.end - row.duration;
            auto& [location, latestStart] = latest.try_emplace(row.communicator, i, start).first->second;
            CollectiveCounts& counts = all[row.communicator];
            counts = {counts.parts + 1, counts.first + (row.end < range.from), counts.last + (start <= range.to),
                      counts.inStep && onThread && location == i && latestStart <= start};
            latestStart = start;
        });
        for (const auto& [request, row] : build.locations[i].collectiveEnds)
            all[row.communicator].inStep = false;
    }
    return all;
}

CountsByCommunicator countAllCollectives(const Build& build, const Sections& scratch)
{
    CountsByCommunicator own;
    std::mutex mutex;
    tbb::parallel_for(std::size_t{0}, build.processes.size(), [&](std::size_t rank) {
        build.context.progress.add(0);
        const CountsByCommunicator counts = countCollectives(build, scratch, build.processes[rank]);
        const std::scoped_lock lock(mutex);
        mergeCollectiveCounts(own, counts);
    });
    return fromBytes<CountsByCommunicator>(build.team.meet(toBytes(own), [](const std::vector<std::string>& members) {
        CountsByCommunicator all;
        for (const std::string& bytes : members)
            mergeCollectiveCounts(all, fromBytes<CountsByCommunicator>(bytes));
        return toBytes(all);
    }));
}

struct TableCropper {
    /// keep(row) sees the row with its new call1.
    template <class Row, class Keep>
    Table<Row> copy(Table<Row> table, Keep&& keep) const
    {
        TableWriter<Row> kept(out);
        TableReader(scratch, table).scan([&](std::uint64_t /*index*/, Row row) {
            if constexpr (requires { row.lane; })
                row.call1 = crop.call1Of(row.call1, row.lane);
            else
                row.call1 = crop.call1Of(row.call1);
            if (keep(row))
                kept.add(row);
        });
        return kept.finish();
    }

    /// With one sample more on each side, between which and the range's own a value is interpolated.
    Table<SampleRow> copy(Table<SampleRow> table) const
    {
        const TableReader samples(scratch, table);
        const ColumnReader& times = samples.column(&SampleRow::time);
        TableWriter<SampleRow> kept(out);
        const std::uint64_t first = std::min(times.lowerBound(range.from), table.size - 1);
        const std::uint64_t last = std::max<std::uint64_t>(times.lowerBound(range.to + 1), 1);
        samples.scan(first - (first > 0), std::min(last + 1, table.size),
                     [&](std::uint64_t /*index*/, const SampleRow& row) { kept.add(row); });
        return kept.finish();
    }

    const Sections& scratch;
    SectionWriter& out;
    const LocationCrop& crop;
    KeptRange range;
};

void cropLocation(BuildContext& context, const Sections& scratch, const CountsByCommunicator& collectives,
                  LocationResult& location)
{
    LocationCrop& crop = *location.crop;
    const KeptRange range = context.range.value();
    const TableCropper cropper{scratch, context.out, crop, range};
    const auto keepsInstant = [&](const auto& row) {
        return range.contains(row.time) || (row.call1 != 0 && row.time > range.to && row.time <= crop.lastTie);
    };
    LocationLayout& layout = location.layout;
    layout.arrivals = cropper.copy(crop.whole.arrivals, keepsInstant);
    layout.oneSided = cropper.copy(crop.whole.oneSided, keepsInstant);
    layout.io = cropper.copy(crop.whole.io,
                             [&](const IoRow& row) { return range.overlaps(row.end - row.duration, row.end); });
    layout.facts = cropper.copy(crop.whole.facts,
                                [&](const FactRow& row) { return row.call1 != 0 || range.contains(row.time); });

    std::map<std::uint64_t, std::uint64_t> seen;
    layout.collectives = cropper.copy(crop.whole.collectives, [&](const CollectiveRow& row) {
        const CollectiveCounts& counts = collectives.at(row.communicator);
        const std::uint64_t number = seen[row.communicator]++;
        if (context.definitions.communicators[row.communicator].self)
            return range.overlaps(row.end - row.duration, row.end);
        return !counts.inStep || (number >= counts.first && number < counts.last);
    });
    for (auto& [request, row] : location.collectiveEnds)
        row.call1 = crop.call1Of(row.call1);

    std::uint64_t old1 = 0;
    std::uint64_t new1 = 0;
    location.kernels = location.copies = 0;
    layout.operations = cropper.copy(crop.whole.operations, [&](const OperationRow& row) {
        ++old1;
        if (row.call1 == 0 && !range.overlaps(row.start, row.start + row.duration))
            return false;
        crop.operations.keep(old1, ++new1);
        location.kernels += row.kind == indexOf(OperationKind::Kernel);
        location.copies += row.kind == indexOf(OperationKind::Copy);
        return true;
    });

    for (SeriesLayout& series : crop.series)
        series.samples = cropper.copy(series.samples);
    layout.series = context.out.append(crop.series, Shelf::FirstFrame);
}

} // namespace

void cropLocations(Build& build, const Sections& scratch)
{
    const CountsByCommunicator collectives = countAllCollectives(build, scratch);
    tbb::parallel_for(std::size_t{0}, build.locations.size(), [&](std::size_t i) {
        build.context.progress.add(0);
        if (build.locations[i].crop)
            cropLocation(build.context, scratch, collectives, build.locations[i]);
    });
    scratch.release();
}

} // namespace warpline
