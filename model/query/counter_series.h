// A counter as a function of time, summarised for each pixel. The cost follows the samples in the range.
//
// An accumulated counter runs straight from each sample to the next, and is unknown outside them. Any other keeps its
// value until the next sample, or to the end of the trace, unless it looks back. A rate is the change between two
// samples, per second; an accumulated counter that falls was reset, and has no rate there.
#pragma once

#include "model/query/trace.h"

#include <cmath>

namespace warpline {

enum class CounterMode : std::uint8_t { Value, Rate };

/// The samples of one counter on one location.
struct CounterSource {
    LocationId location = LocationId::None;
    CounterId counter = CounterId::None;
};

/// What the user calls a counter. A trace may define it once for each process that it measures.
struct NamedCounter {
    std::string name; ///< Unique. It includes the scope where one location records several of the same name.
    std::string unit; ///< Empty for a plain count.
    CounterMode usualMode = CounterMode::Value; ///< Rate for one that accumulates.
    std::vector<CounterSource> sources; ///< By location. Never empty.

    /// Null if that location has no samples of it.
    const CounterSource* at(LocationId location) const;

    /// "bytes", "bytes/s", "/s".
    std::string unitIn(CounterMode mode) const { return mode == CounterMode::Rate ? unit + "/s" : unit; }
};

/// The counters that have samples, in the trace's order. Reads no more than a few samples of each.
std::vector<NamedCounter> queryNamedCounters(const Trace& trace);

/// All three are NaN where the counter is unknown.
struct CounterPixel {
    double min = NAN;
    double mean = NAN; ///< Over the time for which it is known.
    double max = NAN;

    bool known() const { return !std::isnan(mean); }
};

/// Pixel x covers range.from + range.length() * [x, x + 1) / width. Values are scaled to the counter's unit.
std::vector<CounterPixel> queryCounterSeries(const Trace& trace, CounterSource source, CounterMode mode,
                                             TimeRange range, int width, const std::stop_token& stop = {});

struct CounterRowsQuery {
    std::vector<std::vector<CounterSource>> rows;
    CounterMode mode = CounterMode::Value;
    TimeRange range;
    int width = 0;
};

/// For each row, its sources taken together: the least minimum, the mean of the means and the greatest maximum.
std::vector<std::vector<CounterPixel>> queryCounterRows(const Trace& trace, const CounterRowsQuery& query,
                                                        const std::stop_token& stop = {});

} // namespace warpline
