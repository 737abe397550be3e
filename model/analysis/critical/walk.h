// The backward walk behind queryCriticalPath(). It reads a process only once the path reaches it.
#pragma once

#include "model/analysis/critical_path.h"

namespace warpline::critical {

CriticalPath walkBack(const Trace& trace, TimeRange range, const std::stop_token& stop);

} // namespace warpline::critical
