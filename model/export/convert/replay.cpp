#include "model/export/convert/replay.h"

#include <fmt/core.h>
#include <tbb/enumerable_thread_specific.h>
#include <tbb/parallel_for.h>

#include <algorithm>
#include <map>

namespace warpline::convert {
namespace {

[[noreturn]] void throwAgendaError(const std::exception& cause)
{
    throw Error(fmt::format("{}. A conversion sorts its events beside the result; choose a place with more room for it",
                            cause.what()));
}

std::uint64_t recordsOf(const Cut& cut, LaneId lane)
{
    const auto rows = rowsIn(cut.index.read(cut.index[lane].times), cut.scope.range);
    return rows.second - rows.first;
}

/// In the unit of progress, for gathering and for playing alike.
std::uint64_t weightOf(const Cut& cut, LocationId location)
{
    std::uint64_t records = 0;
    for (const std::uint32_t number : cut.lanes[indexOf(location)])
        records += recordsOf(cut, {location, number});
    return records;
}

constexpr std::uint64_t playingWeight = 4;

std::uint64_t totalWeight(const Cut& cut)
{
    std::uint64_t total = 0;
    for (const LocationId location : cut.locations)
        total += weightOf(cut, location) * (1 + playingWeight);
    return total;
}

class LanePlayer {
public:
    LanePlayer(const Cut& cut, LaneId id, Spool& spool, LaneSink& sink)
        : m_cut(cut)
        , m_lane(cut.index, id)
        , m_agenda(spool, cut.trackOf(id), sink)
        , m_sink(sink)
        , m_onHost(cut.definitions[id.location].kind != LocationKind::Stream)
        , m_suspended(m_lane.functions.size())
    {
        for (const std::uint64_t open : callsOpenAt(m_lane, m_cut.to))
            m_outlasting[open] = m_lane.times[m_lane.closing(open)] - m_cut.to;
    }

    void play(const QueryProgress& progress)
    {
        m_agenda.moveTo(m_cut.from, hookFirst);
        for (const std::uint64_t open : callsOpenAt(m_lane, m_cut.from))
            push(open, m_cut.from, m_lane.codes[open], m_lane.times[m_lane.closing(open)] > m_cut.from);
        m_agenda.playIn(top());

        constexpr std::uint64_t stride = 1 << 14;
        const std::uint64_t last = m_lane.times.lowerBound(m_cut.to);
        for (std::uint64_t record = m_lane.times.lowerBound(m_cut.from); record < last;) {
            const std::uint64_t count = std::min(stride, last - record);
            progress.advance(count * playingWeight);
            m_lane.scan(record, record + count, [&](std::uint64_t time, std::uint64_t code) {
                m_agenda.moveTo(time, top());
                if (pushes(code))
                    push(record, time, code, true);
                else
                    pop(time, kindOf(code) == RecordKind::Suspend);
                m_agenda.playIn(top());
                ++record;
            });
        }
        while (!m_stack.empty()) {
            m_agenda.moveTo(m_cut.to, top());
            m_agenda.playIn(top());
            pop(m_cut.to, false);
        }
        m_agenda.moveTo(timeLimit, 0);
    }

private:
    struct Frame {
        std::uint64_t call1;
        std::uint32_t number; ///< The lane's own for the function.
        bool kept;
    };

    std::uint64_t top() const { return m_stack.empty() ? 0 : m_stack.back().call1; }

    void push(std::uint64_t record, std::uint64_t time, std::uint64_t code, bool inside)
    {
        const std::uint32_t number = topOf(code);
        const FunctionId function = m_lane.functions[number].id;
        m_stack.push_back({record + 1, number, inside && m_cut.keeps(m_lane, record, function)});
        if (!m_stack.back().kept)
            return;
        // The first stretch of a task that began outside the cut counts as its call.
        const bool resumes = kindOf(code) == RecordKind::Resume && m_suspended[number] > 0;
        m_suspended[number] -= resumes;
        m_opening.facts.clear();
        m_opening = {.function = function, .time = time, .resumes = resumes, .facts = std::move(m_opening.facts)};
        m_agenda.describe(record + 1, m_opening);
        if (m_onHost) {
            if (time == m_cut.from)
                noteClipping(m_cut.cutBefore, time - m_lane.times[record]);
            if (const auto outlasting = m_outlasting.find(record); outlasting != m_outlasting.end())
                noteClipping(m_cut.cutAfter, outlasting->second);
        }
        m_sink.enter(m_opening);
    }

