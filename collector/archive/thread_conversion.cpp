#include "collector/archive/thread_conversion.h"

#include "collector/archive/call_stack.h"
#include "collector/journal/mpi_records.h"

#include <utility>

namespace warpline::archive {
namespace {

using namespace journal;

std::unique_ptr<SampledFrames> sampledFramesOf(const ThreadInput& input, EventStream& stream, Otf2Writer& writer)
{
    if (!input.thread.kinds[SampledPath::kind] && !input.thread.kinds[CallerPath::kind])
        return nullptr;
    return std::make_unique<SampledFrames>(ThreadPaths(input.process, input.thread, input.shared.code, writer), stream,
                                           writer);
}

class ThreadConverter {
public:
    ThreadConverter(const ThreadInput& input, Otf2Writer& writer)
        : m_in(input)
        , m_writer(writer)
        , m_stream(input.process, writer, input.thread.location)
        , m_sampled(sampledFramesOf(input, m_stream, writer))
        , m_stack(input.process, m_stream, m_sampled.get())
        , m_life{std::max(input.thread.start.time, input.process.start.time),
                 input.thread.end != 0 ? input.thread.end : input.process.end}
        , m_window(input.process.windows.data())
        , m_late(input.lateCalls)
    {
    }

    ThreadOutcome convert()
    {
        m_in.thread.journal.forEach([&](RecordView record) {
            const Kind kind = record.kind();
            const bool inWindow = isEvent(kind) && timeOf(record) <= m_in.process.end && advanceTo(timeOf(record));
            if (kind == SampledPath::kind || kind == CallerPath::kind) {
                endMark();
                m_sampled->follow(record, inWindow);
            } else if (inWindow) {
                write(record, timeOf(record));
            }
        });
        advanceTo(UINT64_MAX);
        m_stream.close(m_outcome.span);
        return m_outcome;
    }

private:
    /// Writes all that precedes `time` and is not in the journal. Returns whether `time` is in a window.
    bool advanceTo(std::uint64_t time)
    {
        for (const Interval* const end = std::to_address(m_in.process.windows.end()); m_window != end; ++m_window) {
            if (time < m_window->from)
                return false;
            if (!m_inWindow)
                openWindow();
            writeLateCalls(std::min(time, m_window->to));
            if (time <= m_window->to)
                return true;
            closeWindow();
        }
        return false;
    }

    void openWindow()
    {
        m_inWindow = true;
        const std::uint64_t from = std::max(m_window->from, m_life.from);
        if (m_sampled)
            m_sampled->openWindow(from);
        if (from > std::min(m_window->to, m_life.to))
            return;
        if (const std::uint32_t creation = m_in.thread.start.creation; creation != 0 && from == m_life.from) {
            m_writer.check(
                OTF2_EvtWriter_ThreadBegin(m_stream.out(), nullptr, m_stream.stamp(from), m_in.contingent, creation));
            m_begun = true;
        }
        if (m_in.outermost != OTF2_UNDEFINED_REGION)
            m_stack.push({m_in.outermost, FrameSource::Life}, from);
    }

    void closeWindow()
    {
        m_inWindow = false;
        const std::uint64_t to = std::min(m_window->to, m_life.to);
        endMark();
        if (to == m_in.process.end && m_stack.top() && !m_stack.topIs(FrameSource::Timed)) {
            m_outcome.lastCall = m_stack.regionOf(m_stack.top()->region);
            if (m_outcome.lastCall && m_in.process.interrupted)
                m_stream.remark("never returned", "the process was killed or crashed", to);
        }
        while (m_stack.top())
            m_stack.pop(std::max(to, m_life.from));
        if (m_sampled)
            m_sampled->closeWindow(to);
        if (to == m_life.to && std::exchange(m_begun, false))
            m_writer.check(OTF2_EvtWriter_ThreadEnd(m_stream.out(), nullptr, m_stream.stamp(to), m_in.contingent,
                                                    OTF2_UNDEFINED_UINT64));
    }

    void endMark()
    {
        if (m_stack.topIs(FrameSource::Mark))
            m_stack.pop(m_life.from);
    }

    void writeLateCalls(std::uint64_t until)
    {
        while (!m_late.empty() || m_stack.topIs(FrameSource::Timed)) {
            const std::uint64_t next = m_late.empty() ? UINT64_MAX : m_late.front().start;
            if (m_stack.topIs(FrameSource::Timed) && m_stack.top()->detail <= std::min(until, next)) {
                m_stack.pop(std::max(m_stack.top()->detail, m_life.from));
            } else if (next >= until) {
                return;
            } else if (m_stack.topIs(FrameSource::Mark)) {
                endMark();
            } else {
                enterLateCall(m_late.front());
                m_late = m_late.subspan(1);
            }
        }
    }

    void enterLateCall(const LateCall& call)
    {
        if (call.end < m_window->from)
            return;
        m_in.gpu.describe(call, m_stack.attributes());
        m_stack.push({m_stream.referenceOf(call.region), FrameSource::Timed, call.region, call.end},
                     std::max(call.start, m_window->from), call.correlation());
    }

