// Counters as values or rates, on one location or on all together.
#include "views/charts/chart.h"
#include "views/charts/option_rules.h"
#include "views/core/text.h"
#include "views/time_charts/counter_picture.h"
#include "views/time_charts/expression_dialog.h"
#include "views/time_charts/location_names.h"
#include "views/time_charts/name_picker.h"
#include "views/time_charts/time_panel.h"

#include <QAction>

namespace warpline {

namespace {

class CountersPanel : public TimePanel {
public:
    explicit CountersPanel(ViewState& state)
        : TimePanel(state, makeCounterPicture)
    {
        setCornerButton("Counters", addQueryAction("Choose Counters…", [this] { chooseCounters(); }));
        addQueryAction("Choose Location…", [this] { chooseLocation(); });
        addQueryAction("Derived Counter…", [this] { editExpression(); });
    }

private:
    /// Those that are plotted besides the expression, which may not suit this trace.
    std::vector<Quantity> namedQuantities() const
    {
        ChartOptions named = options();
        if (named.values.erase("expression") > 0 && named.get("counters").empty())
            return {};
        return plottedQuantities(state().trace(), named);
    }

    static std::string joinedNames(const std::vector<Quantity>& quantities)
    {
        std::string names;
        for (const Quantity& quantity : quantities)
            names += (names.empty() ? "" : ";") + quantity.name;
        return names;
    }

    void chooseCounters()
    {
        const std::vector<Quantity> offered = offeredQuantities(state().trace(), options());
        const std::vector<Quantity> plotted = namedQuantities();
        NamePicker picker{.title = "Counters", .several = true};
        for (const Quantity& quantity : offered) {
            if (std::ranges::count(plotted, quantity.name, &Quantity::name) > 0)
                picker.chosen.push_back(static_cast<int>(picker.names.size()));
            picker.names << displayText(quantity.name);
        }
        openNamePicker(this, picker, [this, offered](const std::vector<int>& chosen) {
            std::vector<Quantity> quantities;
            quantities.reserve(chosen.size());
            for (const int place : chosen)
                quantities.push_back(offered[place]);
            setOption("counters", joinedNames(quantities));
        });
    }

    void chooseLocation()
    {
        const Definitions& definitions = state().definitions();
        std::vector<LocationId> locations = matchingLocations(definitions, state().filter());
        const std::vector<Quantity> plotted = namedQuantities();
        const auto isShare = [](const Quantity& quantity) { return quantity.counters.empty(); };
        if (options().get("expression").empty() && std::ranges::none_of(plotted, isShare)) {
            std::erase_if(locations, [&](LocationId location) {
                return std::ranges::none_of(
                    plotted, [&](const Quantity& one) { return one.counters.front().at(location) != nullptr; });
            });
        }
        const auto shown = locationNamed(definitions, options().get("location"), locations);
        NamePicker picker{.title = "Location", .names = {"All locations"}};
        for (const LocationId location : locations) {
            if (location == shown)
                picker.chosen = {static_cast<int>(picker.names.size())};
            picker.names << displayText(definitions.fullName(location));
        }
        openNamePicker(this, picker, [this, locations](const std::vector<int>& chosen) {
            const int place = chosen.front();
            setOption("location", place == 0 ? "" : locationOptionName(state().definitions(), locations[place - 1]));
        });
    }

    void editExpression()
    {
        const std::string kept = joinedNames(namedQuantities());
        openExpressionDialog(this, state().trace(), options().get("expression"), [this, kept](const std::string& text) {
            // The default ones would give way to the expression.
            if (!text.empty() && options().get("counters").empty())
                setOption("counters", kept);
            setOption("expression", text);
        });
    }
};

Figure countersFigure(const Scene& scene, const Scope& scope, const ChartOptions& options, const std::stop_token& stop)
{
    const auto strips = static_cast<int>(std::min<std::size_t>(plottedQuantities(scene.trace, options).size(), 30));
    return timeFigure(makeCounterPicture, scene, scope, options, stop, std::max(7 * strips, 12) * scene.line());
}

void writeCountersTable(std::ostream& out, const Trace& trace, const Scope& scope, const ChartOptions& options,
                        const std::stop_token& stop)
{
    std::vector<QuantityTable> tables;
    for (Quantity& quantity : plottedQuantities(trace, options))
        tables.push_back(stripContent(trace, std::move(quantity), scope.filter, options));
    writeQuantityTables(out, trace, scope, 1000, tables, stop);
}

std::vector<OptionSpec> countersOptions(const Definitions&)
{
    return {{.key = "counters", .title = "Counters", .kind = OptionKind::Text, .rule = quantitiesRule},
            {.key = "expression", .title = "Derived Counter", .kind = OptionKind::Text},
            {.key = "location", .title = "Location", .kind = OptionKind::Text, .rule = locationRule},
            counterModeOption(),
            {.key = "combine", .title = "Combine Locations", .choices = {{"mean", "Mean and Range"}, {"sum", "Sum"}}}};
}

} // namespace

Chart countersChart()
{
    return {.name = "counters",
            .title = "Counters",
            .placement = Placement::UnderCentre,
            .report = "counters",
            .opensWith = opensOnRequest,
            .createPanel = [](ViewState& state) -> Panel* { return new CountersPanel(state); },
            .makeFigure = countersFigure,
            .options = countersOptions,
            .writeTable = writeCountersTable};
}

} // namespace warpline
