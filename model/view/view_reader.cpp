// Reads a saved view, and checks all that can be checked without a trace. Unknown keys are passed over.
#include "model/view/view_reader.h"

#include <fmt/format.h>
#include <re2/re2.h>

#include <algorithm>
#include <limits>
#include <set>

namespace warpline {
namespace {

constexpr std::uint64_t mostViewId = std::numeric_limits<std::uint32_t>::max();

Nanoseconds timeIn(const JsonPlace& place)
{
    return Nanoseconds{static_cast<std::int64_t>(place.number(std::numeric_limits<std::int64_t>::max()))};
}

TimeRange rangeIn(const JsonPlace& place)
{
    const TimeRange range{timeIn(place["from_ns"]), timeIn(place["to_ns"])};
    if (range.to < range.from)
        place["to_ns"].refuse("it lies before from_ns.");
    return range;
}

template <class Read>
auto boundsIn(const JsonPlace& place, Read read)
{
    Bounds<decltype(read(place))> bounds;
    if (place["min"])
        bounds.least = read(place["min"]);
    if (place["max"])
        bounds.most = read(place["max"]);
    if (bounds.least && bounds.most && *bounds.most < *bounds.least)
        place["max"].refuse("it is less than min.");
    return bounds;
}

std::vector<std::string> namesIn(const JsonPlace& place)
{
    std::vector<std::string> names;
    place.forEachItem([&](const JsonPlace& item) { names.push_back(item.text()); });
    return names;
}

template <class Id>
std::vector<Id> idsIn(const JsonPlace& place)
{
    std::vector<Id> ids;
    place.forEachItem([&](const JsonPlace& item) { ids.push_back(static_cast<Id>(item.number(mostViewId))); });
    return ascendingOnce(std::move(ids));
}

std::string expressionIn(const JsonPlace& place)
{
    std::string expression = place.text();
    if (const RE2 compiled(expression, RE2::Quiet); !compiled.ok())
        place.refuse(fmt::format("this is no regular expression ({:.100}).", compiled.error()));
    return expression;
}

Color colorIn(const JsonPlace& place)
{
    static const RE2 form("#([[:xdigit:]]{6})");
    Color color = 0;
    if (!RE2::FullMatch(place.text(), form, RE2::Hex(&color)))
        place.refuse("expected a colour like \"#3b78d8\".");
    return color;
}

Filter filterIn(const JsonPlace& place)
{
    const JsonPlace messages = place["messages"];
    const auto bytesIn = [](const JsonPlace& size) { return size.number(std::numeric_limits<std::uint64_t>::max()); };
    return {.ranks = idsIn<ProcessId>(place["ranks"]),
            .match = expressionIn(place["match"]),
            .hiddenFunctions = ascendingOnce(namesIn(place["hidden_functions"])),
            .hiddenGroups = ascendingOnce(namesIn(place["hidden_groups"])),
            .duration = boundsIn(place["duration_ns"], timeIn),
            .messages = {.tags = idsIn<std::uint32_t>(messages["tags"]),
                         .communicators = namesIn(messages["communicators"]),
                         .bytes = boundsIn(messages["bytes"], bytesIn),
                         .time = boundsIn(messages["time_ns"], timeIn)}};
}

Annotations annotationsIn(const JsonPlace& root)
{
    Annotations annotations;
    std::set<std::string> groups;
    for (const GroupStyle& group : builtInGroups())
        groups.insert(group.name);
    root["groups"].forEachItem([&](const JsonPlace& item) {
        GroupEdit edit{item["name"].text(), expressionIn(item["match"]), namesIn(item["functions"])};
        if (edit.name.empty())
            item["name"].refuse("a group needs a name.");
        groups.insert(edit.name);
        if (groups.size() > mostGroups || annotations.groups.size() == 4 * mostGroups)
            item.refuse(fmt::format("there can be {} groups at most.", mostGroups));
        if (item["color"])
            edit.color = colorIn(item["color"]);
        annotations.groups.push_back(std::move(edit));
    });
    root["function_colors"].forEachMember(
        [&](const std::string& name, const JsonPlace& color) { annotations.functionColors[name] = colorIn(color); });
    root["markers"].forEachItem([&](const JsonPlace& item) {
        annotations.markers.push_back(
            {rangeIn(item), item["category"].text(), item["text"].text(), item["scope"].text(), true});
    });
    return annotations;
}

SavedLayout layoutIn(const JsonPlace& root)
{
    SavedLayout layout{.docks = root["docks"].text()};
    root["panels"].forEachItem([&](const JsonPlace& item) {
        if (layout.panels.size() == mostSavedPanels)
            item.refuse(fmt::format("there can be {} panels at most.", mostSavedPanels));
        SavedPanel panel{item["name"].text()};
        if (item["number"])
            panel.number = std::max(static_cast<int>(item["number"].number(mostSavedPanels)), 1);
        item["options"].forEachMember(
            [&](const std::string& key, const JsonPlace& value) { panel.options[key] = value.text(); });
        layout.panels.push_back(std::move(panel));
    });
    return layout;
}

} // namespace

SavedView viewIn(const JsonPlace& root)
{
    if (root["format"].text() != savedViewFormat)
        root["format"].refuse(fmt::format("expected \"{}\". This is no saved view.", savedViewFormat));
    if (const std::uint64_t version = root["version"].number(mostViewId); version != savedViewVersion) {
        root["version"].refuse(fmt::format("it is of version {}, and this Warpline reads version {}.{}", version,
                                           savedViewVersion, version > 0 ? " Use a later Warpline." : ""));
    }
    SavedView view{.layout = layoutIn(root), .filter = filterIn(root["filter"]), .annotations = annotationsIn(root)};
    if (root["range"]) {
        view.range = rangeIn(root["range"]);
        if (view.range->from == view.range->to)
            root["range"].refuse("the range is empty.");
    }
    return view;
}

SavedView readView(const std::filesystem::path& path)
try {
    const nlohmann::json json = readJsonFile(path, mostViewBytes);
    return viewIn(JsonPlace(&json));
} catch (const Error& error) {
    throw Error(fmt::format("Cannot use the view {}: {}", path.string(), error.what()));
}

} // namespace warpline
