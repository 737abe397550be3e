// One counter as a heat map over all locations.
#include "views/charts/chart.h"
#include "views/charts/option_rules.h"
#include "views/core/text.h"
#include "views/time_charts/expression_dialog.h"
#include "views/time_charts/name_picker.h"
#include "views/time_charts/quantity_options.h"
#include "views/time_charts/radar_picture.h"
#include "views/time_charts/time_panel.h"

#include <QAction>

namespace warpline {

namespace {

class RadarPanel : public TimePanel {
public:
    explicit RadarPanel(ViewState& state)
        : TimePanel(state, makeRadarPicture)
    {
        setCornerButton("Counter", addQueryAction("Choose Counter…", [this] { chooseCounter(); }));
        addQueryAction("Derived Counter…", [this] { editExpression(); });
    }

private:
    void chooseCounter()
    {
        ChartOptions named = options();
        named.values.erase("expression");
        const std::vector<Quantity> offered = offeredQuantities(state().trace(), named);
        const std::optional<Quantity> shown = mappedQuantity(state().trace(), named);
        NamePicker picker{.title = "Counter"};
        for (const Quantity& quantity : offered) {
            if (shown && quantity.name == shown->name)
                picker.chosen = {static_cast<int>(picker.names.size())};
            picker.names << displayText(quantity.name);
        }
        openNamePicker(this, picker, [this, offered](const std::vector<int>& chosen) {
            ChartOptions next = options();
            next.values.erase("expression");
            next.values["counter"] = offered[chosen.front()].name;
            setOptions(next);
        });
    }

    void editExpression()
    {
        openExpressionDialog(this, state().trace(), options().get("expression"),
                             [this](const std::string& text) { setOption("expression", text); });
    }
};

Figure radarFigure(const Scene& scene, const Scope& scope, const ChartOptions& options, const std::stop_token& stop)
{
    const std::optional<Quantity> quantity = mappedQuantity(scene.trace, options);
    const std::size_t locations = quantity ? quantityLocations(scene.trace, *quantity, scope.filter).size() : 0;
    const auto rows = static_cast<int>(std::clamp<std::size_t>(locations, 3, 30));
    return timeFigure(makeRadarPicture, scene, scope, options, stop, (rows + 1) * scene.line() * 3 / 2);
}

void writeRadarTable(std::ostream& out, const Trace& trace, const Scope& scope, const ChartOptions& options,
                     const std::stop_token& stop)
{
    std::vector<QuantityTable> tables;
    if (const std::optional<Quantity> quantity = mappedQuantity(trace, options))
        tables.push_back({*quantity, quantityLocations(trace, *quantity, scope.filter), std::nullopt});
    writeQuantityTables(out, trace, scope, 100, tables, stop);
}

std::vector<OptionSpec> radarOptions(const Definitions&)
{
    return {{.key = "counter", .title = "Counter", .kind = OptionKind::Text, .rule = quantityRule},
            {.key = "expression", .title = "Derived Counter", .kind = OptionKind::Text},
            counterModeOption(),
            {.key = "statistic",
             .title = "Colour By",
             .choices = {{"mean", "Mean"}, {"max", "Maximum"}, {"min", "Minimum"}}}};
}

} // namespace

Chart radarChart()
{
    return {.name = "radar",
            .title = "Radar",
            .placement = Placement::UnderCentre,
            .opensWith = opensOnRequest,
            .createPanel = [](ViewState& state) -> Panel* { return new RadarPanel(state); },
            .makeFigure = radarFigure,
            .options = radarOptions,
            .writeTable = writeRadarTable};
}

} // namespace warpline
