#include "model/export/convert/gather.h"
#include "model/trace/converted.h"

#include <deque>

namespace warpline::convert {
namespace {

class LocationGatherer {
public:
    LocationGatherer(Gathering& to, LocationId location, const std::stop_token& stop)
        : m_cut(to.cut)
        , m_agenda(to.agenda)
        , m_usage(to.usage)
        , m_id(location)
        , m_layout(m_cut.index[location])
        , m_stop(stop)
    {
        for (std::uint32_t number = 0; number < std::max(m_cut.definitions[location].lanes, 1U); ++number) {
            const Lane& lane = m_lanes.emplace_back(m_cut.index, LaneId{location, number});
            for (const std::uint64_t open : callsOpenAt(lane, m_cut.from))
                m_earlyStarts.insert(lane.times[open]);
        }
    }

    void facts()
    {
        scanWithEarly(m_layout.facts, &FactRow::time, [this](std::uint64_t /*number*/, const FactRow& row) {
            if (row.call1 != 0) {
                m_agenda.fact(startOf(row.lane, row.call1),
                              {static_cast<StringId>(row.name), static_cast<ValueType>(row.type), row.value});
            }
        });
    }

    void work()
    {
        const auto links = m_cut.index.read(m_layout.links);
        scanWithEarly(m_layout.operations, &OperationRow::start, [&](std::uint64_t number, OperationRow row) {
            const bool early = row.start < m_cut.from;
            const std::uint64_t end = row.start + row.duration;
            if (!m_cut.filter.keeps(static_cast<FunctionId>(row.function), Nanoseconds(row.duration))
                || (early && (end <= m_cut.from || row.call1 == 0)))
                return;
            if (row.kind == indexOf(OperationKind::Copy))
                m_usage.copiers.insert(m_cut.definitions[m_id].process);
            if (row.call1 == 0)
                return copyWithoutBox(number, row);
            const Slot slot = startOf(row.lane, row.call1);
            const bool isWork = row.kind != indexOf(OperationKind::Other);
            m_usage.earlyWork += early && isWork;
            if (!isWork || (end <= m_cut.to && !outlastsItsBox(row)))
                row.duration = 0;
            m_agenda.work(slot, early ? OperationRow{.kind = indexOf(OperationKind::Other)} : row);
            if (!early && links.size() > 0)
                link(slot, links[number], isWork);
        });
    }

    void io()
    {
        const auto rows = m_cut.index.read(m_layout.io);
        const std::uint64_t first = rows.column(&IoRow::end).lowerBound(m_cut.from);
        scan(rows, first, rows.size(), [this](std::uint64_t number, const IoRow& row) {
            const std::uint64_t start = row.end - row.duration;
            if (!m_cut.contains(start) || !m_cut.filter.keepsInside(m_lanes[0], row.call1, Nanoseconds(row.duration)))
                return;
            const bool inOneCall = row.call1 != 0 && m_lanes[0].times[row.call1 - 1] <= start;
            Step step{StepKind::BeginIo, number, inOneCall, ProcessId::None, row.file, row.operation, row.bytes};
            m_agenda.step(slot(start, inOneCall || row.duration == 0 ? row.call1 : callAround(m_lanes[0], start)),
                          step);
            step.kind = StepKind::EndIo;
            m_agenda.step(slot(row.end, row.call1), step);
            m_usage.files.insert(static_cast<StringId>(row.file));
        });
    }

    void oneSided()
    {
        scanWindow(m_layout.oneSided, &OneSidedRow::time, [this](std::uint64_t /*number*/, const OneSidedRow& row) {
            if (row.call1 != 0 ? !m_cut.keeps(m_lanes[0], row.call1 - 1, m_lanes[0].functionAfter(row.call1 - 1))
                               : !m_cut.filter.keepsNameless())
                return;
            m_agenda.step(
                slot(row.time, row.call1),
                {StepKind::OneSided, 0, true, static_cast<ProcessId>(row.peer1 - 1), row.window, row.kind, row.bytes});
            m_usage.windows.insert(static_cast<StringId>(row.window));
        });
    }

