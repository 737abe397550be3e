#include "model/view/group_edits.h"

#include "model/trace/errors.h"

#include <fmt/format.h>

#include <algorithm>
#include <unordered_set>

namespace warpline {
namespace {

GroupEdit& groupEditFor(Annotations& annotations, const std::string& name)
{
    const auto found = std::ranges::find(annotations.groups, name, &GroupEdit::name);
    return found != annotations.groups.end() ? *found : annotations.groups.emplace_back(GroupEdit{name});
}

void dropIdleGroupEdits(Annotations& annotations)
{
    std::erase_if(annotations.groups,
                  [](const GroupEdit& edit) { return edit == GroupEdit{edit.name} && isBuiltInGroup(edit.name); });
}

} // namespace

bool isBuiltInGroup(std::string_view name)
{
    return std::ranges::count(builtInGroups(), name, &GroupStyle::name) > 0;
}

const GroupEdit* findGroupEdit(const Annotations& annotations, std::string_view name)
{
    const auto found = std::ranges::find(annotations.groups, name, &GroupEdit::name);
    return found == annotations.groups.end() ? nullptr : &*found;
}

std::string addGroup(Annotations& annotations, Color color)
{
    std::string name;
    for (int number = 1; name.empty() || findGroupEdit(annotations, name); ++number)
        name = fmt::format("Group {}", number);
    annotations.groups.push_back({.name = name, .color = color});
    return name;
}

void renameGroup(Annotations& annotations, const std::string& name, const std::string& newName)
{
    if (newName.empty())
        throw Error("A group needs a name.");
    if (newName != name && (isBuiltInGroup(newName) || findGroupEdit(annotations, newName)))
        throw Error(fmt::format("There is already a group '{}'. Choose another name.", newName));
    groupEditFor(annotations, name).name = newName;
}

void removeGroup(Annotations& annotations, const std::string& name)
{
    std::erase_if(annotations.groups, [&](const GroupEdit& edit) { return edit.name == name; });
}

void setGroupMatch(Annotations& annotations, const std::string& name, const std::string& match)
{
    groupEditFor(annotations, name).match = match;
    dropIdleGroupEdits(annotations);
}

void setGroupColor(Annotations& annotations, const std::string& name, std::optional<Color> color)
{
    groupEditFor(annotations, name).color = color;
    dropIdleGroupEdits(annotations);
}

void moveFunctions(Annotations& annotations, const std::vector<std::string>& rawNames,
                   const std::optional<std::string>& group)
{
    std::unordered_set<std::string_view> moved(rawNames.begin(), rawNames.end());
    for (GroupEdit& edit : annotations.groups)
        std::erase_if(edit.functions, [&](const std::string& name) { return moved.contains(name); });
    if (group) {
        // A kernel and a host function may share a name.
        std::ranges::copy_if(rawNames, std::back_inserter(groupEditFor(annotations, *group).functions),
                             [&](const std::string& name) { return moved.erase(name) > 0; });
    }
    dropIdleGroupEdits(annotations);
}

void setFunctionColors(Annotations& annotations, const std::vector<std::string>& rawNames, std::optional<Color> color)
{
    for (const std::string& name : rawNames) {
        if (color)
            annotations.functionColors[name] = *color;
        else
            annotations.functionColors.erase(name);
    }
}

} // namespace warpline
