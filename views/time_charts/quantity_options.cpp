#include "views/time_charts/quantity_options.h"

#include "model/export/table_writer.h"
#include "views/core/legend.h"
#include "views/core/text.h"
#include "views/time_charts/value_axis.h"
#include <utility>

namespace warpline {

namespace {

constexpr std::size_t usualCounterCount = 4;

std::optional<CounterMode> chosenCounterMode(const ChartOptions& options)
{
    const std::string mode = options.get("mode");
    if (mode != "value" && mode != "rate")
        return std::nullopt;
    return mode == "rate" ? CounterMode::Rate : CounterMode::Value;
}

/// The option `expression`, if it is set. Throws ExpressionError.
std::optional<Quantity> derivedQuantity(const Trace& trace, const ChartOptions& options)
{
    const std::string text = options.get("expression");
    if (text.empty())
        return std::nullopt;
    return parseQuantity(text, trace.definitions(), queryNamedCounters(trace), chosenCounterMode(options));
}

} // namespace

OptionSpec counterModeOption()
{
    return {.key = "mode",
            .title = "Show As",
            .choices = {{"auto", "Rate Where It Accumulates"}, {"value", "Value"}, {"rate", "Rate"}}};
}

std::vector<Quantity> offeredQuantities(const Trace& trace, const ChartOptions& options)
{
    std::vector<Quantity> quantities;
    for (const NamedCounter& counter : queryNamedCounters(trace))
        quantities.push_back(counterQuantity(counter, chosenCounterMode(options)));
    for (const Group group : groupsInUse(trace.definitions()))
        quantities.push_back(shareQuantity(trace.definitions(), group));
    return quantities;
}

std::vector<Quantity> plottedQuantities(const Trace& trace, const ChartOptions& options)
{
    std::vector<Quantity> plotted;
    if (std::optional<Quantity> derived = derivedQuantity(trace, options))
        plotted.push_back(std::move(*derived));
    std::vector<Quantity> offered = offeredQuantities(trace, options);
    const std::string names = ";" + options.get("counters") + ";";
    for (const Quantity& quantity : offered) {
        if (names.find(";" + quantity.name + ";") != std::string::npos)
            plotted.push_back(quantity);
    }
    if (!plotted.empty())
        return plotted;
    std::erase_if(offered, [](const Quantity& quantity) { return quantity.counters.empty(); });
    offered.resize(std::min(offered.size(), usualCounterCount));
    return offered;
}

std::optional<Quantity> mappedQuantity(const Trace& trace, const ChartOptions& options)
{
    if (std::optional<Quantity> derived = derivedQuantity(trace, options))
        return derived;
    const std::vector<Quantity> offered = offeredQuantities(trace, options);
    if (offered.empty())
        return std::nullopt;
    auto found = std::ranges::find(offered, options.get("counter"), &Quantity::name);
    if (found == offered.end() && offered.front().counters.empty())
        found = std::ranges::find(offered, shareQuantity(trace.definitions(), Group::Mpi).name, &Quantity::name);
    return found == offered.end() ? offered.front() : *found;
}

QString quantityTitle(const Quantity& quantity)
{
    const bool rate = quantity.steps.size() == 1 && quantity.steps.front().mode == CounterMode::Rate
        && quantity.name == quantity.counters.front().name;
    return displayText(quantity.name) + (rate ? " per second" : "");
}

QStringList pixelLines(const CounterPixel& pixel, const Quantity& quantity)
{
    if (!pixel.known())
        return {"No value"};
    const auto text = [&](double value) { return valueText(value, quantity.unit, 7); };
    if (text(pixel.min) == text(pixel.max))
        return {text(pixel.mean)};
    return {"Maximum " + text(pixel.max), "Mean " + text(pixel.mean), "Minimum " + text(pixel.min)};
}

void writeQuantityTables(std::ostream& out, const Trace& trace, const Scope& scope, int slices,
                         const std::vector<QuantityTable>& tables, const std::stop_token& stop)
{
    const auto writeRows
        = [&](const RowSink& sink, const QuantityTable& table, std::vector<std::vector<LocationId>> rows) {
              const QuantityQuery query{table.quantity,
                                        {scope.range, slices},
                                        scope.filter,
                                        std::move(rows),
                                        table.combination.value_or(Combination::Mean)};
              const std::string together = query.combination == Combination::Sum ? "sum of all" : "all";
              auto locations = query.rows.begin();
              for (const std::vector<CounterPixel>& pixels : queryQuantity(trace, query, stop)) {
                  const std::string where
                      = locations->size() == 1 ? trace.definitions().fullName(locations->front()) : together;
                  ++locations;
                  for (std::size_t x = 0; x < pixels.size(); ++x) {
                      if (pixels[x].known()) {
                          sink({table.quantity.name, where, table.quantity.unit, query.slices[x].from.count(),
                                query.slices[x].to.count(), pixels[x].min, pixels[x].mean, pixels[x].max});
                      }
                  }
              }
          };
    writeTable(out, TableFormat::Csv, {"counter", "location", "unit", "from_ns", "to_ns", "min", "mean", "max"},
               [&](const RowSink& sink) {
                   for (const QuantityTable& table : tables) {
                       if (table.combination) {
                           writeRows(sink, table, {table.locations});
                           continue;
                       }
                       constexpr std::size_t rowsAtOnce = 256;
                       std::vector<std::vector<LocationId>> rows;
                       for (const LocationId location : table.locations) {
                           rows.push_back({location});
                           if (rows.size() == rowsAtOnce || location == table.locations.back())
                               writeRows(sink, table, std::exchange(rows, {}));
                       }
                   }
               });
}

} // namespace warpline
