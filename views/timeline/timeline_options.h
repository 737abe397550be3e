// A timeline's ChartOptions, read into values. Rows go by name, so that the options also fit another trace.
#pragma once

#include "model/query/counter_series.h"
#include "views/core/chart_options.h"

namespace warpline {

using NameList = std::vector<std::string>;

/// What decides which rows there are, and in which order.
struct RowOptions {
    std::string fold; ///< "ranks" or "nodes": the level that is folded, but for `unfolded`.
    NameList folded;
    NameList unfolded;
    NameList pinned;
    NameList hidden;
    NameList order; ///< These stand before their other siblings.
    std::string kinds; ///< "threads" or "streams" leaves out the other kind.
    std::string sort; ///< "name", "function" or "group:NAME".
    std::string sortFunction; ///< A raw name.
    bool reverse = false;
    bool nvtx = false;
    bool fit = false;

    bool operator==(const RowOptions&) const = default;
};

RowOptions readRowOptions(const ChartOptions& options);

/// Sets the keys that readRowOptions() reads, and leaves the others.
ChartOptions withRowOptions(ChartOptions options, const RowOptions& rows);

/// What is drawn over the rows.
struct TimelineLayers {
    bool messages = true;
    bool launches = true;
    bool markers = true;
    bool waits = false;
    bool criticalPath = false;
    std::shared_ptr<const NamedCounter> counter;
    CounterMode counterMode = CounterMode::Value;

    bool operator==(const TimelineLayers&) const = default;
};

using CounterList = std::shared_ptr<const std::vector<NamedCounter>>;

/// `counters` may be null.
TimelineLayers readLayers(const ChartOptions& options, const CounterList& counters);

std::vector<OptionSpec> timelineOptionSpecs(const Definitions& definitions);

} // namespace warpline
