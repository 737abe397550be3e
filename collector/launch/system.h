// The few questions that launching asks of the operating system.
#pragma once

#include <sys/types.h>

#include <filesystem>
#include <string>

namespace warpline::launch {

/// Empty if it cannot be read.
std::string textOf(const std::filesystem::path& file);

/// Throws Error.
void storeText(const std::filesystem::path& file, std::string_view text);

/// A zombie does not count.
bool isRunning(pid_t process);

/// Writes one line to standard error, in one piece, as ranks share it.
void tell(std::string_view sentence);

} // namespace warpline::launch
