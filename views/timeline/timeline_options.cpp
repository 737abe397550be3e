#include "views/timeline/timeline_options.h"

#include "views/charts/option_rules.h"
#include "views/core/legend.h"
#include "views/core/text.h"

#include <QByteArrayList>

#include <algorithm>

namespace warpline {

namespace {

constexpr std::pair<const char*, NameList RowOptions::*> rowListKeys[]{{"folded", &RowOptions::folded},
                                                                       {"unfolded", &RowOptions::unfolded},
                                                                       {"pinned", &RowOptions::pinned},
                                                                       {"hidden", &RowOptions::hidden},
                                                                       {"order", &RowOptions::order}};
constexpr std::pair<const char*, std::string RowOptions::*> rowTextKeys[]{{"fold", &RowOptions::fold},
                                                                          {"rows", &RowOptions::kinds},
                                                                          {"sort", &RowOptions::sort},
                                                                          {"sort-function", &RowOptions::sortFunction}};
constexpr std::pair<const char*, bool RowOptions::*> rowSwitchKeys[]{
    {"reverse", &RowOptions::reverse}, {"nvtx", &RowOptions::nvtx}, {"fit", &RowOptions::fit}};

NameList splitRowNames(const std::string& text)
{
    NameList names;
    for (const QByteArray& name : QByteArray::fromStdString(text).split(';')) {
        if (!name.isEmpty())
            names.push_back(QByteArray(name).replace("%3B", ";").replace("%25", "%").toStdString());
    }
    return names;
}

std::string joinRowNames(const NameList& names)
{
    QByteArrayList escaped;
    for (const std::string& name : names)
        escaped << QByteArray::fromStdString(name).replace("%", "%25").replace(";", "%3B");
    return escaped.join(';').toStdString();
}

} // namespace

RowOptions readRowOptions(const ChartOptions& options)
{
    RowOptions rows;
    for (const auto& [key, field] : rowListKeys)
        rows.*field = splitRowNames(options.get(key));
    for (const auto& [key, field] : rowTextKeys)
        rows.*field = options.get(key);
    for (const auto& [key, field] : rowSwitchKeys)
        rows.*field = options.isOn(key, false);
    return rows;
}

ChartOptions withRowOptions(ChartOptions options, const RowOptions& rows)
{
    for (const auto& [key, field] : rowListKeys)
        options.set(key, joinRowNames(rows.*field));
    for (const auto& [key, field] : rowTextKeys)
        options.set(key, rows.*field);
    for (const auto& [key, field] : rowSwitchKeys)
        options.set(key, rows.*field ? "on" : "");
    return options;
}

TimelineLayers readLayers(const ChartOptions& options, const CounterList& counters)
{
    TimelineLayers layers{options.isOn("messages", true), options.isOn("launches", true), options.isOn("markers", true),
                          options.isOn("waits", false), options.isOn("critical-path", false)};
    if (!counters)
        return layers;
    const auto found = std::ranges::find(*counters, options.get("counter"), &NamedCounter::name);
    if (found == counters->end())
        return layers;
    layers.counter = {counters, &*found};
    const std::string mode = options.get("counter-mode");
    layers.counterMode = mode == "rate" ? CounterMode::Rate : mode == "value" ? CounterMode::Value : found->usualMode;
    return layers;
}

std::vector<OptionSpec> timelineOptionSpecs(const Definitions& definitions)
{
    std::vector<OptionChoice> sorts{{"rank", "By Rank, or as Dragged"}, {"name", "By Name"}};
    for (const Group group : groupsInUse(definitions))
        sorts.push_back({"group:" + definitions[group].name, "By Time in " + displayText(definitions[group].name, 40)});
    sorts.push_back({"function", "By Time in the Selected Function"});

    return {{"messages", "Message Lines", OptionKind::SwitchOn, {}, Qt::Key_L},
            {"launches", "Launch Links", OptionKind::SwitchOn, {}, Qt::Key_K},
            {"waits", "Hatch Waiting", OptionKind::SwitchOff, {}, Qt::Key_H},
            {"critical-path", "Critical Path", OptionKind::SwitchOff, {}, Qt::Key_P},
            {"nvtx", "Ranges on Streams", OptionKind::SwitchOff, {}, Qt::Key_N},
            {"markers", "Marker Lines", OptionKind::SwitchOn},
            {"fit", "Fit All Rows", OptionKind::SwitchOff, {}, Qt::Key_R},
            {"rows",
             "Show Rows",
             OptionKind::Choice,
             {{"all", "Threads and Streams"}, {"threads", "Threads Only"}, {"streams", "Streams Only"}}},
            {"sort", "Sort Rows", OptionKind::Choice, std::move(sorts)},
            {"reverse", "Reverse the Order", OptionKind::SwitchOff},
            {"counter", "Counter to lay over the rows", OptionKind::Text, {}, {}, counterRule},
            {"counter-mode", "The counter as a value or rate", OptionKind::Text, {{"value"}, {"rate"}}},
            {"sort-function", "Function to sort by", OptionKind::Text},
            {"fold", "Folded level: ranks or nodes", OptionKind::Text, {{"ranks"}, {"nodes"}}},
            {"folded", "Folded rows", OptionKind::Text},
            {"unfolded", "Rows left open in the folded level", OptionKind::Text},
            {"pinned", "Pinned rows", OptionKind::Text},
            {"hidden", "Hidden rows", OptionKind::Text},
            {"order", "Rows that come first", OptionKind::Text}};
}

} // namespace warpline
