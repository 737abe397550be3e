#include "model/query/quantity_series.h"

#include "model/index/lane.h"
#include "model/query/forwarding.h"
#include "model/query/group_load.h"
#include "model/query/load_meter.h"

#include <tbb/blocked_range.h>
#include <tbb/parallel_for.h>
#include <tbb/parallel_reduce.h>

#include <cmath>

namespace warpline {
namespace {

std::vector<Group> sharedGroupsOf(const Quantity& quantity)
{
    std::vector<Group> groups;
    for (const QuantityStep& step : quantity.steps) {
        if (step.kind == QuantityStep::Kind::Share && std::ranges::count(groups, static_cast<Group>(step.place)) == 0)
            groups.push_back(static_cast<Group>(step.place));
    }
    return groups;
}

/// The location's own samples, or else the only ones of its process, if those are not a thread's or a stream's.
const CounterSource* sourceFor(const Definitions& definitions, const NamedCounter& counter, LocationId location)
{
    if (const CounterSource* own = counter.at(location))
        return own;
    const auto processOf = [&](const CounterSource& source) { return definitions[source.location].process; };
    const auto first = std::ranges::lower_bound(counter.sources, definitions[location].process, {}, processOf);
    const auto last = std::ranges::upper_bound(counter.sources, definitions[location].process, {}, processOf);
    const bool lent = last - first == 1 && definitions[first->location].kind == LocationKind::Counters;
    return lent ? &*first : nullptr;
}

double applyQuantityStep(QuantityStep::Kind kind, double a, double b)
{
    using enum QuantityStep::Kind;
    if (std::isnan(a) || std::isnan(b))
        return NAN;
    switch (kind) {
    case Add:
        return a + b;
    case Subtract:
        return a - b;
    case Multiply:
        return a * b;
    case Divide:
        return b != 0 ? a / b : NAN;
    case Min:
        return std::min(a, b);
    default:
        return std::max(a, b);
    }
}

class QuantityReader {
public:
    QuantityReader(const Trace& trace, const QuantityQuery& query, const std::stop_token& stop)
        : m_trace(trace)
        , m_query(query)
        , m_stop(stop)
        , m_groups(sharedGroupsOf(query.quantity))
    {
        if (!m_groups.empty())
            m_meter.emplace(trace, query.slices, query.filter, m_groups);
    }

    std::vector<CounterPixel> read(LocationId location, const QueryProgress& progress) const
    {
        using enum QuantityStep::Kind;
        const std::vector<QuantityStep>& steps = m_query.quantity.steps;
        const std::size_t width = m_query.slices.size();
        std::vector<std::vector<double>> loads;
        if (m_meter)
            loads = m_meter->measure(lanesOf(m_trace.definitions(), {location}), progress);
        else
            progress.advance();
        if (steps.size() == 1 && steps.front().kind == Counter)
            return series(steps.front(), location);

        std::vector<std::vector<double>> stack;
        for (const QuantityStep& step : steps) {
            if (step.kind == Number) {
                stack.emplace_back(width, step.number);
            } else if (step.kind == Counter) {
                std::ranges::transform(series(step, location), stack.emplace_back(width).begin(), &CounterPixel::mean);
            } else if (step.kind == Share) {
                const auto place = std::ranges::find(m_groups, static_cast<Group>(step.place)) - m_groups.begin();
                for (double& value : stack.emplace_back(loads[place]))
                    value *= 100;
            } else if (step.kind == Negate || step.kind == Abs) {
                for (double& value : stack.back())
                    value = step.kind == Abs ? std::abs(value) : 0 - value;
            } else {
                std::vector<double>& left = stack[stack.size() - 2];
                for (std::size_t x = 0; x < width; ++x) {
                    const double value = applyQuantityStep(step.kind, left[x], stack.back()[x]);
                    left[x] = std::isfinite(value) ? value : NAN;
                }
                stack.pop_back();
            }
        }
        std::vector<CounterPixel> pixels(width);
        std::ranges::transform(stack.back(), pixels.begin(), [](double value) {
            return CounterPixel{value, value, value};
        });
        return pixels;
    }

private:
    std::vector<CounterPixel> series(const QuantityStep& step, LocationId location) const
    {
        const CounterSource* source = sourceFor(m_trace.definitions(), m_query.quantity.counters[step.place], location);
        return queryCounterSeries(m_trace, source ? *source : CounterSource{location}, step.mode,
                                  m_query.slices.whole(), static_cast<int>(m_query.slices.size()), m_stop);
    }

