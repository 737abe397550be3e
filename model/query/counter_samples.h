// The stored samples of a counter. For the queries' own use.
#pragma once

#include "model/index/index.h"
#include "model/query/counter_series.h"

namespace warpline {

/// Empty if that location has none.
TableReader<SampleRow> samplesOfSource(const Index& index, CounterSource source);

} // namespace warpline
