#include "views/tables/table.h"

#include "model/report/units.h"
#include "views/core/text.h"

#include <algorithm>
#include <cmath>

namespace warpline {

namespace {

QString tableFigureText(ColumnKind kind, double number)
{
    switch (kind) {
    case ColumnKind::Duration:
        return QString::fromStdString(formatDuration(number));
    case ColumnKind::Bytes:
        return QString::fromStdString(formatBytes(number));
    case ColumnKind::Rate:
        return QString::fromStdString(formatBytes(number)) + "/s";
    case ColumnKind::Ratio:
        return QString::number(number, 'f', 3);
    case ColumnKind::Percent:
    case ColumnKind::Bar:
        return QString::number(number, 'f', 1) + "%";
    case ColumnKind::Magnitude:
        return QString::fromStdString(formatMagnitude(number));
    default:
        return QString::fromStdString(formatCount(static_cast<std::uint64_t>(number)));
    }
}

/// What rounding to three digits has dropped: " (3,761,234 ns)".
QString exactFigureSuffix(ColumnKind kind, const Cell& value)
{
    const double number = numberIn(value).value_or(0);
    if (number < 999.5 || number >= 0x1p64
        || (kind != ColumnKind::Duration && kind != ColumnKind::Bytes && kind != ColumnKind::Magnitude))
        return {};
    const auto* whole = std::get_if<std::uint64_t>(&value);
    return " (" + QString::fromStdString(formatCount(whole ? *whole : static_cast<std::uint64_t>(std::round(number))))
        + (kind == ColumnKind::Bytes          ? " B)"
               : kind == ColumnKind::Duration ? " ns)"
                                              : ")");
}

/// Breaks a sentence between words, before a tooltip would break it inside one.
QStringList toolTipLinesOf(QString text)
{
    constexpr qsizetype width = 90;
    QStringList lines;
    while (text.size() > width && text.lastIndexOf(u' ', width) > width / 2) {
        lines << text.left(text.lastIndexOf(u' ', width));
        text.remove(0, lines.back().size() + 1);
    }
    return lines << text;
}

} // namespace

std::optional<double> numberIn(const Cell& value)
{
    return std::visit(
        []<class Value>(const Value& number) -> std::optional<double> {
            if constexpr (std::is_arithmetic_v<Value>)
                return static_cast<double>(number);
            else
                return std::nullopt;
        },
        value);
}

SummaryTable::SummaryTable(Trace source, Scope sourceScope)
    : trace(std::move(source))
    , scope(std::move(sourceScope))
{
}

void SummaryTable::finish(std::string_view measure)
{
    for (std::size_t field = 0; field < columns.size(); ++field) {
        TableColumn& column = columns[field];
        column.field = field;
        double most = 0;
        for (const TableRow& row : rows) {
            most = std::max(most, numberIn(row.cells[field].value).value_or(0));
            if (row.cells[field].label.size() > column.widest.size())
                column.widest = row.cells[field].label;
        }
        if (column.kind == ColumnKind::Count)
            column.widest = tableFigureText(column.kind, most);
        if (column.key == measure)
            m_largest = most;
    }
    const auto figures
        = std::ranges::find_if(columns, [](const TableColumn& column) { return column.kind != ColumnKind::Label; });
    const auto measured = std::ranges::find(columns, measure, &TableColumn::key);
    std::rotate(figures, measured, measured + 1);
    figures->expendable = 0;
    TableColumn bar{.kind = ColumnKind::Bar, .expendable = 1, .field = figures->field};
    if (figures->kind == ColumnKind::Ratio) {
        m_largest = 1;
    } else if (figures->kind != ColumnKind::Rate) {
        double sum = 0;
        for (const TableRow& row : rows)
            sum += numberIn(row.cells[bar.field].value).value_or(0);
        whole = whole.value_or(sum);
        bar.key = "share_percent";
        bar.title = "Share";
    }
    // A histogram says more than the bar does.
    if (!histograms.empty())
        bar.expendable = neverShown - 1;
    columns.insert(figures, bar);
    if (sortKey.empty())
        sortKey = measure;
}

Cell SummaryTable::valueAt(std::size_t row, const TableColumn& column) const
{
    const Cell& value = rows[row].cells[column.field].value;
    if (column.kind != ColumnKind::Bar)
        return value;
    const std::optional<double> part = numberIn(value);
    return part && whole.value_or(0) > 0 ? Cell(100 * *part / *whole) : Cell();
}

QString SummaryTable::textAt(std::size_t row, const TableColumn& column) const
{
    if (column.kind == ColumnKind::Label)
        return rows[row].cells[column.field].label;
    if (column.kind == ColumnKind::Histogram)
        return durationText(histograms[row].min) + " to " + durationText(histograms[row].max);
    const std::optional<double> number = numberIn(valueAt(row, column));
    return number ? tableFigureText(column.kind, *number) : QString();
}

std::optional<double> SummaryTable::barLength(std::size_t row, const TableColumn& column) const
{
    const std::optional<double> number = numberIn(rows[row].cells[column.field].value);
    return number && *number > 0 ? std::optional(*number / m_largest) : std::nullopt;
}

bool SummaryTable::fallsShort(std::size_t row) const
{
    if (!acceptable)
        return false;
    const TableColumn& bar = *std::ranges::find(columns, ColumnKind::Bar, &TableColumn::kind);
    return numberIn(rows[row].cells[bar.field].value).value_or(*acceptable) < *acceptable;
}

QString SummaryTable::titleOf(std::size_t row) const
{
    QStringList labels;
    for (const TableColumn& column : columns) {
        if (column.kind == ColumnKind::Label && column.expendable != neverShown)
            labels << textAt(row, column);
    }
    return labels.join(" · ");
}

QStringList SummaryTable::describe(std::size_t row) const
{
    QStringList lines;
    for (const TableColumn& column : columns) {
        const Cell value = valueAt(row, column);
        const auto* full = std::get_if<std::string_view>(&value);
        const QString text = full && !full->empty() ? displayText(*full, 400) : textAt(row, column);
        if (lines.isEmpty())
            lines << text;
        else if (!column.title.isEmpty() && !text.isEmpty())
            lines << toolTipLinesOf(column.title + ": " + text + exactFigureSuffix(column.kind, value));
    }
    if (fallsShort(row))
        lines << QString("Under %1, which is commonly taken as acceptable").arg(*acceptable);
    return lines;
}

} // namespace warpline
