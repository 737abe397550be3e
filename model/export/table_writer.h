// Writes rows as a readable table, as CSV (RFC 4180) or as JSON. Text stays text in each of them.
#pragma once

#include "model/report/report.h"

#include <iosfwd>

namespace warpline {

enum class TableFormat : std::uint8_t { Text, Csv, Json };

/// Calls `produce` once and writes the rows that it hands to its sink.
void writeTable(std::ostream& out, TableFormat format, const std::vector<std::string_view>& columns,
                const std::function<void(const RowSink&)>& produce);

void writeReport(std::ostream& out, TableFormat format, const Report& report, const Trace& trace, const Scope& scope,
                 const std::stop_token& stop = {});

/// `text` on one line, with the characters that would steer a terminal spelled out.
std::string printable(std::string_view text);

} // namespace warpline
