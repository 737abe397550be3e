#include "views/tables/table_cells.h"

#include "views/core/text.h"
#include "views/core/view_state.h"

#include <array>
#include <bit>

#include <QRegularExpression>

namespace warpline {

namespace {

QString powerOfTwoBytesText(int exponent)
{
    constexpr std::array units{"B", "KiB", "MiB", "GiB", "TiB", "PiB", "EiB"};
    return QString("%1 %2").arg(1 << exponent % 10).arg(units.at(exponent / 10));
}

} // namespace

TableCell meanDurationCell(Nanoseconds total, std::uint64_t count)
{
    return count > 0 ? TableCell{static_cast<double>(total.count()) / static_cast<double>(count)} : TableCell{};
}

TableCell rateCell(std::uint64_t bytes, Nanoseconds time)
{
    const double seconds = std::chrono::duration<double>(time).count();
    return seconds > 0 ? TableCell{static_cast<double>(bytes) / seconds} : TableCell{};
}

TableCell labelCell(std::string_view text, double place)
{
    if (text.empty())
        return {text, "(unnamed)", place};
    // Paths differ at their ends, so painting elides the middle of more than displayText() would leave.
    return {text, displayText(text, 1000), place};
}

TableCell functionCell(const Function& function)
{
    return {std::string_view(function.name), functionLabel(function)};
}

TableCell missingCell(const QString& label)
{
    return {{}, "(" + label + ")"};
}

TableCell sizeClassCell(std::optional<std::uint64_t> least)
{
    if (!least)
        return missingCell("size unknown");
    if (*least < 2)
        return {*least, QString("%1 B").arg(*least)};
    const int exponent = std::countr_zero(*least);
    return {*least, powerOfTwoBytesText(exponent) + " to < " + powerOfTwoBytesText(exponent + 1)};
}

TableColumn counterColumn(SummaryTable& table, const CounterColumn& counter, const std::string& prefix, int expendable)
{
    const ColumnKind kind = counter.unit == "bytes" || counter.unit == "B" ? ColumnKind::Bytes
        : counter.unit == "bytes/s"                                        ? ColumnKind::Rate
        : counter.unit == "%"                                              ? ColumnKind::Percent
                                                                           : ColumnKind::Magnitude;
    // NVIDIA's names are long, and the figures show what their endings say.
    static const QRegularExpression ending(R"(\.(sum|avg\.pct_of_peak_sustained_elapsed)$)");
    const QString title = displayText(counter.name, 200).remove(ending);
    return {table.keep(prefix + counter.name), prefix.starts_with("incl") ? title + " (incl.)" : title, kind,
            expendable};
}

QString nothingStarts(const Scope& scope, const QString& thing)
{
    return "No " + thing + (scope.filter == Filter{} ? "" : " that passes the filter") + " starts in this range";
}

void addTrafficColumns(SummaryTable& table, const QString& rateTitle)
{
    table.columns.insert(table.columns.end(),
                         {{"count", "Count", ColumnKind::Count, 2},
                          {"bytes", "Bytes", ColumnKind::Bytes, 3},
                          {"total_ns", "Time", ColumnKind::Duration, 5},
                          {"bytes_per_s", rateTitle, ColumnKind::Rate, 4},
                          {"mean_ns", "Mean", ColumnKind::Duration, 6}});
}

OptionSpec trafficMetricOption(const QString& rateTitle)
{
    return {.key = "metric",
            .title = "Measure",
            .choices = {{"time", "Time"}, {"count", "Count"}, {"bytes", "Bytes"}, {"rate", rateTitle}}};
}

std::string_view trafficMeasure(const ChartOptions& options)
{
    constexpr std::array<std::string_view, 4> keys{"total_ns", "count", "bytes", "bytes_per_s"};
    return keys.at(chosenPlace(trafficMetricOption({}), options));
}

std::vector<Operation> selectedOperations(const Selection& selection, OperationKind kind)
{
    if (!selection.details)
        return {};
    std::vector<Operation> operations = selection.details->launched;
    if (selection.details->operation)
        operations.push_back(*selection.details->operation);
    std::erase_if(operations, [&](const Operation& operation) { return operation.kind != kind; });
    return operations;
}

} // namespace warpline
