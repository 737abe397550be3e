#include "model/export/text_table.h"

#include "model/export/table_writer.h"
#include "model/report/units.h"

#include <fmt/format.h>
#include <utf8cpp/utf8.h>

#include <algorithm>
#include <cmath>
#include <ostream>

namespace warpline {
namespace {

constexpr std::size_t rowsThatSettleWidths = 1000;
constexpr std::ptrdiff_t longestCellText = 64;

/// Paths share their starts, so they keep their ends.
std::string shortenedCellText(std::string_view text, bool isPath)
{
    std::string shown = printable(text);
    const std::ptrdiff_t length = utf8::distance(shown.begin(), shown.end());
    if (length <= longestCellText)
        return shown;
    auto cut = shown.begin();
    utf8::advance(cut, isPath ? length - (longestCellText - 1) : longestCellText - 1, shown.end());
    return isPath ? "…" + std::string(cut, shown.end()) : std::string(shown.begin(), cut) + "…";
}

/// Terminal cells, as fmt counts them when it pads.
std::size_t displayWidth(std::string_view text)
{
    return 2 * text.size() - fmt::formatted_size("{:<{}}", text, text.size());
}

bool isInstantColumn(std::string_view column)
{
    return column == "start_ns" || column == "launch_ns" || column == "send_ns" || column == "receive_ns";
}

template <class Number>
std::string readableFigure(std::string_view column, Number value)
{
    const auto real = static_cast<double>(value);
    if (!std::isfinite(real))
        return "-";
    if (isInstantColumn(column))
        return formatInstant(Nanoseconds{static_cast<std::int64_t>(value)});
    if (column.ends_with("_ns") || column.ends_with(" (ns)"))
        return formatDuration(real);
    if (column.ends_with(" (MB)"))
        return formatBytes(real * 1e6);
    if (column.ends_with(" (%)"))
        return fmt::format("{:.1f}", real);
    if (column == "bytes_per_s")
        return formatBytes(real) + "/s";
    if (column.ends_with("bytes"))
        return formatBytes(real);
    if constexpr (std::is_floating_point_v<Number>)
        return fmt::format("{:.6g}", value);
    else if (column == "calls" || column == "count" || column == "samples" || column == "unmatched"
             || column == "Instances" || column == "Num Calls" || column == "Count")
        return formatCount(static_cast<std::uint64_t>(value));
    else
        return fmt::to_string(value);
}

std::string readableCell(std::string_view column, const Cell& cell)
{
    return std::visit(
        [&]<class Value>(const Value& value) -> std::string {
            if constexpr (std::is_same_v<Value, std::monostate>)
                return "-";
            else if constexpr (std::is_same_v<Value, std::string_view>)
                return value.empty() ? "-" : shortenedCellText(value, column.ends_with("path"));
            else
                return readableFigure(column, value);
        },
        cell);
}

std::string readableHeading(std::string_view column)
{
    if (column == "bytes_per_s")
        return "rate";
    if (column.find_first_of(" .") != std::string_view::npos && !column.ends_with(')')) // A counter's own name.
        return printable(column);
    if (column.ends_with("_ns"))
        column.remove_suffix(3);
    if (column.ends_with(" (ns)") || column.ends_with(" (MB)"))
        column.remove_suffix(5);
    std::string heading(column);
    std::ranges::replace(heading, '_', ' ');
    return heading;
}

class TextTable {
public:
    TextTable(std::ostream& out, const std::vector<std::string_view>& names)
        : m_out(out)
    {
        m_shortName = std::ranges::find(names, "short_name") - names.begin();
        Row headings;
        for (std::size_t i = 0; i < names.size(); ++i) {
            if (names[i] == "raw_name" || names[i] == "short_name")
                continue;
            headings.push_back(readableHeading(names[i]));
            m_columns.push_back({names[i], i, headings.back().size()});
        }
        m_held.push_back(std::move(headings));
    }

    void add(std::span<const Cell> cells)
    {
        Row row;
        for (Column& column : m_columns) {
            // A name that would be cut says less than its short form.
            const auto* name = column.name == "name" ? std::get_if<std::string_view>(&cells[column.source]) : nullptr;
            const bool shorten = name && std::ssize(*name) > longestCellText && m_shortName < cells.size();
            row.push_back(readableCell(column.name, cells[shorten ? m_shortName : column.source]));
            if (!m_settled) {
                column.width = std::max(column.width, displayWidth(row.back()));
                column.text = column.text || std::holds_alternative<std::string_view>(cells[column.source]);
            }
        }
        m_held.push_back(std::move(row));
        if (m_settled || m_held.size() > rowsThatSettleWidths)
            flush();
    }

    void flush()
    {
        for (const Row& row : m_held) {
            std::string line;
            for (std::size_t i = 0; i < row.size(); ++i) {
                const Column& column = m_columns[i];
                line += column.text ? fmt::format("{:<{}}  ", row[i], column.width)
                                    : fmt::format("{:>{}}  ", row[i], column.width);
            }
            line.erase(line.find_last_not_of(' ') + 1);
            m_out << line << '\n';
        }
        m_held.clear();
        m_settled = true;
    }

private:
    using Row = std::vector<std::string>;
    struct Column {
        std::string_view name;
        std::size_t source;
        std::size_t width;
        bool text = false;
    };

    std::ostream& m_out;
    std::vector<Column> m_columns;
    std::vector<Row> m_held;
    std::size_t m_shortName;
    bool m_settled = false;
};

} // namespace

void writeTextTable(std::ostream& out, const std::vector<std::string_view>& columns,
                    const std::function<void(const RowSink&)>& produce)
{
    TextTable table(out, columns);
    produce([&](CellRow cells) { table.add(cells); });
    table.flush();
}

} // namespace warpline
