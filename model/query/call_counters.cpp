#include "model/query/call_counters.h"

#include "model/query/call_filter.h"
#include "model/query/call_scanner.h"
#include "model/query/counter_samples.h"
#include "model/query/counters.h"
#include "model/query/forwarding.h"

#include <tbb/parallel_for.h>

#include <cmath>

namespace warpline {
namespace {

/// What a counter has risen by up to some time. Ask in order of time.
class RiseCursor {
public:
    RiseCursor(const Trace& trace, CounterSource source, Nanoseconds from)
        : m_counter(trace.definitions()[source.counter])
        , m_samples(samplesOfSource(trace.index(), source))
        , m_next(std::max<std::uint64_t>(m_samples.column(&SampleRow::time).lowerBound(storedTime(from)), 1))
        , m_before(m_samples[m_next - 1])
        , m_known{Nanoseconds(m_samples[0].time), Nanoseconds(m_samples[m_samples.size() - 1].time)}
    {
    }

    double at(Nanoseconds instant)
    {
        const std::uint64_t time = storedTime(instant);
        for (; m_next < m_samples.size(); ++m_next) {
            const SampleRow after = m_samples[m_next];
            // A counter that falls was reset.
            const double change = counterChange(m_counter, m_before.value, after.value);
            const double rise = change > 0 && std::isfinite(change) ? change : 0;
            if (after.time > time) {
                const auto passed = static_cast<double>(std::max(time, m_before.time) - m_before.time);
                return m_risen
                    + rise * passed / static_cast<double>(std::max<std::uint64_t>(after.time - m_before.time, 1));
            }
            m_risen += rise;
            m_before = after;
        }
        return m_risen;
    }

    bool covers(TimeRange part) const { return part.from < m_known.to && part.to > m_known.from; }

private:
    const Counter& m_counter;
    TableReader<SampleRow> m_samples;
    std::uint64_t m_next;
    SampleRow m_before;
    TimeRange m_known;
    double m_risen = 0;
};

using SharesByFunction = std::unordered_map<FunctionId, CounterShare>;

SharesByFunction shareOut(const Trace& trace, const Scope& scope, CounterSource source, const QueryProgress& progress)
{
    struct Open {
        double risenBefore = 0;
        double inCallees = 0;
        double inclusiveBefore = 0;
    };
    const CallFilter filter(trace.definitions(), scope.filter);
    RiseCursor cursor(trace, source, scope.range.from);
    SharesByFunction shares;
    std::vector<Open> stack(1);
    const auto enter = [&](const Call& call) {
        const auto known = shares.find(call.function);
        stack.push_back({cursor.at(std::max(call.start, scope.range.from)), 0,
                         known == shares.end() ? 0 : known->second.inclusive});
    };
    const auto leave = [&](const Call& call) {
        const Open open = stack.back();
        stack.pop_back();
        const TimeRange clipped{std::max(call.start, scope.range.from), std::min(call.end, scope.range.to)};
        const double rise = cursor.at(clipped.to) - open.risenBefore;
        stack.back().inCallees += rise;
        if (!filter.keeps(call) || !cursor.covers(clipped))
            return;
        CounterShare& share = shares[call.function];
        share = {share.exclusive + std::max(rise - open.inCallees, 0.0), open.inclusiveBefore + rise};
    };
    scanCalls(trace.index(), {source.location}, scope.range, progress, enter, leave);
    return shares;
}

bool measuresItsThread(const Definitions& definitions, CounterSource source)
{
    const Location& location = definitions[source.location];
    return location.kind == LocationKind::Thread && location.lanes > 0 && definitions[source.counter].scope.empty();
}

} // namespace

std::vector<CounterColumn> functionCounterColumns(const Trace& trace)
{
    if (trace.isRemote())
        return askServer(functionCounterColumns, trace);
    const Definitions& definitions = trace.definitions();
    std::vector<CounterColumn> columns;
    for (const NamedCounter& named : queryNamedCounters(trace)) {
        CounterColumn column{named.name, named.unit, true};
        for (const CounterSource source : named.sources) {
            if (!measuresItsThread(definitions, source))
                continue;
            column.sources.push_back(source);
            column.whole
                &= definitions[source.counter].type != ValueType::Real && definitions[source.counter].scale >= 1;
        }
        if (named.usualMode == CounterMode::Rate && !column.sources.empty())
            columns.push_back(std::move(column));
    }
    return columns;
}

std::map<FunctionId, std::vector<std::optional<CounterShare>>>
queryFunctionCounters(const Trace& trace, const Scope& scope, const std::vector<CounterColumn>& columns,
                      const std::stop_token& stop)
{
    if (trace.isRemote())
        return askServer(queryFunctionCounters, trace, scope, columns, stop);
    std::vector<std::pair<std::size_t, CounterSource>> sources;
    std::vector<LaneId> lanes;
    for (std::size_t column = 0; column < columns.size(); ++column) {
        for (const CounterSource source : columns[column].sources) {
            if (scope.filter.hasRank(trace.definitions()[source.location].process)
                && samplesOfSource(trace.index(), source).size() > 1) {
                sources.emplace_back(column, source);
                lanes.push_back({source.location});
            }
        }
    }
    const QueryProgress progress(stop, recordsIn(trace.index(), lanes, scope.range));
    std::vector<SharesByFunction> parts(sources.size());
    tbb::parallel_for(std::size_t{0}, sources.size(),
                      [&](std::size_t i) { parts[i] = shareOut(trace, scope, sources[i].second, progress); });
    std::map<FunctionId, std::vector<std::optional<CounterShare>>> all;
    for (std::size_t i = 0; i < parts.size(); ++i) {
        for (const auto& [function, share] : parts[i]) {
            std::optional<CounterShare>& sum
                = all.try_emplace(function, columns.size()).first->second[sources[i].first];
            const CounterShare before = sum.value_or(CounterShare{});
            sum = {before.exclusive + share.exclusive, before.inclusive + share.inclusive};
        }
    }
    return all;
}

} // namespace warpline
