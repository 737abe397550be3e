#include "model/query/search.h"

#include "model/query/call_scanner.h"
#include "model/query/forwarding.h"
#include "model/query/kept_result.h"

#include <re2/re2.h>
#include <tbb/parallel_for.h>

#include <algorithm>
#include <iterator>
#include <tuple>

namespace warpline {
namespace {

constexpr std::uint64_t shortestHitStretch = 2048;
constexpr std::uint64_t mostHitStretches = 1 << 20;

/// Finds the hits of one lane.
class HitReader {
public:
    HitReader(const Index& index, LaneId id, const SearchHits& hits)
        : lane(index, id)
        , m_hits(hits)
        , m_definitions(index.definitions())
    {
    }

    /// Whether a call's function is not enough to make it a hit. The index of a time range also holds calls beside it.
    bool needsTimes() const { return m_hits.duration.isSet() || m_definitions.part.isTimeRange(); }

    /// Takes the lane's number for a function.
    bool wants(std::size_t number) const { return number > 0 && m_hits.functions[indexOf(lane.functions[number].id)]; }

    /// The records that enter a hit, ascending.
    std::vector<std::uint64_t> hitsIn(std::uint64_t first, std::uint64_t last) const
    {
        struct Open {
            std::uint64_t record, time;
            bool wanted;
        };
        std::vector<std::uint64_t> found;
        std::vector<Open> stack;
        const TimeRange whole = m_definitions.wholeRange();
        const auto close = [&](std::uint64_t time) {
            const TimeRange call{Nanoseconds(stack.back().time), Nanoseconds(time)};
            if (m_hits.duration.contains(call.length())
                && (whole.contains(call.from) || (call.from < whole.to && call.to > whole.from)))
                found.push_back(stack.back().record);
        };
        const bool timed = needsTimes();
        std::uint64_t record = first;
        lane.scan(first, last, [&](std::uint64_t time, std::uint64_t code) {
            const bool wanted = kindOf(code) == RecordKind::Enter && wants(topOf(code));
            if (!timed) {
                if (wanted)
                    found.push_back(record);
            } else if (pushes(code)) {
                stack.push_back({record, time, wanted});
            } else if (!stack.empty()) {
                if (stack.back().wanted)
                    close(time);
                stack.pop_back();
            }
            ++record;
        });
        for (; !stack.empty(); stack.pop_back()) {
            if (stack.back().wanted)
                close(lane.times[lane.closing(stack.back().record)]);
        }
        if (timed)
            std::ranges::sort(found);
        return found;
    }

