#include "model/query/counter_series.h"

#include "model/query/counter_samples.h"
#include "model/query/counters.h"
#include "model/query/forwarding.h"
#include "model/query/in_parallel.h"

#include <cmath>
#include <map>
#include <set>

namespace warpline {
namespace {

std::span<const SeriesLayout> seriesLayoutsOf(const Index& index, LocationId location)
{
    return index.sections().values<SeriesLayout>(index[location].series);
}

/// Score-P declares all that it reads through PAPI as accumulated, even power and temperature. Those keep falling.
bool reallyAccumulates(const Counter& counter, const TableReader<SampleRow>& samples)
{
    if (!counter.accumulated)
        return false;
    const ColumnReader& values = samples.column(&SampleRow::value);
    const std::uint64_t stride = samples.size() / 128 + 1;
    int falls = 0;
    for (std::uint64_t row = stride; row < samples.size(); row += stride)
        falls += counterValue(counter, values[row]) < counterValue(counter, values[row - stride]);
    return falls < 2;
}

/// Gathers straight pieces of a curve into pixels.
class CurveRaster {
public:
    CurveRaster(TimeRange range, int width)
        : m_range(range)
        , m_cells(width)
    {
    }

    /// A piece of no length counts for the extremes only.
    void add(std::uint64_t from, std::uint64_t to, double first, double last)
    {
        const double left = positionOf(from);
        const double right = positionOf(to);
        const auto width = static_cast<double>(m_cells.size());
        if (!std::isfinite(first) || !std::isfinite(last) || left >= width || right < 0 || (right == 0 && from < to))
            return;
        const double slope = right > left ? (last - first) / (right - left) : 0;
        auto x = static_cast<std::size_t>(std::max(left, 0.0));
        do {
            const double begin = std::max(left, static_cast<double>(x));
            const double end = std::min(right, static_cast<double>(x + 1));
            const double opening = first + slope * (begin - left);
            const double closing = end == right ? last : first + slope * (end - left);
            Cell& cell = m_cells[x];
            cell.min = std::min({cell.min, opening, closing});
            cell.max = std::max({cell.max, opening, closing});
            cell.area += (opening / 2 + closing / 2) * (end - begin);
            cell.covered += end - begin;
        } while (static_cast<double>(++x) < std::min(right, width));
    }

    std::vector<CounterPixel> pixels() const
    {
        std::vector<CounterPixel> result(m_cells.size());
        for (std::size_t x = 0; x < result.size(); ++x) {
            const Cell& cell = m_cells[x];
            if (cell.min > cell.max)
                continue;
            const double mean = cell.covered > 0 ? cell.area / cell.covered : cell.min / 2 + cell.max / 2;
            result[x] = {cell.min, std::clamp(mean, cell.min, cell.max), cell.max};
        }
        return result;
    }

private:
    struct Cell {
        double min = HUGE_VAL;
        double max = -HUGE_VAL;
        double area = 0;
        double covered = 0;
    };

    /// Dividing last puts a time that lies on a pixel's edge exactly there.
    double positionOf(std::uint64_t time) const
    {
        return static_cast<double>((Nanoseconds(time) - m_range.from).count()) * static_cast<double>(m_cells.size())
            / static_cast<double>(m_range.length().count());
    }