    void samples()
    {
        const auto allSeries = m_cut.index.sections().values<SeriesLayout>(m_layout.series);
        if (allSeries.empty())
            return;
        const auto matches = nameMatcher(m_cut.scope.filter);
        for (const SeriesLayout& series : allSeries) {
            if (!matches(m_cut.definitions.counters[series.counter].name))
                continue;
            m_usage.counters.insert(static_cast<CounterId>(series.counter));
            scanWindow(series.samples, &SampleRow::time, [&](std::uint64_t /*number*/, const SampleRow& row) {
                m_agenda.step(slot(row.time, hookFirst),
                              {.kind = StepKind::Sample, .object = series.counter, .detail = row.value});
            });
        }
    }

private:
    Slot slot(std::uint64_t time, std::uint64_t call1) const { return m_cut.slot(indexOf(m_id), time, call1); }

    Slot startOf(std::uint64_t lane, std::uint64_t call1) const
    {
        return {m_cut.trackOf({m_id, static_cast<std::uint32_t>(lane)}),
                std::max(m_lanes[lane].times[call1 - 1], m_cut.from), call1};
    }

    /// Only an earlier cut makes work so.
    bool outlastsItsBox(const OperationRow& row) const
    {
        const Lane& lane = m_lanes[row.lane];
        return m_cut.trace.definitions().creator.starts_with(conversion::creator)
            && lane.times[lane.closing(row.call1 - 1)] < row.start + row.duration;
    }

    template <class Row, class Visit>
    void scan(const TableReader<Row>& rows, std::uint64_t first, std::uint64_t last, Visit&& visit) const
    {
        rows.scan(first, last, [&](std::uint64_t number, const Row& row) {
            if (number % pageSize == 0)
                throwIfStopped(m_stop);
            visit(number, row);
        });
    }

    template <class Row, class Visit>
    void scanWindow(Table<Row> table, std::uint64_t Row::*time, Visit&& visit) const
    {
        const auto rows = m_cut.index.read(table);
        scan(rows, rows.column(time).lowerBound(m_cut.from), rows.column(time).lowerBound(m_cut.to), visit);
    }

    /// Also visits the rows at the start of each call that reaches into the window.
    template <class Row, class Visit>
    void scanWithEarly(Table<Row> table, std::uint64_t Row::*time, Visit&& visit) const
    {
        const auto rows = m_cut.index.read(table);
        for (const std::uint64_t start : m_earlyStarts)
            scan(rows, rows.column(time).lowerBound(start), rows.column(time).lowerBound(start + 1), visit);
        scanWindow(table, time, visit);
    }

    void copyWithoutBox(std::uint64_t number, const OperationRow& row)
    {
        Step step{StepKind::BeginCopy,
                  number,
                  false,
                  ProcessId::None,
                  row.function,
                  row.direction,
                  row.bytes1 - (row.bytes1 != 0),
                  row.bytes1 != 0};
        const std::uint64_t call1 = callAround(m_lanes[0], row.start);
        m_agenda.step(slot(row.start, call1), step);
        step.kind = StepKind::EndCopy;
        const std::uint64_t end = row.start + row.duration;
        m_agenda.step(slot(end, row.duration == 0 ? call1 : hookFirst), step);
    }

    void link(const Slot& work, const LinkRow& launch, bool isWork)
    {
        if (launch.call1 == 0)
            return;
        const auto host = static_cast<LocationId>(launch.location1 - 1);
        bool kept = m_cut.contains(launch.time);
        if (kept && !m_cut.filter.keepsAll()) {
            const Lane lane(m_cut.index, {host, 0});
            kept = m_cut.keeps(lane, launch.call1 - 1, lane.functionAfter(launch.call1 - 1));
        }
        m_usage.lostLaunches += !kept && isWork;
        if (!kept)
            return;
        const std::uint64_t id = m_cut.idOf(indexOf(host), launch.call1);
        m_agenda.link(work, id, host, launch.time);
        m_agenda.link({m_cut.trackOf({host, 0}), launch.time, launch.call1}, id, LocationId::None, 0);
    }

    const Cut& m_cut;
    AgendaWriter& m_agenda;
    Usage& m_usage;
    const LocationId m_id;
    const LocationLayout& m_layout;
    const std::stop_token& m_stop;
    std::deque<Lane> m_lanes;
    std::set<std::uint64_t> m_earlyStarts;
};

} // namespace

void gatherLocation(Gathering& to, LocationId location, const std::stop_token& stop)
{
    LocationGatherer gatherer(to, location, stop);
    gatherer.facts();
    gatherer.work();
    gatherer.io();
    gatherer.oneSided();
    gatherer.samples();
}

} // namespace warpline::convert
