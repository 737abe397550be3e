#include "model/export/comparison_table.h"

#include "model/report/cells.h"
#include "model/report/units.h"

#include <fmt/format.h>

#include <cmath>

namespace warpline {
namespace {

/// `visit` takes the row, its kind, and whether it is a function's.
template <class Visit>
void visitComparedRows(const RunComparison& comparison, Visit&& visit)
{
    const auto total = [&](const char* name, const char* kind, const TimeChange& time) {
        visit(ComparisonRow{.pair = {.name = name}, .present = {true, true}, .time = time, .inclusive = time}, kind,
              false);
    };
    total("Duration", "Run", comparison.duration);
    if (comparison.matched)
        total("All matches, with what they call", "Total", *comparison.matched);
    for (const ComparisonRow& row : comparison.rows)
        visit(row, groupName(row.pair.group), true);
}

void writeReadableComparison(std::ostream& out, const RunComparison& comparison)
{
    // Text is set flush left, so figures with a sign come padded, and so do their headings.
    const auto padded = [](std::string_view text) { return fmt::format("{:>10}", text); };
    const std::string unit = comparison.isPerRank() ? "/rank" : "";
    const std::array<std::string, 9> headings{"name",
                                              "kind",
                                              fmt::format("{:>10}{}", "base calls", unit),
                                              fmt::format("{:>10}{}", "new calls", unit),
                                              "base" + unit + "_ns",
                                              "new" + unit + "_ns",
                                              padded("change"),
                                              padded("share"),
                                              "status"};
    writeTable(out, TableFormat::Text, {headings.begin(), headings.end()}, [&](const RowSink& sink) {
        visitComparedRows(comparison, [&](const ComparisonRow& row, std::string_view kind, bool isFunction) {
            const auto calls = [&](std::size_t side) {
                const bool known = isFunction && row.present[side];
                return fmt::format("{:>{}}", known ? formatComparedCalls(row.calls[side]) : "-", 10 + unit.size());
            };
            const std::string share = formatChangeShare(row.time);
            sink({row.pair.name, kind, calls(0), calls(1), row.present[0] ? toCell(row.time.base) : Cell(),
                  row.present[1] ? toCell(row.time.next) : Cell(), padded(formatTimeChange(row.time)),
                  padded(share.empty() ? "-" : share), row.status()});
        });
    });
}

} // namespace

void writeComparison(std::ostream& out, TableFormat format, const RunComparison& comparison)
{
    if (format == TableFormat::Text)
        return writeReadableComparison(out, comparison);
    const std::vector<std::string_view> columns{
        "name",         "kind",   "base_calls", "new_calls",         "base_ns",          "new_ns",     "change_ns",
        "change_share", "status", "basis",      "base_inclusive_ns", "new_inclusive_ns", "base_ranks", "new_ranks"};
    writeTable(out, format, columns, [&](const RowSink& sink) {
        visitComparedRows(comparison, [&](const ComparisonRow& row, std::string_view kind, bool isFunction) {
            const auto calls = [&](std::size_t side) {
                const double count = row.calls[side];
                return !isFunction ? Cell() : count == std::floor(count) ? toCell(std::uint64_t(count)) : Cell(count);
            };
            const std::optional<double> share = row.time.share();
            const std::string_view basis = kind == "Run" ? "wall clock" : comparison.isPerRank() ? "per rank" : "sum";
            sink({row.pair.name, kind, calls(0), calls(1), toCell(row.time.base), toCell(row.time.next),
                  toCell(row.time.change()), share ? Cell(*share) : Cell(), row.status(), basis,
                  row.inclusive ? toCell(row.inclusive->base) : Cell(),
                  row.inclusive ? toCell(row.inclusive->next) : Cell(), toCell(comparison.ranks[0]),
                  toCell(comparison.ranks[1])});
        });
    });
}

std::string formatTimeChange(const TimeChange& time)
{
    const char* sign = time.next > time.base ? "+" : time.next < time.base ? "-" : "";
    return sign + formatDuration(std::chrono::abs(time.change()));
}

std::string formatChangeShare(const TimeChange& time)
{
    const std::optional<double> share = time.share();
    if (!share)
        return {};
    return *share == 0 ? "0%" : fmt::format("{:+.{}f}%", *share * 100, *share < 10 ? 1 : 0);
}

std::string formatComparedCalls(double calls)
{
    if (calls >= 100 || calls == std::floor(calls))
        return formatCount(static_cast<std::uint64_t>(std::llround(calls)));
    return fmt::format("{:.3g}", calls);
}

std::string perRankNotice(const RunComparison& comparison)
{
    if (!comparison.isPerRank())
        return {};
    return fmt::format("The base has {} and the new run {}, so the calls and times of functions are per rank.",
                       formatCount(comparison.ranks[0], "rank"), formatCount(comparison.ranks[1]));
}

} // namespace warpline
