// Hands over to `warpline-gui`, the only program that loads Qt.
#pragma once

#include <string>
#include <vector>

namespace warpline {

/// Replaces this process. Throws Error if the program is not there.
[[noreturn]] void execGui(std::vector<std::string> arguments);

/// Replaces this process with the window. Throws Error if a trace does not exist or there is no display.
[[noreturn]] void execWindow(const std::vector<std::string>& traces, const std::string& view, bool align);

/// The same for the window that compares two runs.
[[noreturn]] void execComparisonWindow(const std::string& base, const std::string& next, bool align);

} // namespace warpline
