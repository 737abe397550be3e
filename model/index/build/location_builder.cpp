// LocationBuilder: all that happens inside calls, and the location's layout.
#include "model/index/build/location_builder.h"

#include "model/report/units.h"

#include <fmt/core.h>

namespace warpline {
namespace {

std::uint64_t plusOne(ProcessId rank)
{
    return rank == ProcessId::None ? 0 : indexOf(rank) + 1;
}

} // namespace

LocationBuilder::LocationBuilder(BuildContext& context, LocationId location)
    : m_context(context)
    , m_location(location)
    , m_shift(context.shifts.empty() ? 0 : context.shifts[indexOf(context.definitions[location].process)])
    , m_main(m_lanes.emplace_back(context))
{
}

void LocationBuilder::problem(ProblemKind kind, std::string_view detail, std::uint64_t count)
{
    const auto example = [&] {
        const std::string when = m_now == 0 ? "" : " at " + formatDuration(Nanoseconds(m_now));
        return fmt::format("{}{}{}{:.200}", m_context.definitions.fullName(m_location), when,
                           detail.empty() ? "" : ": ", detail);
    };
    m_result.problems.add(kind, example, count);
}

void LocationBuilder::fact(StringId name, ValueType type, std::uint64_t value, std::optional<std::uint64_t> ticket)
{
    const OperationRow* row = ticket ? &openWork(*ticket).row : nullptr;
    m_facts.add({m_now, row ? row->lane : 0, row ? row->call1 : topCall().call1, indexOf(name), indexOf(type), value});
}

void LocationBuilder::receive(const MessageEnd& end)
{
    tie(m_main);
    m_receives.add(endRow(end));
    if (end.kind != EndKind::Posted)
        m_arrivals.add({m_now, topCall().call1, indexOf(end.peer)});
}

void LocationBuilder::cancel(std::uint64_t request)
{
    const EndRow row = endRow({.kind = EndKind::Cancelled, .request = request});
    m_sends.add(row);
    m_receives.add(row);
    m_result.collectiveStarts.erase(request);
}

void LocationBuilder::beginCollective(std::optional<std::uint64_t> request)
{
    tie(m_main);
    if (request)
        m_result.collectiveStarts.emplace(*request, m_now);
    else
        m_collectiveStarts.push_back(m_now);
}

void LocationBuilder::endCollective(const CollectivePart& part, std::optional<std::uint64_t> request)
{
    tie(m_main);
    CollectiveRow row{m_now,
                      0,
                      topCall().call1,
                      indexOf(part.operation),
                      indexOf(part.communicator),
                      plusOne(part.root),
                      part.sent,
                      part.received};
    if (request) {
        const auto start = m_result.collectiveStarts.extract(*request);
        if (!start) {
            m_result.collectiveEnds.emplace_back(*request, row);
            return;
        }
        row.duration = m_now - start.mapped();
    } else if (m_collectiveStarts.empty()) {
        problem(ProblemKind::UnfinishedOperation, "a collective ends that did not begin");
    } else {
        row.duration = m_now - m_collectiveStarts.back();
        m_collectiveStarts.pop_back();
    }
    m_collectives.add(row);
}

void LocationBuilder::endCollectiveOfWork(const CollectivePart& part, std::uint64_t ticket)
{
    const OperationRow& work = openWork(ticket).row;
    m_collectives.add({m_now, m_now - work.start, work.lane == 0 ? work.call1 : 0, indexOf(part.operation),
                       indexOf(part.communicator), plusOne(part.root), part.sent, part.received});
}

void LocationBuilder::oneSided(OneSidedKind kind, ProcessId peer, StringId window, std::uint64_t bytes)
{
    m_oneSided.add({m_now, topCall().call1, indexOf(kind), plusOne(peer), indexOf(window), bytes});
}

void LocationBuilder::beginIo(IoKey key, StringId file, StringId operation)
{
    const IoRow row{m_now, 0, 0, indexOf(file), indexOf(operation), 0};
    if (!m_openIo.insert_or_assign(key, row).second)
        problem(ProblemKind::UnfinishedOperation, "a file operation never ends");
}

void LocationBuilder::endIo(IoKey key, std::optional<std::uint64_t> bytes)
{
    const auto open = m_openIo.extract(key);
    if (!open) {
        problem(ProblemKind::UnfinishedOperation, "a file operation ends that did not begin");
    } else if (bytes) {
        const IoRow& begun = open.mapped();
        if (m_context.range && m_context.range->overlaps(begun.end, m_now))
            m_main.pin();
        m_io.add({m_now, m_now - begun.end, topCall().call1, begun.file, begun.operation, *bytes});
    }
}

void LocationBuilder::sample(CounterId counter, std::uint64_t value)
{
    m_series.try_emplace(counter, m_tables).first->second.add({m_now, value});
}

LocationResult LocationBuilder::finish(std::uint64_t traceEnd)
{
    problem(ProblemKind::UnfinishedOperation, "a collective never ends", m_collectiveStarts.size());
    problem(ProblemKind::UnfinishedOperation, "a file operation never ends", m_openIo.size());
    if (needsTraceEnd())
        m_now = traceEnd;
    closeCalls();

    std::vector<LaneLayout> lanes;
    std::vector<KeptNumbers> calls;
    for (LaneBuilder& lane : m_lanes) {
        if (!lane.empty())
            lanes.push_back(lane.finish(calls));
    }
    std::vector<SeriesLayout> series;
    for (auto& [counter, samples] : m_series)
        series.push_back({indexOf(counter), samples.finish()});

    m_result.layout.lanes = m_context.out.append(lanes, Shelf::FirstFrame);
    if (m_context.range)
        m_result.crop = std::make_unique<LocationCrop>(LocationCrop{std::move(calls), m_lastTie, std::move(series)});
    else
        m_result.layout.series = m_context.out.append(series, Shelf::FirstFrame);
    LocationLayout& layout = m_result.crop ? m_result.crop->whole : m_result.layout;
    layout.arrivals = m_arrivals.finish();
    layout.collectives = m_collectives.finish();
    layout.operations = m_operations.finish();
    layout.oneSided = m_oneSided.finish();
    layout.io = m_io.finish();
    layout.facts = m_facts.finish();
    m_result.lanes = lanes.size();
    m_result.sends = m_sends.finish();
    m_result.receives = m_receives.finish();
    m_result.launches = m_launches.finish();
    m_result.launchedOperations = m_launchedOperations.finish();
    return std::move(m_result);
}

} // namespace warpline
