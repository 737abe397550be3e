// A comparison of two runs as a table, CSV or JSON, and the words that the command line and the window share.
#pragma once

#include "model/analysis/comparison.h"
#include "model/export/table_writer.h"

namespace warpline {

/// The duration comes first, then the matched functions' time if there is one, then the rows.
void writeComparison(std::ostream& out, TableFormat format, const RunComparison& comparison);

/// "+3.76 ms", "-788 µs", "0 ns".
std::string formatTimeChange(const TimeChange& time);

/// "+5.2%", or nothing where there is no base.
std::string formatChangeShare(const TimeChange& time);

/// "1,248", or "2.5" for a mean over ranks.
std::string formatComparedCalls(double calls);

/// A sentence if the figures are per rank, else nothing.
std::string perRankNotice(const RunComparison& comparison);

} // namespace warpline
