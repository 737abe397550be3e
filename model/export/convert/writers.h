// The two formats that a replay is written in.
#pragma once

#include "model/export/convert/replay.h"

#include <iosfwd>

namespace warpline::convert {

/// Sentences on what a result does not hold.
using Losses = std::vector<std::string>;

/// Throws Error if most of the ranks, and more than mostAbsentRanks, are absent from a trace whose ranks are all open.
void refuseManyAbsentRanks(const Definitions& definitions);

/// Writes traces.otf2, traces.def and traces/ into `folder`.
void writeOtf2(Replay& replay, const std::filesystem::path& folder, Losses& losses, const std::stop_token& stop);

void writeChromeJson(Replay& replay, std::ostream& out, bool gzip);

} // namespace warpline::convert