    void write(RecordView record, std::uint64_t time)
    {
        const Kind kind = record.kind();
        const RegionId region{record.head().id};
        if (kind == Value::kind) {
            if (!m_inFreeRange)
                m_stream.value(record, time);
            return;
        }
        endMark();
        m_inFreeRange = false;

        if (kind == Enter::kind || kind == Mark::kind) {
            if (m_stack.topIs(FrameSource::Timed) && hasKind(region, RegionKind::OpenMpParallel))
                leaveTeamEarly(time);
            m_stack.push(
                {m_stream.referenceOf(region), kind == Enter::kind ? FrameSource::Call : FrameSource::Mark, region},
                time);
        } else if (kind == Leave::kind) {
            if (m_stack.uncover(
                    [&](const OpenFrame& frame) { return frame.source == FrameSource::Call && frame.region == region; },
                    time))
                m_stack.pop(time);
        } else if (kind == RangeBegin::kind || kind == FreeRangeBegin::kind) {
            const std::uint64_t range = record.as<RangeBegin>().range;
            m_inFreeRange = m_in.freeRanges.contains(range);
            if (!m_inFreeRange)
                m_stack.push({m_stream.referenceOf(region), FrameSource::Range, region, range}, time);
        } else if (kind == RangeEnd::kind) {
            const std::uint64_t range = record.as<RangeEnd>().range;
            if (m_stack.uncover(
                    [&](const OpenFrame& frame) { return frame.source == FrameSource::Range && frame.detail == range; },
                    time))
                m_stack.pop(time);
        } else if (kind == TeamWait::kind) {
            awaitTeam(record.as<TeamWait>());
        } else if (kind == CounterReading::kind) {
            m_stream.reading(record.as<CounterReading>());
        } else if (kind == NcclOperation::kind) {
            beginLoneCollective(record.as<NcclOperation>());
        } else if (kind == ThreadCreate::kind && m_in.creations.contains(record.head().id)) {
            m_writer.check(OTF2_EvtWriter_ThreadCreate(m_stream.out(), nullptr, m_stream.stamp(time), m_in.contingent,
                                                       record.head().id));
        } else if (kind >= firstMpiKind) {
            m_in.shared.mpi.write(m_in.processNumber, record, m_stream.out(), m_stream.stamp(time));
        }
    }

    bool hasKind(RegionId id, RegionKind kind) const
    {
        const RecordedRegion* region = m_stack.regionOf(id);
        return region && region->kind == kind;
    }

    void awaitTeam(const TeamWait& wait)
    {
        const auto isParallel = [&](const OpenFrame& frame) {
            return frame.source == FrameSource::Call && hasKind(frame.region, RegionKind::OpenMpParallel);
        };
        OpenFrame* const parallel = m_stack.uncover(isParallel, wait.time);
        if (!parallel)
            return;
        const auto team = std::ranges::lower_bound(m_in.teamEnds, std::pair(wait.team, std::uint64_t{0}));
        const std::uint64_t end = team != m_in.teamEnds.end() && team->first == wait.team ? team->second : UINT64_MAX;
        parallel->source = FrameSource::Timed;
        parallel->detail = end;
        if (const RegionId barrier{wait.head.id}; barrier != RegionId::None)
            m_stack.push({m_stream.referenceOf(barrier), FrameSource::Timed, barrier, end}, wait.time);
    }

    /// With nested parallelism, another team can take a worker before the first has noted its end.
    void leaveTeamEarly(std::uint64_t time)
    {
        for (const RegionKind kind : {RegionKind::OpenMpImplicitBarrier, RegionKind::OpenMpParallel}) {
            if (m_stack.topIs(FrameSource::Timed) && hasKind(m_stack.top()->region, kind))
                m_stack.pop(time);
        }
    }

    /// It has no kernel of NCCL's, so it lasts as long as its call.
    void beginLoneCollective(const NcclOperation& operation)
    {
        const NcclCommunicators& nccl = m_in.shared.nccl;
        if (!m_stack.topIs(FrameSource::Range) || m_stack.top()->beforeLeave || !nccl.isAlone(m_in.process, operation))
            return;
        nccl.begin(m_in.process, operation, m_stream.out(), m_stream.stamp(operation.time));
        m_stack.top()->beforeLeave = [this, &nccl, operation](std::uint64_t time) {
            nccl.end(m_in.process, operation, m_stream.out(), m_stream.stamp(time));
        };
    }

    const ThreadInput& m_in;
    Otf2Writer& m_writer;
    EventStream m_stream;
    const std::unique_ptr<SampledFrames> m_sampled;
    CallStack m_stack;
    const Interval m_life;
    const Interval* m_window;
    bool m_inWindow = false;
    bool m_begun = false;
    bool m_inFreeRange = false; ///< Values that follow belong to it.
    std::span<const LateCall> m_late;
    ThreadOutcome m_outcome;
};

} // namespace

ThreadOutcome convertThread(const ThreadInput& input, Otf2Writer& writer)
{
    return ThreadConverter(input, writer).convert();
}

} // namespace warpline::archive
