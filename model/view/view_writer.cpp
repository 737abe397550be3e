// Writes a saved view. view_reader.cpp reads it back.
#include "model/export/output_file.h"
#include "model/view/view_reader.h"

#include <fmt/format.h>
#include <nlohmann/json.hpp>

namespace warpline {
namespace {

using ViewJson = nlohmann::ordered_json;

std::int64_t plainNumber(Nanoseconds time)
{
    return time.count();
}

std::uint64_t plainNumber(std::uint64_t number)
{
    return number;
}

template <class Value>
ViewJson boundsJson(const Bounds<Value>& bounds)
{
    ViewJson json = ViewJson::object();
    if (bounds.least)
        json["min"] = plainNumber(*bounds.least);
    if (bounds.most)
        json["max"] = plainNumber(*bounds.most);
    return json;
}

ViewJson rangeJson(TimeRange range)
{
    return {{"from_ns", range.from.count()}, {"to_ns", range.to.count()}};
}

ViewJson filterJson(const Filter& filter)
{
    return {{"ranks", filter.ranks},
            {"match", filter.match},
            {"hidden_functions", filter.hiddenFunctions},
            {"hidden_groups", filter.hiddenGroups},
            {"duration_ns", boundsJson(filter.duration)},
            {"messages",
             {{"tags", filter.messages.tags},
              {"communicators", filter.messages.communicators},
              {"bytes", boundsJson(filter.messages.bytes)},
              {"time_ns", boundsJson(filter.messages.time)}}}};
}

void addAnnotationsJson(ViewJson& json, const Annotations& annotations)
{
    const auto colorText = [](Color color) { return fmt::format("#{:06x}", color & 0xffffffU); };
    json["groups"] = ViewJson::array();
    for (const GroupEdit& group : annotations.groups) {
        json["groups"].push_back({{"name", group.name}, {"match", group.match}, {"functions", group.functions}});
        if (group.color)
            json["groups"].back()["color"] = colorText(*group.color);
    }
    std::map<std::string, std::string> colors;
    for (const auto& [name, color] : annotations.functionColors)
        colors[name] = colorText(color);
    json["function_colors"] = colors;
    json["markers"] = ViewJson::array();
    for (const Marker& marker : annotations.markers) {
        ViewJson& added = json["markers"].emplace_back(rangeJson(marker.range));
        added.update({{"category", marker.category}, {"text", marker.text}, {"scope", marker.scope}});
    }
}

std::string viewText(const SavedView& view)
{
    ViewJson json{{"format", savedViewFormat}, {"version", savedViewVersion}};
    if (view.range)
        json["range"] = rangeJson(*view.range);
    json["filter"] = filterJson(view.filter);
    addAnnotationsJson(json, view.annotations);
    json["panels"] = ViewJson::array();
    for (const SavedPanel& panel : view.layout.panels)
        json["panels"].push_back({{"name", panel.name}, {"number", panel.number}, {"options", panel.options}});
    json["docks"] = view.layout.docks;
    return json.dump(2, ' ', false, ViewJson::error_handler_t::replace) + '\n';
}

} // namespace

void writeView(const std::filesystem::path& path, const SavedView& view)
{
    const std::string text = viewText(view);
    if (text.size() > mostViewBytes) {
        throw Error(fmt::format("Cannot write {}: the view is larger than {} MiB. Hide or group functions by an "
                                "expression instead of by name.",
                                path.string(), mostViewBytes >> 20));
    }
    try {
        // One value that the reader refuses would cost the whole view, markers and all.
        const nlohmann::json written = nlohmann::json::parse(text);
        viewIn(JsonPlace(&written));
    } catch (const Error& error) {
        throw Error(fmt::format("Cannot write {}, as it could not be read again: {}", path.string(), error.what()));
    }
    if (std::error_code reportedOnWriting; is_other(path, reportedOnWriting))
        throw Error(fmt::format("Cannot write {}: a view must be a plain file.", path.string()));
    writeFile(path, [&](std::ostream& out) { out << text; });
}

} // namespace warpline
