#include "views/charts/option_rules.h"

#include "model/query/counter_series.h"
#include "views/time_charts/location_names.h"
#include "views/time_charts/quantity_options.h"

#include <QRegularExpression>

#include <fmt/format.h>

namespace warpline {

std::string oneOfRule(const std::string& value, std::vector<std::string> offered)
{
    return std::ranges::count(offered, value) > 0 ? "" : offerOf(std::move(offered));
}

std::string offerOf(std::vector<std::string> values)
{
    constexpr std::size_t mostOffered = 40;
    if (values.empty())
        return "There is none to choose.";
    if (values.size() > mostOffered) {
        values[mostOffered - 1] = fmt::format("and {} more", values.size() - mostOffered + 1);
        values.resize(mostOffered);
    }
    return fmt::format("Choose one of: {}.", fmt::join(values, ", "));
}

std::string counterRule(const Trace& trace, const std::string& value)
{
    std::vector<std::string> names;
    for (const NamedCounter& counter : queryNamedCounters(trace))
        names.push_back(counter.name);
    return oneOfRule(value, std::move(names));
}

std::string quantityRule(const Trace& trace, const std::string& value)
{
    std::vector<std::string> names;
    for (const Quantity& quantity : offeredQuantities(trace, {}))
        names.push_back(quantity.name);
    return oneOfRule(value, std::move(names));
}

std::string quantitiesRule(const Trace& trace, const std::string& value)
{
    // A name may itself hold a ";", so the known ones are taken out rather than the list split.
    QString rest = QString::fromStdString(";" + value + ";");
    std::vector<std::string> names;
    for (const Quantity& quantity : offeredQuantities(trace, {})) {
        rest.replace(QString::fromStdString(";" + quantity.name + ";"), ";");
        names.push_back(quantity.name);
    }
    return rest.remove(';').isEmpty() ? "" : offerOf(std::move(names));
}

std::string locationRule(const Trace& trace, const std::string& value)
{
    const Definitions& definitions = trace.definitions();
    if (locationNamed(definitions, value, matchingLocations(definitions, {})))
        return {};
    if (definitions.locations.empty())
        return offerOf({});
    return fmt::format("Name a rank, or a location such as '{}'.", definitions.fullName(LocationId{0}));
}

std::string rankSpanRule(const Trace& trace, const std::string& value)
{
    static const QRegularExpression form(R"(^(\d{1,9})(?:-(\d{1,9}))?$)");
    const QRegularExpressionMatch span = form.match(QString::fromStdString(value));
    const unsigned first = span.captured(1).toUInt();
    const std::size_t ranks = trace.definitions().processes.size();
    if (span.hasMatch() && first < ranks && (span.captured(2).isEmpty() || span.captured(2).toUInt() >= first))
        return {};
    return fmt::format("Write it like 0-3. The trace has {} ranks, counted from 0.", ranks);
}

} // namespace warpline
