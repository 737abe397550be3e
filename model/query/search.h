// Finding calls by their function's name, and stepping through them.
//
// Hits are ordered by start, then lane, then record. None is stored: a search keeps counts for stretches of records,
// about two million at most, and a step replays up to two stretches of each lane that has hits.
#pragma once

#include "model/query/calls.h"

namespace warpline {

struct SearchPattern {
    std::string text;
    bool regularExpression = false;
    bool matchCase = false;

    bool operator==(const SearchPattern&) const = default;
};

/// The pattern as a Filter's `match`. Throws Error, naming the offending part, if it is no regular expression.
std::string searchExpression(const SearchPattern& pattern);

/// Records of one lane, `first` up to `last`, that enter at least one hit.
struct HitStretch {
    std::uint64_t first = 0;
    std::uint64_t last = 0;
    std::uint64_t hitsBefore = 0; ///< In the lane.
};

struct LaneHits {
    LaneId lane;
    std::vector<HitStretch> stretches;
    std::uint64_t total = 0;
};

struct SearchTarget {
    std::vector<bool> functions; ///< For each function, whether it was found and the filter keeps it.
    Bounds<Nanoseconds> duration;
    std::vector<ProcessId> ranks;

    bool operator==(const SearchTarget&) const = default;
};

struct SearchHits : SearchTarget {
    std::vector<LaneHits> lanes; ///< Empty for a remote trace, whose server keeps them.
    std::uint64_t total = 0;
};

/// The calls in the whole trace that the filter keeps and that have the pattern in their full, raw or short name. A
/// resumed task is no new call. Checkpoints give the counts, so only a filter on durations has to replay records.
SearchHits querySearchHits(const Trace& trace, const SearchPattern& pattern, const Filter& filter,
                           const std::stop_token& stop = {});

/// A gap in the order of calls: just before the call that starts at `time` and has that id, whether or not one does.
struct SearchPlace {
    Nanoseconds time{};
    CallId call{{LocationId{0}, 0}, 0};

    static SearchPlace before(const Call& hit) { return {hit.start, hit.id}; }
    static SearchPlace after(const Call& hit) { return {hit.start, {hit.id.lane, hit.id.record + 1}}; }
};

struct SearchHit {
    Call call;
    std::uint64_t number = 0; ///< From 1.
};

/// The first hit after `place`, or the last before it, going round at the ends. Empty only if there are no hits.
std::optional<SearchHit> queryNextHit(const Trace& trace, const SearchHits& hits, SearchPlace place, bool forwards,
                                      const std::stop_token& stop = {});

/// What a server answers to those two.
std::uint64_t countKeptHits(const Trace& trace, const SearchTarget& target, const std::stop_token& stop);
std::optional<SearchHit> nextKeptHit(const Trace& trace, const SearchTarget& target, SearchPlace place, bool forwards,
                                     const std::stop_token& stop);

/// `filter`, narrowed so that of the functions that are drawn it keeps exactly those found.
Filter filterToHits(const Definitions& definitions, const SearchPattern& pattern, const Filter& filter,
                    const SearchHits& hits);

} // namespace warpline
