// What `warpline record` asked for, read from the environment once. See journal/environment.h.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace warpline::collector {

struct Settings {
    std::string journals;
    std::string without; ///< With a comma on each side.
    std::vector<std::string> filter;
    std::uint64_t throttleCalls = 0;
    std::uint64_t throttleNs = 0;
    std::uint64_t maxBytes = 0;
    std::uint64_t from = 0; ///< On our clock.
    std::uint64_t to = UINT64_MAX;
    bool profilerRange = false;

    bool wants(std::string_view interface) const;

    /// `name` may be mangled.
    bool excludes(std::string_view name) const;
};

Settings readSettings();

/// Empty if it cannot be read.
std::string contentOfFile(const char* path);

} // namespace warpline::collector
