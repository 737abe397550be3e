// The family of things that can be recorded. `--without`, `--list` and the program's environment all read this list.
#pragma once

#include "collector/launch/settings.h"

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
    const char* title;
    const char* description;
    const char* library;
    const char* injectedBy; ///< The variable that names the library to the program.
    char separator = 0; ///< Set if that variable holds a list, so that other tools can stay in it.
    const char* needs = nullptr; ///< The interface that it builds on.
    bool common = false; ///< So many programs use it that the closing summary says when it is not available.

    /// Null if the library is all that it needs.
    Availability (*probe)(const std::filesystem::path& libraries) = nullptr;

    /// For one that is off by default: the option that turns it on, and whether the user gave it.
    const char* option = nullptr;
    bool (*isAskedFor)(const Settings&) = nullptr;

    /// Set if `option` takes the names of counters. Its library then answers the queries of counter_queries.h.
    std::vector<std::string> Settings::*counters = nullptr;

    /// A variable that it needs besides `injectedBy`, and its value, unless the user has set one.
    std::pair<const char*, const char*> preset{};
};

std::span<const Interface> allInterfaces();

/// Throws Error, listing the names, if there is no such interface.
const Interface& findInterface(std::string_view name);

bool isRecorded(const Interface& interface, const Settings& settings);

/// Throws Error if the settings name an interface or a counter that does not exist, or contradict each other.
void checkInterfaces(const Settings& settings);

Availability availabilityOf(const Interface& interface, const std::filesystem::path& libraries);

} // namespace warpline::launch