    /// Adds to what an earlier cut took from the call.
    void noteClipping(StringId name, std::uint64_t lost)
    {
        if (lost == 0)
            return;
        const auto earlier = std::ranges::find_if(m_opening.facts, [&](const FactValue& fact) {
            return fact.type == ValueType::Unsigned && m_cut.definitions[fact.name] == m_cut.definitions[name];
        });
        if (earlier == m_opening.facts.end())
            m_opening.facts.push_back({name, ValueType::Unsigned, lost});
        else
            earlier->bits += lost;
    }

    void pop(std::uint64_t time, bool suspends)
    {
        const Frame frame = m_stack.back();
        m_stack.pop_back();
        if (!frame.kept)
            return;
        m_suspended[frame.number] += suspends;
        m_sink.leave(m_lane.functions[frame.number].id, time, suspends);
    }

    const Cut& m_cut;
    const Lane m_lane;
    AgendaReader m_agenda;
    LaneSink& m_sink;
    const bool m_onHost;
    std::vector<Frame> m_stack;
    std::vector<std::uint64_t> m_suspended; ///< How many calls of each of the lane's functions are.
    std::map<std::uint64_t, std::uint64_t> m_outlasting; ///< By opening record: how long a call goes on after the cut.
    Opening m_opening;
};

} // namespace

void Usage::merge(Usage& other)
{
    for (auto& [communicator, ranks] : other.members)
        members[communicator].merge(ranks);
    files.merge(other.files);
    windows.merge(other.windows);
    counters.merge(other.counters);
    copiers.merge(other.copiers);
    lostLaunches += other.lostLaunches;
    earlyWork += other.earlyWork;
    earlyReceives += other.earlyReceives;
}

Replay::Replay(const Cut& cut, const std::filesystem::path& scratch, const std::stop_token& stop)
    : m_cut(cut)
    , m_progress(stop, totalWeight(cut))
    , m_spool(scratch, throwAgendaError)
{
    const KeptInstances instances = findKeptInstances(cut, stop);
    tbb::enumerable_thread_specific<Gathering> gatherings([&] { return Gathering{cut, AgendaWriter(m_spool)}; });
    tbb::parallel_for(std::size_t{0}, cut.definitions.processes.size(), [&](std::size_t rank) {
        const auto process = static_cast<ProcessId>(rank);
        if (!cut.scope.filter.hasRank(process))
            return;
        Gathering& to = gatherings.local();
        to.agenda.beginTask(rank);
        gatherMessages(to, process, stop);
        gatherCollectives(to, process, instances);
        const auto locations = cut.index.locationsOf(process);
        for (std::size_t i = locations.first; i < locations.second; ++i) {
            gatherLocation(to, static_cast<LocationId>(i), stop);
            m_progress.advance(weightOf(cut, static_cast<LocationId>(i)));
        }
    });
    for (Gathering& gathering : gatherings) {
        gathering.agenda.flush();
        m_usage.merge(gathering.usage);
    }
}

void Replay::play(LaneId lane, LaneSink& sink)
{
    m_progress.advance(0);
    LanePlayer(m_cut, lane, m_spool, sink).play(m_progress);
}

std::vector<Problem> recordingProblems(const Definitions& definitions)
{
    std::vector<Problem> problems;
    for (const Problem& problem : definitions.problems) {
        if (problem.kind >= ProblemKind::NotRecorded && problem.kind <= ProblemKind::DamagedJournal)
            problems.push_back(problem);
    }
    return problems;
}

std::vector<Marker> markersIn(const Cut& cut)
{
    const Nanoseconds from(cut.from);
    const Nanoseconds end(cut.end);
    const bool toTheEnd = cut.to > cut.end;
    std::vector<Marker> markers;
    for (const Marker& marker : cut.definitions.markers) {
        if (marker.range.to < from || (!toTheEnd && marker.range.from >= end))
            continue;
        TimeRange& range = markers.emplace_back(marker).range;
        range = {std::max(range.from, from), toTheEnd ? range.to : std::min(range.to, end)};
    }
    return markers;
}

} // namespace warpline::convert
