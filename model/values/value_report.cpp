#include "model/values/value_report.h"

#include "model/report/cells.h"
#include "model/report/units.h"
#include "model/trace/names.h"

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include <algorithm>
#include <charconv>
#include <ostream>

namespace warpline::values {
namespace {

std::vector<std::string_view> valueSummaryColumns()
{
    return {"name", "checks",   "diverging_checks", "missing_checks", "elements", "differing",
            "nan",  "infinite", "max_abs_error",    "max_rel_error",  "max_ulps"};
}

std::vector<Cell> valueSummaryCells(const NameSummary& name)
{
    return {name.name,       name.checks,     name.divergingChecks, name.missingChecks, name.elements,
            name.differing,  name.notANumber, name.infinite,        name.largestError,  name.largestRelativeError,
            name.largestUlps};
}

/// Values are text, as a JSON number can hold neither NaN nor, for most readers, 64 bits.
nlohmann::ordered_json differenceAsJson(const Difference& difference)
{
    using Json = nlohmann::ordered_json;
    const auto text = [](const std::string& value) { return value.empty() ? Json() : Json(value); };
    return {{"name", difference.key.name},
            {"occurrence", difference.key.occurrence},
            {"rank", difference.key.rank},
            {"kind", verdictName(difference.verdict)},
            {"element", difference.element ? Json(*difference.element) : Json()},
            {"base", text(difference.base)},
            {"new", text(difference.other)},
            {"path", text(difference.path)}};
}

void writeValuesAsJson(std::ostream& out, const ValueComparison& comparison, const DivergenceContext& context)
{
    using Json = nlohmann::ordered_json;
    Json all{{"first_divergence", nullptr},
             {"differences", Json::array()},
             {"summary", Json::array()},
             {"damage", comparison.damage}};
    for (const Difference& difference : comparison.differences)
        all["differences"].push_back(differenceAsJson(difference));
    if (comparison.diverges()) {
        Json& first = all["first_divergence"] = differenceAsJson(comparison.differences[0]);
        first["place"] = context.place.empty() ? Json() : Json(context.place);
        first["after"] = context.forerunner.empty() ? Json() : Json(context.forerunner);
    }
    const std::vector<std::string_view> columns = valueSummaryColumns();
    for (const NameSummary& name : comparison.names) {
        Json row;
        auto column = columns.begin();
        for (const Cell& cell : valueSummaryCells(name)) {
            std::visit(
                [&]<class Value>(const Value& value) {
                    if constexpr (!std::is_same_v<Value, std::monostate>)
                        row[std::string(*column++)] = value;
                },
                cell);
        }
        row["first_divergence"] = name.first ? differenceAsJson(*name.first) : Json();
        all["summary"].push_back(std::move(row));
    }
    out << all.dump(2, ' ', false, Json::error_handler_t::replace) << '\n';
}

/// A negative number that went as text would get an apostrophe.
Cell savedValueCell(const std::string& text)
{
    const auto parses = [&](auto& number) {
        return std::from_chars(text.data(), text.data() + text.size(), number).ec == std::errc()
            && fmt::to_string(number) == text;
    };
    if (std::int64_t whole = 0; parses(whole))
        return whole;
    if (double real = 0; parses(real) && std::isfinite(real))
        return real;
    return text;
}

void writeValuesAsCsv(std::ostream& out, const ValueComparison& comparison)
{
    std::vector<std::string_view> columns = valueSummaryColumns();
    for (const char* column : {"first", "kind", "occurrence", "rank", "element", "base", "new", "path"})
        columns.emplace_back(column);
    writeTable(out, TableFormat::Csv, columns, [&](const RowSink& sink) {
        for (const NameSummary& name : comparison.names) {
            std::vector<Cell> cells = valueSummaryCells(name);
            if (const auto& first = name.first) {
                const std::vector<Cell> more{std::uint64_t{first->key == comparison.differences[0].key},
                                             verdictName(first->verdict),
                                             first->key.occurrence,
                                             std::uint64_t{first->key.rank},
                                             toCell(first->element),
                                             savedValueCell(first->base),
                                             savedValueCell(first->other),
                                             first->path};
                std::ranges::copy(more, std::back_inserter(cells));
            }
            cells.resize(columns.size());
            sink(cells);
        }
    });
}

std::string_view verdictInWords(Verdict verdict)
{
    switch (verdict) {
    case Verdict::NotANumber:
        return "only one run has NaN";
    case Verdict::Infinity:
        return "an infinity differs";
    case Verdict::Length:
        return "the lengths differ";
    case Verdict::Type:
        return "the types differ";
    case Verdict::OnlyInBase:
        return "the check is missing from the new run";
    case Verdict::OnlyInNew:
        return "the check is missing from the base";
    case Verdict::Unreadable:
        return "the program's memory could not be read";
    default:
        return "the values differ";
    }
}

/// A framework's path fills a screen. CSV and JSON have all of it.
std::string innermostCalls(std::string_view path)
{
    constexpr int shown = 4;
    std::string calls;
    for (int count = 0; count < shown && !path.empty(); ++count) {
        const std::size_t start = path.rfind(';') + 1;
        const std::string_view call = path.substr(start);
        calls.insert(0, shortened(call) + (calls.empty() ? "" : " > "));
        path = path.substr(0, start == 0 ? 0 : start - 1);
    }
    return (path.empty() ? "" : "... > ") + calls;
}

void writeFirstDivergence(std::ostream& out, const Difference& first, const DivergenceContext& context)
{
    out << fmt::format("First divergence: '{}', occurrence {}, rank {}{}: {}.\n", printable(first.key.name),
                       first.key.occurrence, first.key.rank,
                       first.element ? fmt::format(", element {}", *first.element) : "", verdictInWords(first.verdict));
    const auto line = [&](std::string_view label, const std::string& text) {
        if (!text.empty())
            out << fmt::format("  {:<11}{}\n", label, printable(text));
    };
    line("base", first.base);
    line("new", first.other);
    line("at", context.place);
    line("call path", innermostCalls(first.path));
    line("after", context.forerunner);
}

void writeValuesAsText(std::ostream& out, const ValueComparison& comparison, const DivergenceContext& context)
{
    std::uint64_t checks = 0;
    std::uint64_t diverging = 0;
    for (const NameSummary& name : comparison.names) {
        checks += name.checks;
        diverging += name.divergingChecks;
    }
    if (comparison.diverges()) {
        writeFirstDivergence(out, comparison.differences[0], context);
    } else if (comparison.damage.empty()) {
        out << agreementSentence(comparison) << '\n';
    }
    if (!comparison.damage.empty())
        out << fmt::format("Incomplete: values are cut or damaged, so only {} could be compared.\n",
                           formatCount(checks, "check"));
    if (comparison.differences.size() > 1) {
        out << "\nFurther differences:\n";
        writeTable(out, TableFormat::Text, {"name", "occurrence", "rank", "element", "kind", "base", "new"},
                   [&](const RowSink& sink) {
                       for (const Difference& each : std::span(comparison.differences).subspan(1)) {
                           sink({each.key.name, each.key.occurrence, std::uint64_t{each.key.rank}, toCell(each.element),
                                 verdictName(each.verdict), each.base, each.other});
                       }
                   });
    }
    if (comparison.names.empty())
        return;
    out << '\n';
    if (comparison.diverges())
        out << fmt::format("Diverging: {} of {}.\n", formatCount(diverging), formatCount(checks, "check"));
    writeTable(out, TableFormat::Text, valueSummaryColumns(), [&](const RowSink& sink) {
        for (const NameSummary& name : comparison.names) {
            // The table would round a small error to zero.
            const std::array errors{fmt::format("{:>13.3g}", name.largestError),
                                    fmt::format("{:>13.3g}", name.largestRelativeError)};
            std::vector<Cell> cells = valueSummaryCells(name);
            auto error = errors.begin();
            for (Cell& cell : cells) {
                if (std::holds_alternative<double>(cell))
                    cell = *error++;
            }
            sink(cells);
        }
    });
}

} // namespace

std::string agreementSentence(const ValueComparison& comparison)
{
    std::uint64_t checks = 0;
    bool exact = true;
    for (const NameSummary& name : comparison.names) {
        checks += name.checks;
        exact &= name.largestError == 0;
    }
    return fmt::format("No divergence in {}: all values are {}.", formatCount(checks, "check"),
                       exact ? "equal" : "within the tolerance");
}

void writeValueComparison(std::ostream& out, TableFormat format, const ValueComparison& comparison,
                          const DivergenceContext& context)
{
    switch (format) {
    case TableFormat::Text:
        return writeValuesAsText(out, comparison, context);
    case TableFormat::Csv:
        return writeValuesAsCsv(out, comparison);
    case TableFormat::Json:
        return writeValuesAsJson(out, comparison, context);
    }
}

} // namespace warpline::values
