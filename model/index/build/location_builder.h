// Takes one location's events in time order, repairs them, and writes its part of the index. Importers feed it.
#pragma once

#include "model/index/build/lane_builder.h"
#include "model/index/build/location_result.h"
#include "model/trace/operations.h"

#include <deque>

namespace warpline {

/// A kernel, copy or mark on a GPU. The builder fills in the row's times and place.
struct Work {
    OperationRow row{};
    LaunchKey launch;
};

struct MessageEnd {
    EndKind kind = EndKind::Blocking;
    ProcessId peer{};
    CommunicatorId communicator{};
    std::uint32_t tag = 0;
    std::uint64_t bytes = 0;
    std::uint64_t request = 0;
};

struct CollectivePart {
    StringId operation;
    CommunicatorId communicator;
    ProcessId root;
    std::uint64_t sent;
    std::uint64_t received;
};

/// Where work is drawn.
enum class Box : std::uint8_t { FirstFreeLane, ExtraLane, None };

/// Everything happens at the time last given to advanceTo().
class LocationBuilder {
public:
    using TaskKey = std::array<std::uint64_t, 2>; ///< All zero for the thread's own task.

    LocationBuilder(BuildContext& context, LocationId location);

    /// `time` is below timeLimit.
    [[gnu::always_inline]] void advanceTo(std::uint64_t time)
    {
        time = std::max<std::int64_t>(static_cast<std::int64_t>(time) + m_shift, 0);
        if (time < m_now) [[unlikely]]
            noteBackwardTime();
        else
            m_now = time;
    }

    std::uint64_t now() const { return m_now; }
    const LaneBuilder::Frame& topCall() const { return m_main.top(); }
    std::size_t depth() const { return m_main.depth(); }

    void enter(FunctionId function) { m_main.push(m_now, function); }

    void leave(FunctionId function)
    {
        if (m_main.top().function == function) [[likely]]
            m_main.pop(m_now);
        else
            leaveOutOfOrder(function);
    }

    /// The quick way to enter or leave: `known` is from an earlier topCall(). If it fails, enter() or leave() won't.
    [[gnu::always_inline]] bool tryCall(bool leaves, LaneBuilder::Numbered known)
    {
        return m_main.tryCall(m_now, leaves, known);
    }

    /// For an importer that has another core write the first lane; see LaneBuilder::holdBatches().
    LaneBuilder& firstLane() { return m_main; }

    /// Suspends the calls of the current task and resumes those of `task`. Each team has tasks of its own.
    void switchTask(TaskKey task);
    void beginTeam();
    void endTeam();

    /// For a trace that has already turned its switches into stretches of calls.
    void suspend() { m_main.pop(m_now, RecordKind::Suspend); }
    void resume(FunctionId function) { m_main.push(m_now, function, RecordKind::Resume); }

    /// Work never nests. Returns a ticket. A location that uses Box::ExtraLane must also use its first lane.
    /// A duration in the row is the whole length of work whose box a cut has ended early.
    std::uint64_t beginWork(const Work& work, Box box = Box::FirstFreeLane);
    Work& openWork(std::uint64_t ticket) { return m_work[ticket - m_operations.size()].work; }
    void endWork(std::uint64_t ticket);

    /// Says that the top call launches work.
    void launch(LaunchKey key);

    /// A named value for the top call, or for some open work. `value` is the bits of a number or a StringId.
    void fact(StringId name, ValueType type, std::uint64_t value, std::optional<std::uint64_t> ticket = {});

    /// A posted send and a completed receive carry the message's envelope; their other halves only the request.
    void send(const MessageEnd& end)
    {
        tie(m_main);
        m_sends.add(endRow(end));
    }

    void receive(const MessageEnd& end);
    void cancel(std::uint64_t request);

    /// Without a request these are blocking.
    void beginCollective(std::optional<std::uint64_t> request = {});
    void endCollective(const CollectivePart& part, std::optional<std::uint64_t> request = {});

    /// A collective that began with some open work, such as an NCCL kernel, and ends now.
    void endCollectiveOfWork(const CollectivePart& part, std::uint64_t ticket);

    void oneSided(OneSidedKind kind, ProcessId peer, StringId window, std::uint64_t bytes);

    using IoKey = std::pair<std::uint64_t, std::uint64_t>;
    void beginIo(IoKey key, StringId file, StringId operation);
    /// Without `bytes` it was cancelled.
    void endIo(IoKey key, std::optional<std::uint64_t> bytes);

    /// `value` is the bits of the counter's type.
    void sample(CounterId counter, std::uint64_t value);

    void countEvents(std::uint64_t count) { m_result.events += count; }
    void progress(std::uint64_t work) { m_context.progress.add(work); }

    /// The example names this location, the time and `detail`.
    void problem(ProblemKind kind, std::string_view detail = {}, std::uint64_t count = 1);

    /// The events stop before their proper end, so open calls end here rather than with the trace.
    void markCut() { m_cut = true; }
    bool needsTraceEnd() const;

    LocationResult finish(std::uint64_t traceEnd);

private:
    struct OpenWork {
        Work work;
        bool open;
    };

    struct Team {
        TaskKey task{};
        std::size_t base = 0; ///< The depth below the current task's calls.
    };

    EndRow endRow(const MessageEnd& end) const
    {
        return {m_now,   indexOf(end.kind), topCall().call1, indexOf(end.peer), indexOf(end.communicator),
                end.tag, end.bytes,         end.request};
    }

    /// Says that the top call of `lane` is tied to another location; see tiesBesideRange.
    void tie(LaneBuilder& lane, bool byLaunch = false)
    {
        if (m_context.range && (byLaunch || m_now > m_context.range->to)) [[unlikely]]
            pinBesideRange(lane);
    }

    void pinBesideRange(LaneBuilder& lane);
    void noteBackwardTime();
    void leaveOutOfOrder(FunctionId function);
    std::size_t freeLane(Box box);
    void closeCalls();
    std::string_view nameOf(FunctionId function) const { return m_context.definitions[function].rawName; }

    BuildContext& m_context;
    LocationId m_location;
    std::int64_t m_shift;
    LocationResult m_result;
    std::uint64_t m_now = 0;
    bool m_cut = false;
    std::size_t m_lateTies = 0; ///< Pinned after the range.
    std::uint64_t m_lastTie = 0;
    std::deque<LaneBuilder> m_lanes;
    LaneBuilder& m_main;
    std::vector<Team> m_teams{1};
    std::map<TaskKey, std::vector<FunctionId>> m_suspended;

    std::deque<OpenWork> m_work; ///< From the oldest that is still open.
    std::vector<std::size_t> m_freeLanes; ///< A heap of those past the first.
    std::vector<std::uint64_t> m_collectiveStarts;
    std::map<IoKey, IoRow> m_openIo;
    std::map<CounterId, TableWriter<SampleRow>> m_series;

    SectionWriter& m_tables = m_context.range ? m_context.scratch : m_context.out;
    TableWriter<OperationRow> m_operations{m_tables};
    TableWriter<ArrivalRow> m_arrivals{m_tables};
    TableWriter<CollectiveRow> m_collectives{m_tables};
    TableWriter<OneSidedRow> m_oneSided{m_tables};
    TableWriter<IoRow> m_io{m_tables};
    TableWriter<FactRow> m_facts{m_tables};
    TableWriter<EndRow> m_sends{m_context.scratch};
    TableWriter<EndRow> m_receives{m_context.scratch};
    TableWriter<LaunchRow> m_launches{m_context.scratch};
    TableWriter<LaunchRow> m_launchedOperations{m_context.scratch};
};

} // namespace warpline
