// Hands over to `warpline-gui`, the only program that loads Qt.
#pragma once

#include <string>
#include <vector>

#include "model/trace/definitions.h"

namespace warpline {

/// Replaces this process. Throws Error if the program is not there.
[[noreturn]] void execGui(std::vector<std::string> arguments);

/// Replaces this process with the window. Throws Error if a trace does not exist or there is no display.
[[noreturn]] void execWindow(const std::vector<std::string>& traces, const std::string& view, bool align,
                             const TracePart& part);

/// The same for the window that compares two runs.
[[noreturn]] void execComparisonWindow(const std::string& base, const std::string& next, bool align);

/// Becomes a program that is installed beside this one. `need` ends the message if that fails.
[[noreturn]] void execBeside(const std::string& name, std::vector<std::string> arguments, std::string_view need);

} // namespace warpline
