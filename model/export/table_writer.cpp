#include "model/export/table_writer.h"

#include "model/export/text_table.h"

#include <fmt/format.h>
#include <nlohmann/json.hpp>
#include <utf8cpp/utf8.h>

#include <algorithm>
#include <cmath>
#include <ostream>
#include <utility>

namespace warpline {
namespace {

struct CellSyntax {
    std::string_view unknown;
    void (*appendText)(std::string&, std::string_view);
};

void appendCsvText(std::string& line, std::string_view text)
{
    const bool quoted = text.find_first_of(",\"\r\n") != std::string_view::npos;
    if (quoted)
        line += '"';
    if (text.find_first_of("=+-@\t\r") == 0) // A spreadsheet would run it as a formula.
        line += '\'';
    for (const char character : text)
        line.append(character == '"' ? 2 : 1, character);
    if (quoted)
        line += '"';
}

void appendJsonText(std::string& line, std::string_view text)
{
    line += nlohmann::json(text).dump(-1, ' ', false, nlohmann::json::error_handler_t::replace);
}

/// The columns of Nsight Systems have their unit in brackets, and a fixed number of decimals.
bool isNsightColumn(std::string_view column)
{
    return column.ends_with(" (ns)") || column.ends_with(" (MB)") || column.ends_with(" (%)");
}

std::string nsightFigure(std::string_view column, double value)
{
    if (column.ends_with(" (MB)"))
        return fmt::format("{:.3f}", value);
    // That tool rounds an exact half up, and fmt to even. The product is exact in a long double.
    return fmt::format("{:.1f}", std::round(value * 10.0L) / 10);
}

void appendCell(std::string& line, std::string_view column, const Cell& cell, const CellSyntax& syntax)
{
    if (const double* real = std::get_if<double>(&cell); real && isNsightColumn(column)) {
        line += nsightFigure(column, *real);
        return;
    }
    std::visit(
        [&]<class Value>(const Value& value) {
            if constexpr (std::is_same_v<Value, std::monostate>)
                line += syntax.unknown;
            else if constexpr (std::is_same_v<Value, std::string_view>)
                syntax.appendText(line, value);
            else
                line += std::isfinite(value) ? fmt::to_string(value) : std::string(syntax.unknown);
        },
        cell);
}

void writeCsvTable(std::ostream& out, const std::vector<std::string_view>& columns,
                   const std::function<void(const RowSink&)>& produce)
{
    const char* const lineEnd = std::ranges::any_of(columns, isNsightColumn) ? "\n" : "\r\n";
    std::string line;
    const auto writeRow = [&](std::span<const Cell> cells) {
        line.clear();
        for (const Cell& cell : cells) {
            if (&cell != cells.data())
                line += ',';
            appendCell(line, columns[&cell - cells.data()], cell, {"", appendCsvText});
        }
        out << line << lineEnd;
    };
    // The heading waits, so that a query that is refused leaves nothing that looks like an empty table.
    bool headed = false;
    const auto head = [&] {
        if (!std::exchange(headed, true))
            writeRow(std::vector<Cell>(columns.begin(), columns.end()));
    };
    produce([&](CellRow cells) {
        head();
        writeRow(cells);
    });
    head();
}

void writeJsonTable(std::ostream& out, const std::vector<std::string_view>& columns,
                    const std::function<void(const RowSink&)>& produce)
{
    std::vector<std::string> keys;
    for (const std::string_view column : columns) {
        std::string key = keys.empty() ? "" : ", ";
        appendJsonText(key, column);
        keys.push_back(key + ": ");
    }

    bool empty = true;
    std::string line;
    produce([&](CellRow cells) {
        line = empty ? "[\n  {" : ",\n  {";
        empty = false;
        auto key = keys.begin();
        for (const Cell& cell : cells) {
            line += *key++;
            appendCell(line, columns[&cell - cells.data()], cell, {"null", appendJsonText});
        }
        out << line << '}';
    });
    out << (empty ? "[]\n" : "\n]\n");
}

/// Control characters, line separators and the marks that reorder text.
bool steersTerminal(std::uint32_t code)
{
    return code < 0x20 || (code >= 0x7f && code < 0xa0) || (code >= 0x2028 && code <= 0x202e)
        || (code >= 0x2066 && code <= 0x2069);
}

} // namespace

void writeTable(std::ostream& out, TableFormat format, const std::vector<std::string_view>& columns,
                const std::function<void(const RowSink&)>& produce)
{
    switch (format) {
    case TableFormat::Text:
        return writeTextTable(out, columns, produce);
    case TableFormat::Csv:
        return writeCsvTable(out, columns, produce);
    case TableFormat::Json:
        return writeJsonTable(out, columns, produce);
    }
}

void writeReport(std::ostream& out, TableFormat format, const Report& report, const Trace& trace, const Scope& scope,
                 const std::stop_token& stop)
{
    const std::vector<std::string> more = report.moreColumns ? report.moreColumns(trace) : std::vector<std::string>{};
    std::vector<std::string_view> columns = report.columns;
    columns.insert(columns.end(), more.begin(), more.end());
    writeTable(out, format, columns, [&](const RowSink& sink) { report.produce(trace, scope, sink, stop); });
}

std::string printable(std::string_view text)
{
    std::string valid;
    utf8::replace_invalid(text.begin(), text.end(), std::back_inserter(valid));
    std::string shown;
    for (auto at = valid.begin(); at != valid.end();) {
        const std::uint32_t code = utf8::next(at, valid.end());
        if (code == '\n')
            shown += "\\n";
        else if (code == '\t')
            shown += "\\t";
        else if (steersTerminal(code))
            shown += code < 0x80 ? fmt::format("\\x{:02x}", code) : fmt::format("\\u{:04x}", code);
        else
            utf8::append(code, std::back_inserter(shown));
    }
    return shown;
}

} // namespace warpline
