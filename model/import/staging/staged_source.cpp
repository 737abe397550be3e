#include "model/import/staging/staged_source.h"

#include "model/import/staging/event_feeder.h"
#include "model/import/staging/nesting.h"

namespace warpline {

std::uint64_t StagedSource::weight(LocationId location) const
{
    std::uint64_t events = 0;
    for (const SpoolRun& run : runs[indexOf(location)])
        events += run.events;
    return events;
}

void StagedSource::read(LocationId location, LocationBuilder& builder)
{
    builder.countEvents(weight(location));
    std::vector<SpoolRun> own = runs[indexOf(location)];
    const auto has
        = [&](EventKind kind) { return std::ranges::any_of(own, [&](const SpoolRun& run) { return run.has(kind); }); };
    if (has(EventKind::Call) && (has(EventKind::Begin) || has(EventKind::End)))
        own = pairBeginsWithEnds(*spool, own, static_cast<TrackId>(tracks + indexOf(location)), traceEnd, builder);
    const auto straddling
        = has(EventKind::Call) ? findStraddlingCalls(*spool, own, builder) : std::vector<std::uint64_t>{};

    EventFeeder feeder(builder, definitions, ids, has(EventKind::Call) || has(EventKind::Begin), has(EventKind::Work));
    auto nextStraddling = straddling.begin();
    std::uint64_t place = 0;
    for (RunMerger events(*spool, own); events.next();) {
        const bool straddles = nextStraddling != straddling.end() && *nextStraddling == place;
        nextStraddling += straddles ? 1 : 0;
        feeder.feed(events.head(), events.notes(), straddles);
        if (++place % progressStride == 0)
            builder.progress(progressStride);
    }
    feeder.finish();
    builder.progress(place % progressStride);
}

} // namespace warpline