    TimeRange m_range;
    std::vector<Cell> m_cells;
};

} // namespace

TableReader<SampleRow> samplesOfSource(const Index& index, CounterSource source)
{
    const auto all = seriesLayoutsOf(index, source.location);
    const auto found = std::ranges::find(all, indexOf(source.counter), &SeriesLayout::counter);
    return index.read(found == all.end() ? Table<SampleRow>{} : found->samples);
}

const CounterSource* NamedCounter::at(LocationId location) const
{
    const auto found = std::ranges::lower_bound(sources, location, {}, &CounterSource::location);
    return found != sources.end() && found->location == location ? &*found : nullptr;
}

std::vector<NamedCounter> queryNamedCounters(const Trace& trace)
{
    if (trace.isRemote())
        return askServer(queryNamedCounters, trace);
    const Definitions& definitions = trace.definitions();
    std::vector<CounterSource> sources;
    std::set<std::string_view> ambiguous;
    for (std::size_t i = 0; i < definitions.locations.size() && !definitions.counters.empty(); ++i) {
        std::set<std::string_view> names;
        for (const SeriesLayout& series : seriesLayoutsOf(trace.index(), static_cast<LocationId>(i))) {
            sources.push_back({static_cast<LocationId>(i), static_cast<CounterId>(series.counter)});
            if (!names.insert(definitions.counters[series.counter].name).second)
                ambiguous.insert(definitions.counters[series.counter].name);
        }
    }
    std::ranges::stable_sort(sources, {}, &CounterSource::counter);

    std::vector<NamedCounter> named;
    std::map<std::string, std::size_t> places;
    for (const CounterSource& source : sources) {
        const Counter& counter = definitions[source.counter];
        const std::string unit = counter.unit == "#" ? "" : counter.unit;
        const std::string plain = counter.name.empty() ? "Counter" : counter.name;
        const std::string stem
            = ambiguous.contains(counter.name) && !counter.scope.empty() ? plain + " of " + counter.scope : plain;
        for (int number = 1;; ++number) {
            const auto place
                = places.try_emplace(number == 1 ? stem : stem + " " + std::to_string(number), named.size());
            if (place.second) {
                const bool counts = reallyAccumulates(counter, samplesOfSource(trace.index(), source));
                named.push_back({place.first->first, unit, counts ? CounterMode::Rate : CounterMode::Value});
            }
            NamedCounter& entry = named[place.first->second];
            if (entry.unit != unit || entry.at(source.location))
                continue;
            entry.sources.insert(std::ranges::lower_bound(entry.sources, source.location, {}, &CounterSource::location),
                                 source);
            break;
        }
    }
    return named;
}

std::vector<CounterPixel> queryCounterSeries(const Trace& trace, CounterSource source, CounterMode mode,
                                             TimeRange range, int width, const std::stop_token& stop)
{
    const auto samples = samplesOfSource(trace.index(), source);
    if (width <= 0 || range.to <= range.from || samples.size() == 0)
        return std::vector<CounterPixel>(std::max(width, 0));
    const Counter& counter = trace.definitions()[source.counter];
    const bool accumulates = reallyAccumulates(counter, samples);
    const ColumnReader& times = samples.column(&SampleRow::time);
    const auto rows = rowsIn(times, range);
    const std::uint64_t first = std::max<std::uint64_t>(rows.first, 1) - 1;
    const std::uint64_t last = rows.second == samples.size() ? rows.second : times.lowerBound(times[rows.second] + 1);

    CurveRaster raster(range, width);
    std::optional<SampleRow> before; // The last sample of the time before.
    SampleRow now = samples[first];
    // Of several samples at one time, a rate goes by the last, so that no change is lost.
    const auto closeRate = [&] {
        const double change = before ? counterChange(counter, before->value, now.value) : NAN;
        if (before && (change >= 0 || !accumulates)) {
            const double rate = change * 1e9 / static_cast<double>(now.time - before->time);
            raster.add(before->time, now.time, rate, rate);
        }
        before = now;
    };
    samples.scan(first + 1, last, [&](std::uint64_t number, const SampleRow& next) {
        if (number % pageSize == 0)
            throwIfStopped(stop);
        if (mode == CounterMode::Value) {
            const double value = counterValue(counter, counter.looksBack ? next.value : now.value);
            raster.add(now.time, next.time, value,
                       accumulates && next.time > now.time ? counterValue(counter, next.value) : value);
        } else if (next.time > now.time) {
            closeRate();
        }
        now = next;
    });
    if (mode == CounterMode::Rate) {
        closeRate();
    } else if (!counter.looksBack || samples.size() == 1) {
        const double value = counterValue(counter, now.value);
        const std::uint64_t end = storedTime(trace.definitions().wholeRange().to);
        raster.add(now.time, accumulates || counter.looksBack ? now.time : end, value, value);
    }
    return raster.pixels();
}

std::vector<std::vector<CounterPixel>> queryCounterRows(const Trace& trace, const CounterRowsQuery& query,
                                                        const std::stop_token& stop)
{
    if (trace.isRemote())
        return askServer(queryCounterRows, trace, query, stop);
    std::vector result(query.rows.size(), std::vector<CounterPixel>(query.width));
    forEachInParallel(result.size(), [&](std::size_t row) {
        std::vector<CounterPixel>& pixels = result[row];
        std::vector<int> known(query.width);
        for (const CounterSource& source : query.rows[row]) {
            const std::vector<CounterPixel> more
                = queryCounterSeries(trace, source, query.mode, query.range, query.width, stop);
            for (std::size_t x = 0; x < more.size(); ++x) {
                if (!more[x].known())
                    continue;
                const double mean = known[x]++ == 0 ? 0 : pixels[x].mean;
                pixels[x] = {std::fmin(pixels[x].min, more[x].min), mean + (more[x].mean - mean) / known[x],
                             std::fmax(pixels[x].max, more[x].max)};
            }
        }
    });
    return result;
}

} // namespace warpline
