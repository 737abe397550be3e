// The family of things that can be recorded. `--without`, `--list` and the program's environment all read this list.
#pragma once

#include <filesystem>
#include <span>
#include <string>

namespace warpline::launch {

inline constexpr const char* coreLibrary = "libwarpline-core.so";
inline constexpr const char* preloadVariable = "LD_PRELOAD";

struct Availability {
    bool available = false;
    std::string detail; ///< What was found, or why it is off.
};

struct Interface {
    const char* name;
    const char* description;
    const char* library;
    const char* injectedBy; ///< The variable that names the library to the program.
    Availability (*probe)(const std::filesystem::path& libraries); ///< Null if the library is all that it needs.
};

std::span<const Interface> allInterfaces();

/// Throws Error, listing the names, if there is no such interface.
const Interface& findInterface(std::string_view name);

Availability availabilityOf(const Interface& interface, const std::filesystem::path& libraries);

} // namespace warpline::launch
