// What the running program knows of its surroundings: its variables, and where it is installed.
#pragma once

#include <cstdlib>
#include <filesystem>
#include <string>
#include <string_view>

namespace warpline {

/// A variable that is empty counts as unset.
inline std::string environmentValue(const char* name, std::string_view otherwise = {})
{
    const char* value = std::getenv(name);
    return std::string(value && *value ? value : otherwise);
}

/// The folder that holds `bin` and `share`, wherever the installation has been moved to.
inline std::filesystem::path installationRoot()
{
    return std::filesystem::read_symlink("/proc/self/exe").parent_path().parent_path();
}

inline std::filesystem::path installedProgram(std::string_view name = "warpline")
{
    return installationRoot() / "bin" / name;
}

} // namespace warpline
