// How the window answers while every chart is open and in sight.
#pragma once

#include "model/query/trace.h"

#include <string>

namespace warpline::bench {

/// Registers "window/LABEL". It zooms in and out in bursts, with pauses in which the slow queries start, and then edits
/// the filter and the markers. Needs a QApplication.
void registerWindowBenchmark(const std::string& label, const Trace& trace);

} // namespace warpline::bench
