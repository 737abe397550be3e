// The k-th collective that each rank starts on a communicator is one instance. Where a cut takes a rank's part out of
// an instance that it keeps, an empty part takes its place, or all later instances would pair up wrongly.
#include "model/export/convert/gather.h"

#include <tbb/parallel_for.h>

#include <mutex>

namespace warpline::convert {
namespace {

struct StartedPart {
    CollectiveRow row;
    std::uint64_t location;
    std::uint64_t id;
    std::uint64_t instance;
    bool kept;
    bool alone; ///< No other collective of its location ends during it.

    std::uint64_t start() const { return row.end - row.duration; }
};

/// Those that start before the cut ends, in that order.
std::vector<StartedPart> startedPartsOf(const Cut& cut, ProcessId process)
{
    const std::vector<bool> communicators = matchingCommunicators(cut.definitions, cut.scope.filter);
    std::vector<StartedPart> parts;
    const auto locations = cut.index.locationsOf(process);
    for (std::size_t i = locations.first; i < locations.second; ++i) {
        const LocationLayout& layout = cut.index[static_cast<LocationId>(i)];
        const Lane lane(cut.index, {static_cast<LocationId>(i), 0});
        std::uint64_t count = 0;
        std::uint64_t lastEnd = 0;
        const auto add = [&](std::uint64_t /*number*/, const CollectiveRow& row) {
            const std::uint64_t start = row.end - row.duration;
            const bool kept = cut.contains(start) && communicators[row.communicator]
                && cut.filter.keepsInside(lane, row.call1, Nanoseconds(row.duration));
            if (start < cut.to)
                parts.push_back({row, i, cut.idOf(i, count), 0, kept, start >= lastEnd});
            lastEnd = std::max(lastEnd, row.end);
            ++count;
        };
        cut.index.read(layout.collectives).scan(add);
        lastEnd = timeLimit;
        cut.index.read(layout.adoptedCollectives).scan(add);
    }
    std::ranges::stable_sort(parts, {}, &StartedPart::start);
    std::map<std::uint64_t, std::uint64_t> started;
    for (StartedPart& part : parts)
        part.instance = started[part.row.communicator]++;
    return parts;
}

/// The kernel on an extra lane that is this collective, as a slot at its start.
std::optional<Slot> slotOfKernel(const Cut& cut, const StartedPart& part)
{
    const auto location = static_cast<LocationId>(part.location);
    const auto rows = cut.index.read(cut.index[location].operations);
    const ColumnReader& starts = rows.column(&OperationRow::start);
    for (std::uint64_t i = starts.lowerBound(part.start()); i < rows.size() && starts[i] == part.start(); ++i) {
        const OperationRow row = rows[i];
        if (row.lane > 0 && row.kind == indexOf(OperationKind::Kernel) && row.duration == part.row.duration
            && cut.filter.keeps(static_cast<FunctionId>(row.function), Nanoseconds(row.duration)))
            return Slot{cut.trackOf({location, static_cast<std::uint32_t>(row.lane)}), row.start, row.call1};
    }
    return std::nullopt;
}

void addPart(Gathering& to, const StartedPart& part)
{
    const Cut& cut = to.cut;
    const CollectiveRow& row = part.row;
    Step step{StepKind::BeginCollective, part.id,      false, static_cast<ProcessId>(row.root1 - 1),
              row.communicator,          row.operation};
    Slot begin = cut.slot(part.location, part.start(), hookFirst);
    Slot end = begin;
    if (part.kept) {
        step.bytes = row.sent;
        step.extra = row.received;
        const Lane lane(cut.index, {static_cast<LocationId>(part.location), 0});
        const bool inOneCall = row.call1 != 0 && lane.times[row.call1 - 1] <= part.start();
        begin = cut.slot(part.location, part.start(),
                         inOneCall || row.duration == 0 ? row.call1 : callAround(lane, part.start()));
        end = cut.slot(part.location, row.end, row.call1);
        step.blocking = inOneCall && part.alone && row.end <= cut.to && end.hook != hookLast;
        if (const auto kernel = row.call1 == 0 && row.end <= cut.to ? slotOfKernel(cut, part) : std::nullopt) {
            begin = end = *kernel;
            end.time = row.end;
            step.blocking = true;
        }
    }
    to.agenda.step(begin, step);
    step.kind = StepKind::EndCollective;
    to.agenda.step(end, step);

    std::set<ProcessId>& members = to.usage.members[static_cast<CommunicatorId>(row.communicator)];
    members.insert(cut.definitions.locations[part.location].process);
    if (step.peer != ProcessId::None)
        members.insert(step.peer);
}

} // namespace

KeptInstances findKeptInstances(const Cut& cut, const std::stop_token& stop)
{
    KeptInstances instances(cut.definitions.communicators.size());
    if (cut.from == 0 && cut.filter.keepsAll())
        return instances;
    std::mutex mutex;
    tbb::parallel_for(std::size_t{0}, cut.definitions.processes.size(), [&](std::size_t rank) {
        throwIfStopped(stop);
        if (!cut.scope.filter.hasRank(static_cast<ProcessId>(rank)))
            return;
        const std::vector<StartedPart> parts = startedPartsOf(cut, static_cast<ProcessId>(rank));
        const std::scoped_lock lock(mutex);
        for (const StartedPart& part : parts) {
            if (!part.kept || cut.definitions.communicators[part.row.communicator].self)
                continue;
            std::vector<bool>& kept = instances[part.row.communicator];
            kept.resize(std::max<std::size_t>(kept.size(), part.instance + 1));
            kept[part.instance] = true;
        }
    });
    return instances;
}

void gatherCollectives(Gathering& to, ProcessId process, const KeptInstances& instances)
{
    for (const StartedPart& part : startedPartsOf(to.cut, process)) {
        const std::vector<bool>& kept = instances[part.row.communicator];
        if (part.kept || (part.instance < kept.size() && kept[part.instance]))
            addPart(to, part);
    }
}

} // namespace warpline::convert