    const Trace& m_trace;
    const QuantityQuery& m_query;
    const std::stop_token& m_stop;
    std::vector<Group> m_groups;
    std::optional<LoadMeter> m_meter;
};

struct PixelSum {
    double min = HUGE_VAL;
    double max = -HUGE_VAL;
    double sum = 0;
    double count = 0;

    void add(const PixelSum& other)
    {
        *this = {std::min(min, other.min), std::max(max, other.max), sum + other.sum, count + other.count};
    }
};

std::vector<PixelSum> sumOfLocations(const QuantityReader& reader, const std::vector<LocationId>& locations,
                                     std::size_t width, const QueryProgress& progress)
{
    const auto addSome = [&](const tbb::blocked_range<std::size_t>& some, std::vector<PixelSum> sums) {
        for (std::size_t i = some.begin(); i < some.end(); ++i) {
            const std::vector<CounterPixel> pixels = reader.read(locations[i], progress);
            for (std::size_t x = 0; x < width; ++x) {
                if (pixels[x].known())
                    sums[x].add({pixels[x].min, pixels[x].max, pixels[x].mean, 1});
            }
        }
        return sums;
    };
    const auto join = [&](std::vector<PixelSum> sums, const std::vector<PixelSum>& others) {
        for (std::size_t x = 0; x < width; ++x)
            sums[x].add(others[x]);
        return sums;
    };
    const tbb::blocked_range<std::size_t> all(0, locations.size(), locations.size() / 64 + 1);
    return tbb::parallel_deterministic_reduce(all, std::vector<PixelSum>(width), addSome, join);
}

} // namespace

std::vector<LocationId> quantityLocations(const Trace& trace, const Quantity& quantity, const Filter& filter)
{
    if (trace.isRemote())
        return askServer(quantityLocations, trace, quantity, filter);
    const Definitions& definitions = trace.definitions();
    const std::vector<Group> groups = sharedGroupsOf(quantity);
    const auto inGroups = [&](const LaneFunction& function) {
        return function.id != FunctionId::None && std::ranges::count(groups, definitions[function.id].shownGroup()) > 0;
    };
    const auto hasIt = [&](LocationId location) {
        const auto owns = [&](const NamedCounter& counter) { return counter.at(location) != nullptr; };
        const auto lacks = [&](const NamedCounter& counter) { return !sourceFor(definitions, counter, location); };
        const auto callsIn
            = [&](LaneId lane) { return std::ranges::any_of(Lane(trace.index(), lane).functions, inGroups); };
        if (std::ranges::any_of(quantity.counters, lacks) || (!groups.empty() && definitions[location].lanes == 0))
            return false;
        // What is all lent must count only once for its process.
        if (groups.empty() && definitions[location].kind == LocationKind::Counters)
            return !quantity.counters.empty() && owns(quantity.counters.front());
        return std::ranges::any_of(quantity.counters, owns)
            || (!groups.empty() && std::ranges::any_of(lanesOf(definitions, {location}), callsIn));
    };
    std::vector<LocationId> locations = matchingLocations(definitions, filter);
    std::erase_if(locations, std::not_fn(hasIt));
    return locations;
}

std::vector<std::vector<CounterPixel>> queryQuantity(const Trace& trace, const QuantityQuery& query,
                                                     const std::stop_token& stop)
{
    if (trace.isRemote())
        return askServer(queryQuantity, trace, query, stop);
    const bool byLanes = !sharedGroupsOf(query.quantity).empty();
    std::uint64_t work = 0;
    for (const std::vector<LocationId>& row : query.rows)
        work += byLanes ? lanesOf(trace.definitions(), row).size() : row.size();
    const QueryProgress progress(stop, work);
    const QuantityReader reader(trace, query, stop);
    std::vector<std::vector<CounterPixel>> rows(query.rows.size());
    tbb::parallel_for(std::size_t{0}, rows.size(), [&](std::size_t i) {
        rows[i].reserve(query.slices.size());
        for (const PixelSum& all : sumOfLocations(reader, query.rows[i], query.slices.size(), progress)) {
            if (all.count == 0 || !std::isfinite(all.sum))
                rows[i].emplace_back();
            else if (query.combination == Combination::Sum)
                rows[i].push_back({all.sum, all.sum, all.sum});
            else
                rows[i].push_back({all.min, std::clamp(all.sum / all.count, all.min, all.max), all.max});
        }
    });
    return rows;
}

} // namespace warpline
