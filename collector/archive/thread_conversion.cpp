#include "collector/archive/thread_conversion.h"

#include <utility>

namespace warpline::archive {
namespace {

using namespace journal;

class ThreadConverter {
public:
    ThreadConverter(const ThreadInput& input, Otf2Writer& writer)
        : m_in(input)
        , m_writer(writer)
        , m_stream(input.process, writer, input.thread.location)
        , m_life{std::max(input.thread.start.time, input.process.start.time),
                 input.thread.end != 0 ? input.thread.end : input.process.end}
        , m_window(input.process.windows.data())
        , m_late(input.lateCalls)
    {
    }

    ThreadOutcome convert()
    {
        m_in.thread.journal.forEach([&](RecordView record) {
            if (isEvent(record.kind()) && timeOf(record) <= m_in.process.end && advanceTo(timeOf(record)))
                write(record, timeOf(record));
        });
        advanceTo(UINT64_MAX);
        m_stream.close(m_outcome.span);
        return m_outcome;
    }

private:
    enum class Source : std::uint8_t { Life, Call, Range, Mark, Late };

    struct Frame {
        OTF2_RegionRef reference;
        Source source;
        RegionId region{};
        std::uint64_t detail = 0; ///< A range's number, or a late call's end.
    };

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
        if (from > std::min(m_window->to, m_life.to))
            return;
        if (const std::uint32_t creation = m_in.thread.start.creation; creation != 0 && from == m_life.from) {
            m_writer.check(
                OTF2_EvtWriter_ThreadBegin(m_stream.out(), nullptr, m_stream.stamp(from), m_in.contingent, creation));
            m_begun = true;
        }
        if (m_in.outermost != OTF2_UNDEFINED_REGION)
            push({m_in.outermost, Source::Life}, from);
    }

    void closeWindow()
    {
        m_inWindow = false;
        const std::uint64_t to = std::min(m_window->to, m_life.to);
        if (!m_stack.empty() && m_stack.back().source == Source::Mark)
            popTo(m_stack.size() - 1, 0);
        if (to == m_in.process.end && !m_stack.empty() && m_stack.back().source != Source::Late) {
            const auto region = m_in.process.regions.find(m_stack.back().region);
            m_outcome.lastCall = region == m_in.process.regions.end() ? nullptr : &region->second;
            if (m_outcome.lastCall && m_in.process.interrupted)
                m_stream.remark("never returned", "the process was killed or crashed", to);
        }
        popTo(0, to);
        if (to == m_life.to && std::exchange(m_begun, false))
            m_writer.check(OTF2_EvtWriter_ThreadEnd(m_stream.out(), nullptr, m_stream.stamp(to), m_in.contingent,
                                                    OTF2_UNDEFINED_UINT64));
    }

    void writeLateCalls(std::uint64_t until)
    {
        while (!m_late.empty() || (!m_stack.empty() && m_stack.back().source == Source::Late)) {
            const std::uint64_t next = m_late.empty() ? UINT64_MAX : m_late.front().start;
            const Frame* top = m_stack.empty() ? nullptr : &m_stack.back();
            if (top && top->source == Source::Late && top->detail <= std::min(until, next)) {
                popTo(m_stack.size() - 1, top->detail);
            } else if (next >= until) {
                return;
            } else if (top && top->source == Source::Mark) {
                popTo(m_stack.size() - 1, 0);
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
        m_in.gpu.describe(call, m_attributes.get());
        m_stack.push_back({m_stream.referenceOf(call.region), Source::Late, call.region, call.end});
        m_stream.enter(m_stack.back().reference, std::max(call.start, m_window->from), m_attributes.get());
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
        if (!m_stack.empty() && m_stack.back().source == Source::Mark)
            popTo(m_stack.size() - 1, 0); // It was kept open for its values.
        m_inFreeRange = false;

        if (kind == Enter::kind || kind == Mark::kind) {
            push({m_stream.referenceOf(region), kind == Enter::kind ? Source::Call : Source::Mark, region}, time);
        } else if (kind == Leave::kind) {
            popThrough([&](const Frame& frame) { return frame.source == Source::Call && frame.region == region; },
                       time);
        } else if (kind == RangeBegin::kind || kind == FreeRangeBegin::kind) {
            const std::uint64_t range = record.as<RangeBegin>().range;
            m_inFreeRange = m_in.freeRanges.contains(range);
            if (!m_inFreeRange)
                push({m_stream.referenceOf(region), Source::Range, region, range}, time);
        } else if (kind == RangeEnd::kind) {
            const std::uint64_t range = record.as<RangeEnd>().range;
            popThrough([&](const Frame& frame) { return frame.source == Source::Range && frame.detail == range; },
                       time);
        } else if (kind == ThreadCreate::kind && m_in.creations.contains(record.head().id)) {
            m_writer.check(OTF2_EvtWriter_ThreadCreate(m_stream.out(), nullptr, m_stream.stamp(time), m_in.contingent,
                                                       record.head().id));
        } else if (kind >= 64) {
            m_in.mpi.write(m_in.processNumber, record, m_stream.out(), m_stream.stamp(time));
        }
    }

    void push(const Frame& frame, std::uint64_t time)
    {
        m_stack.push_back(frame);
        m_stream.enter(frame.reference, time);
    }

    /// A `time` of 0 stands for that of the last event.
    void popTo(std::size_t depth, std::uint64_t time)
    {
        for (; m_stack.size() > depth; m_stack.pop_back())
            m_stream.leave(m_stack.back().reference, std::max(time, m_life.from));
    }

    template <class Matches>
    void popThrough(Matches matches, std::uint64_t time)
    {
        const auto frame = std::find_if(m_stack.rbegin(), m_stack.rend(), matches);
        if (frame != m_stack.rend())
            popTo(frame.base() - m_stack.begin() - 1, time);
    }

    const ThreadInput& m_in;
    Otf2Writer& m_writer;
    EventStream m_stream;
    const Interval m_life;
    const Interval* m_window;
    bool m_inWindow = false;
    bool m_begun = false;
    bool m_inFreeRange = false; ///< Values that follow belong to it.
    std::span<const LateCall> m_late;
    std::vector<Frame> m_stack;
    std::unique_ptr<OTF2_AttributeList, decltype(&OTF2_AttributeList_Delete)> m_attributes{OTF2_AttributeList_New(),
                                                                                           OTF2_AttributeList_Delete};
    ThreadOutcome m_outcome;
};

} // namespace

ThreadOutcome convertThread(const ThreadInput& input, Otf2Writer& writer)
{
    return ThreadConverter(input, writer).convert();
}

} // namespace warpline::archive
