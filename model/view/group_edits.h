// The changes that a user makes to groups and colours. Each leaves no edit behind that does nothing.
#pragma once

#include "model/view/annotations.h"

namespace warpline {

bool isBuiltInGroup(std::string_view name);

/// Null if the user has not touched that group.
const GroupEdit* findGroupEdit(const Annotations& annotations, std::string_view name);

/// Adds "Group 1", or the first such name that is free, and returns it.
std::string addGroup(Annotations& annotations, Color color);

/// For the user's own groups. Throws Error if the new name is empty or taken.
void renameGroup(Annotations& annotations, const std::string& name, const std::string& newName);
void removeGroup(Annotations& annotations, const std::string& name);

void setGroupMatch(Annotations& annotations, const std::string& name, const std::string& match);
void setGroupColor(Annotations& annotations, const std::string& name, std::optional<Color> color);

/// With no `group`, they go back to where the trace and the expressions put them.
void moveFunctions(Annotations& annotations, const std::vector<std::string>& rawNames,
                   const std::optional<std::string>& group);
void setFunctionColors(Annotations& annotations, const std::vector<std::string>& rawNames, std::optional<Color> color);

} // namespace warpline
