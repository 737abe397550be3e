// Pairs sends with receives by MPI's rule that messages of one channel do not overtake each other.
//
// A channel is (sender, receiver, communicator, tag). Its k-th send meets its k-th receive in order of posting, never
// of completion. Each receiver first sorts its receives by channel into a scratch file; then each sender walks its
// sends with a cursor for each channel. Memory: 56 bytes for each receive of the processes in hand.
#pragma once

#include "model/index/build/build_context.h"
#include "model/index/build/location_result.h"
#include "model/index/team.h"

namespace warpline {

/// By sender, then channel, then order of posting.
struct ReceiveRow {
    std::uint64_t sender, channel, time, location, call1, postLocation1, postCall1;
};

/// The members may run for several processes at once.
class MessageMatcher {
public:
    MessageMatcher(BuildContext& context, const Sections& ends, std::span<const ProcessSpan> processes,
                   std::span<LocationResult> locations);

    void sortReceives(std::size_t process, SectionWriter& sorted);

    /// After each member has sorted the receives of its processes: tells all where those are.
    void shareReceives(Team& team);

    /// After all receives are sorted. Fills in the layouts of the process's locations.
    void matchSends(std::size_t process, const Sections& sorted);

    /// After all sends are matched. Only the leader's `problems` gain any.
    void countUnmatchedReceives(Team& team, ProblemLog& problems) const;

private:
    std::uint64_t call1Of(std::size_t location, const EndRow& end) const;

    template <class Visit>
    void visitEnds(std::size_t process, Table<EndRow> LocationResult::*side, Visit&& visit) const;

    BuildContext& m_context;
    const Sections& m_ends;
    std::span<const ProcessSpan> m_processes;
    std::span<LocationResult> m_locations;
    std::vector<Table<ReceiveRow>> m_receives;
    std::vector<std::atomic<std::uint64_t>> m_matched; ///< For each receiver.
};

} // namespace warpline