    const Lane lane;

private:
    const SearchHits& m_hits;
    const Definitions& m_definitions;
};

/// No stretch gets longer than `longest` records.
LaneHits countLaneHits(const Index& index, LaneId id, const SearchHits& hits, std::uint64_t longest,
                       const QueryProgress& progress)
{
    const HitReader reader(index, id, hits);
    LaneHits result{id};
    std::vector<std::size_t> numbers;
    for (std::size_t number = 0; number < reader.lane.functions.size(); ++number) {
        if (reader.wants(number))
            numbers.push_back(number);
    }
    if (numbers.empty()) {
        progress.advance(reader.lane.size());
        return result;
    }
    const auto add = [&](std::uint64_t first, std::uint64_t last, std::uint64_t count) {
        progress.advance(last - first);
        if (count == 0)
            return;
        if (result.stretches.empty() || last - result.stretches.back().first > longest)
            result.stretches.push_back({first, last, result.total});
        result.stretches.back().last = last;
        result.total += count;
    };
    const auto totals = index.read(reader.lane.layout.totals);
    const ColumnReader& calls = totals.column(&TotalsRow::calls);
    std::uint64_t first = 0;
    std::uint64_t before = 0;
    index.read(reader.lane.layout.checkpoints).scan([&](std::uint64_t, const CheckpointRow& checkpoint) {
        std::uint64_t sum = 0;
        for (std::size_t i = 0; i < numbers.size() && numbers[i] < checkpoint.functions; ++i)
            sum += calls[checkpoint.firstTotals + numbers[i]];
        const std::uint64_t last = checkpoint.record;
        if (sum == before || (!reader.needsTimes() && last - first <= longest)) {
            add(first, last, sum - before);
        } else {
            for (std::uint64_t from = first; from < last; from += longest) {
                const std::uint64_t to = std::min(from + longest, last);
                add(from, to, reader.hitsIn(from, to).size());
            }
        }
        first = last;
        before = sum;
    });
    return result;
}

SearchHits countHits(const Trace& trace, const SearchTarget& target, const std::stop_token& stop)
{
    const Definitions& definitions = trace.definitions();
    SearchHits hits{target};
    const std::vector<LaneId> lanes = lanesOf(definitions, matchingLocations(definitions, {target.ranks}));
    std::uint64_t records = 0;
    for (const LaneId lane : lanes)
        records += trace.index()[lane].times.size;
    const QueryProgress progress(stop, records);
    const std::uint64_t longest = std::max(shortestHitStretch, records / mostHitStretches);
    std::vector<LaneHits> counted(lanes.size());
    tbb::parallel_for(std::size_t{0}, lanes.size(), [&](std::size_t i) {
        counted[i] = countLaneHits(trace.index(), lanes[i], hits, longest, progress);
    });
    for (LaneHits& lane : counted) {
        hits.total += lane.total;
        if (lane.total > 0)
            hits.lanes.push_back(std::move(lane));
    }
    return hits;
}

/// A server keeps the latest search.
std::shared_ptr<const SearchHits> keptHits(const Trace& trace, const SearchTarget& target, const std::stop_token& stop)
{
    using Place = std::shared_ptr<std::atomic<std::shared_ptr<const SearchHits>>>;
    const Place place = *keptResult<Place>(trace, stop, [] { return std::make_shared<Place::element_type>(); });
    std::shared_ptr<const SearchHits> hits = *place;
    if (!hits || !(target == *hits))
        *place = hits = std::make_shared<const SearchHits>(countHits(trace, target, stop));
    return hits;
}

auto hitOrder(Nanoseconds time, CallId id)
{
    return std::tuple(time, id.lane.location, id.lane.number, id.record);
}

struct LaneStep {
    std::uint64_t hitsBefore = 0;
    std::optional<SearchPlace> nearest;
};

LaneStep stepInLane(const Index& index, const SearchHits& hits, const LaneHits& counted, SearchPlace place,
                    bool forwards)
{
    const HitReader reader(index, counted.lane, hits);
    // Of the records at the very time, all lie before the place in an earlier lane, and none in a later one.
    const auto ties = rowsIn(reader.lane.times, {place.time, place.time + Nanoseconds{1}});
    std::uint64_t edge = std::clamp(place.call.record, ties.first, ties.second);
    if (counted.lane != place.call.lane)
        edge = hitOrder({}, {counted.lane}) < hitOrder({}, place.call) ? ties.second : ties.first;

    const std::vector<HitStretch>& stretches = counted.stretches;
    auto stretch = std::ranges::upper_bound(stretches, edge, {}, &HitStretch::last);
    LaneStep step{stretch == stretches.end() ? counted.total : stretch->hitsBefore};
    const auto reach = [&](std::uint64_t record) {
        step.nearest = SearchPlace{Nanoseconds(reader.lane.times[record]), {counted.lane, record}};
    };
    if (stretch != stretches.end()) {
        const std::vector<std::uint64_t> records = reader.hitsIn(stretch->first, stretch->last);
        const auto next = std::ranges::lower_bound(records, edge);
        step.hitsBefore += next - records.begin();
        if (forwards && next != records.end())
            reach(*next);
        else if (!forwards && next != records.begin())
            reach(*std::prev(next));
    }
    if (step.nearest || stretch == (forwards ? stretches.end() : stretches.begin()))
        return step;
    stretch += forwards ? 1 : -1;
    if (stretch != stretches.end()) {
        const std::vector<std::uint64_t> records = reader.hitsIn(stretch->first, stretch->last);
        reach(records.at(forwards ? 0 : records.size() - 1));
    }
    return step;
}

} // namespace

std::string searchExpression(const SearchPattern& pattern)
{
    const std::string expression = pattern.regularExpression ? pattern.text : RE2::QuoteMeta(pattern.text);
    // Tried as it was typed, so that an error quotes the user's own text.
    nameMatcher({.match = expression});
    return pattern.matchCase ? expression : "(?i)" + expression;
}

SearchHits querySearchHits(const Trace& trace, const SearchPattern& pattern, const Filter& filter,
                           const std::stop_token& stop)
{
    const Definitions& definitions = trace.definitions();
    const auto matches = nameMatcher({.match = searchExpression(pattern)});
    SearchHits hits{{drawnFunctions(definitions, filter), filter.duration, filter.ranks}};
    for (std::size_t i = 0; i < hits.functions.size(); ++i) {
        throwIfStopped(stop);
        const Function& function = definitions.functions[i];
        hits.functions[i] = hits.functions[i] && function.used
            && (matches(function.shortName) || matches(function.name) || matches(function.rawName));
    }

    if (!trace.isRemote())
        return countHits(trace, hits, stop);
    hits.total = askServer(countKeptHits, trace, hits, stop);
    return hits;
}

std::optional<SearchHit> queryNextHit(const Trace& trace, const SearchHits& hits, SearchPlace place, bool forwards,
                                      const std::stop_token& stop)
{
    if (hits.total == 0)
        return std::nullopt;
    if (trace.isRemote())
        return askServer(nextKeptHit, trace, hits, place, forwards, stop);
    std::vector<LaneStep> steps(hits.lanes.size());
    tbb::parallel_for(std::size_t{0}, steps.size(), [&](std::size_t i) {
        throwIfStopped(stop);
        steps[i] = stepInLane(trace.index(), hits, hits.lanes[i], place, forwards);
    });
    std::uint64_t before = 0;
    std::optional<SearchPlace> best;
    for (const LaneStep& step : steps) {
        before += step.hitsBefore;
        if (!step.nearest)
            continue;
        if (!best || (hitOrder(step.nearest->time, step.nearest->call) < hitOrder(best->time, best->call)) == forwards)
            best = step.nearest;
    }
    if (!best)
        return queryNextHit(trace, hits, {Nanoseconds(forwards ? 0 : timeLimit)}, forwards, stop);
    return SearchHit{queryCall(trace, best->call), forwards ? before + 1 : before};
}

Filter filterToHits(const Definitions& definitions, const SearchPattern& pattern, const Filter& filter,
                    const SearchHits& hits)
{
    const auto strays = [&](const Filter& tried) {
        const std::vector<bool> drawn = drawnFunctions(definitions, tried);
        std::vector<std::string> names;
        for (std::size_t i = 0; i < drawn.size(); ++i) {
            if (definitions.functions[i].used && drawn[i] != hits.functions[i])
                names.push_back(definitions.functions[i].rawName);
        }
        return names;
    };
    Filter narrowed = filter;
    narrowed.match = searchExpression(pattern);
    if (strays(narrowed).empty())
        return narrowed;
    // A filter has one expression, which does not look at short names. Where that is not enough, the rest is hidden.
    narrowed = filter;
    std::vector<std::string>& hidden = narrowed.hiddenFunctions;
    std::ranges::move(strays(filter), std::back_inserter(hidden));
    std::ranges::sort(hidden);
    hidden.erase(std::unique(hidden.begin(), hidden.end()), hidden.end());
    return narrowed;
}

std::uint64_t countKeptHits(const Trace& trace, const SearchTarget& target, const std::stop_token& stop)
{
    return keptHits(trace, target, stop)->total;
}

std::optional<SearchHit> nextKeptHit(const Trace& trace, const SearchTarget& target, SearchPlace place, bool forwards,
                                     const std::stop_token& stop)
{
    return queryNextHit(trace, *keptHits(trace, target, stop), place, forwards, stop);
}

} // namespace warpline
