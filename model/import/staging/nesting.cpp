#include "model/import/staging/nesting.h"

#include "model/import/staging/stage_writer.h"

namespace warpline {

std::vector<SpoolRun> pairBeginsWithEnds(Spool& spool, std::vector<SpoolRun> runs, TrackId track, std::int64_t traceEnd,
                                         LocationBuilder& builder)
{
    StageWriter writer(spool);
    std::vector<std::pair<EventHead, std::vector<std::uint8_t>>> open;
    const auto close = [&](const EventHead& end, std::span<const std::uint8_t> endNotes) {
        auto& [head, notes] = open.back();
        head.kind = EventKind::Call;
        head.span.end = end.span.end;
        head.needsFirstLane |= end.needsFirstLane;
        head.hasEndNotes |= end.hasEndNotes;
        notes.insert(notes.end(), endNotes.begin(), endNotes.end());
        writer.copy(track, head, notes);
        open.pop_back();
    };
    for (RunMerger events(spool, std::move(runs)); events.next();) {
        const EventHead& head = events.head();
        if (head.kind == EventKind::Begin)
            open.emplace_back(head, std::vector(events.notes().begin(), events.notes().end()));
        else if (head.kind != EventKind::End)
            writer.copy(track, head, events.notes());
        else if (open.empty())
            builder.problem(ProblemKind::StrayLeave);
        else
            close(head, events.notes());
    }
    builder.problem(ProblemKind::UnfinishedCall, {}, open.size());
    while (!open.empty())
        close({.span = {traceEnd, traceEnd}}, {});
    writer.flush();
    return spool.takeRuns(track);
}

std::vector<std::uint64_t> findStraddlingCalls(const Spool& spool, std::vector<SpoolRun> runs, LocationBuilder& builder)
{
    struct OpenCall {
        std::int64_t end;
        std::uint64_t place;
        int claim; ///< To the first lane.
    };
    std::vector<OpenCall> open;
    std::vector<std::uint64_t> straddling;
    std::uint64_t place = 0;
    for (RunMerger events(spool, std::move(runs)); events.next(); ++place) {
        if (place % progressStride == 0)
            builder.progress(0);
        const EventHead& head = events.head();
        if (head.kind != EventKind::Call)
            continue;
        while (!open.empty() && open.back().end <= head.span.start)
            open.pop_back();
        const auto endsInside = [&] { return !open.empty() && open.back().end < head.span.end; };
        const int claim = head.needsFirstLane ? 2 : int{!head.mayOverlap};
        for (; endsInside() && open.back().claim < claim; open.pop_back())
            straddling.push_back(open.back().place);
        if (endsInside())
            straddling.push_back(place);
        else
            open.push_back({head.span.end, place, claim});
    }
    std::ranges::sort(straddling);
    return straddling;
}

} // namespace warpline
