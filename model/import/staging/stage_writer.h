// Puts events on the tracks of a stage. Each thread has a writer of its own, which holds up to 16 MiB.
#pragma once

#include "model/import/staging/spool.h"
#include "model/import/staging/staged_event.h"

namespace warpline {

/// An event is one of the first six functions, followed by any of the rest, which add to it. `order` is the event's
/// place in its file. It settles ties: of two calls over the same span, the earlier is the outer.
class StageWriter {
public:
    explicit StageWriter(Spool& spool);

    /// Nests with the track's other calls. Where two overlap without nesting, one goes to an extra lane and counts as
    /// a problem: the later, unless it launches or communicates.
    void call(TrackId track, FunctionId function, Span span, std::uint64_t order);

    /// The two ends of a call. An end closes the innermost open one.
    void begin(TrackId track, FunctionId function, std::int64_t time, std::uint64_t order);
    void end(TrackId track, std::int64_t time, std::uint64_t order);

    /// An interval that need not nest: an asynchronous range, an annotation or a wait on a stream. It leaves the first
    /// lane to calls and work.
    void range(TrackId track, FunctionId function, Span span, std::uint64_t order);

    /// A kernel, copy or memset. The row's times and place are filled in later.
    void work(TrackId track, const OperationRow& row, Span span, std::uint64_t order);

    /// Nothing by itself: what is added to it goes to the call or work that is open at that time.
    void point(TrackId track, std::int64_t time, std::uint64_t order);

    /// On a call that the format allows to overlap others: it nests where it can, and else gives way with no problem.
    void mayOverlap() { m_last->heads.back().mayOverlap = true; }

    /// `value` is the bits of a number or a StringId.
    void fact(StringId name, ValueType type, std::uint64_t value);

    /// On a call: it launches what has the same id in its process. On work or a range: that call launched it.
    void correlation(std::uint64_t id);

    /// The same for a format that has no ids, whose launches pair up with their work in order.
    void launch(LaunchKey key);

    /// As in LocationBuilder. `peer` is a world rank, whose file may be absent.
    void send(const MessageEnd& end, Edge edge = Edge::Start);
    void receive(const MessageEnd& end, Edge edge = Edge::End);
    void cancel(std::uint64_t request);

    /// A collective that lasts as long as the call or the work.
    void collective(const CollectivePart& part);

    /// As in LocationBuilder. On a call they happen at its start and its end.
    void beginCollective(std::optional<std::uint64_t> request);
    void endCollective(const CollectivePart& part, std::optional<std::uint64_t> request);
    void beginIo(std::uint64_t key, StringId file, StringId operation);
    void endIo(std::uint64_t key, std::uint64_t bytes);
    void oneSided(OneSidedKind kind, ProcessId peer, StringId window, std::uint64_t bytes);

    /// Happens at the event's start. `value` is the bits of the counter's type.
    void sample(CounterId counter, std::uint64_t value);

    /// An event that has been read back from the spool.
    void copy(TrackId track, const EventHead& head, std::span<const std::uint8_t> notes);

    /// For a trace that comes from an index. These two come directly after their event: a begin outside any call is
    /// that of work on the first lane; a begin resumes a task's call, or an end suspends it.
    void asWork(const OperationRow& row);
    void taskSwitch();

    /// Likewise: a copy that a thread makes, and that has no box.
    void beginCopy(std::uint64_t key, const OperationRow& row);
    void endCopy(std::uint64_t key);

    /// Hands all events to the spool. Call it before the writer goes.
    void flush();

private:
    void add(TrackId track, const EventHead& head);
    void note(NoteKind kind, Edge edge, std::initializer_list<std::uint64_t> values);
    void message(NoteKind kind, const MessageEnd& end, Edge edge);
    void needRank(ProcessId rank);

    struct Pending {
        std::vector<EventHead> heads;
        std::vector<std::uint8_t> notes;
    };

    Spool& m_spool;
    std::unordered_map<TrackId, Pending> m_tracks;
    TrackId m_lastTrack = TrackId::None;
    Pending* m_last = nullptr;
    std::size_t m_bytes = 0;
    std::uint32_t m_ranks = 0;
};

} // namespace warpline
