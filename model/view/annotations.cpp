#include "model/view/annotations.h"

#include "model/query/scope.h"
#include "model/trace/errors.h"

#include <fmt/format.h>

#include <algorithm>
#include <unordered_map>

namespace warpline {
namespace {

Group groupFor(Definitions& definitions, const std::string& name)
{
    const auto place = std::ranges::find(definitions.groups, name, &GroupStyle::name) - definitions.groups.begin();
    if (place == mostGroups)
        throw Error(fmt::format("There can be {} groups at most. Remove some of your own.", mostGroups));
    if (place == std::ssize(definitions.groups))
        definitions.groups.push_back({name});
    return static_cast<Group>(place);
}

} // namespace

Definitions annotate(Definitions definitions, const Annotations& annotations)
{
    std::unordered_map<std::string_view, Group> named;
    for (const GroupEdit& edit : annotations.groups) {
        const Group group = groupFor(definitions, edit.name);
        definitions.groups[indexOf(group)].color = edit.color;
        for (const std::string& name : edit.functions)
            named[name] = group;
        if (edit.match.empty())
            continue;
        const std::vector<bool> found = matchingFunctions(definitions, {.match = edit.match});
        for (std::size_t i = 0; i < found.size(); ++i) {
            if (found[i])
                definitions.functions[i].userGroup = group;
        }
    }
    for (Function& function : definitions.functions) {
        if (const auto group = named.find(function.rawName); group != named.end())
            function.userGroup = group->second;
        if (const auto color = annotations.functionColors.find(function.rawName);
            color != annotations.functionColors.end())
            function.color = color->second;
        if (function.group == Group::Idle || function.userGroup == Group::Idle)
            function.userGroup.reset();
    }
    for (Marker marker : annotations.markers) {
        marker.own = true;
        definitions.markers.push_back(std::move(marker));
    }
    std::ranges::stable_sort(definitions.markers, {}, [](const Marker& marker) { return marker.range.from; });
    return definitions;
}

} // namespace warpline
