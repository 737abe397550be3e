// The index keeps a message with its sender and a collective by its end, but a writer needs all that happens on a
// lane in order of time. The agenda sorts that on disk, and hangs each entry on the call that it belongs in.
#pragma once

#include "model/export/convert/steps.h"
#include "model/import/staging/spool.h"

#include <unordered_map>

namespace warpline::convert {

/// A `hook` is a call1 of the lane, or one of these, which place an entry around all else at its instant.
inline constexpr std::uint64_t hookFirst = timeLimit;
inline constexpr std::uint64_t hookLast = timeLimit + 1;

struct Slot {
    TrackId track;
    std::uint64_t time;
    std::uint64_t hook;
};

/// Holds up to 8 MiB. Entries of one slot keep the order of their adding.
class AgendaWriter {
public:
    explicit AgendaWriter(Spool& spool);

    /// Entries of an earlier task come first, whichever thread has it.
    void beginTask(std::uint64_t task) { m_order = task << 40; }

    void step(const Slot& slot, const Step& step);

    /// These describe the call that the slot's hook names. Its time is the call's start.
    void fact(const Slot& slot, const FactValue& fact);
    void work(const Slot& slot, const OperationRow& row);
    void link(const Slot& slot, std::uint64_t link, LocationId launcher, std::uint64_t launchTime);

    void flush();

private:
    enum class Entry : std::uint8_t { Step, Fact, Work, Link };
    friend class AgendaReader;

    struct Pending {
        std::vector<EventHead> heads;
        std::vector<std::uint8_t> notes;
    };

    void add(const Slot& slot, Entry entry, std::initializer_list<std::uint64_t> values);

    Spool& m_spool;
    std::unordered_map<TrackId, Pending> m_tracks;
    std::size_t m_bytes = 0;
    std::uint64_t m_order = 0;
};

/// Holds the entries of one instant.
class AgendaReader {
public:
    AgendaReader(Spool& spool, TrackId track, LaneSink& sink);

    /// Hands over the steps of all earlier instants, and those that come first at `time`. `top` is the call that has
    /// been on top since the last instant.
    void moveTo(std::uint64_t time, std::uint64_t top);

    /// Hands over this instant's steps in one call, unless that has been done.
    void playIn(std::uint64_t hook);

    void describe(std::uint64_t hook, Opening& opening) const;

private:
    struct Held {
        std::uint64_t hook;
        std::size_t at;
        std::size_t bytes;
        bool played = false;
    };

    void load(std::uint64_t time);
    void play(Held& held);
    void playRest();
    std::size_t firstOf(std::uint64_t hook) const;

    RunMerger m_merger;
    LaneSink& m_sink;
    bool m_more;
    std::optional<std::uint64_t> m_now;
    std::vector<Held> m_held; ///< By hook.
    std::vector<std::uint8_t> m_notes;
};

} // namespace warpline::convert
