// How `warpline record` asks the library of an interface about counters, before any program runs.
#pragma once

#include <algorithm>
#include <string>
#include <string_view>
#include <vector>

namespace warpline {

/// Writes its answer to `file`, as lines whose fields are separated by tabs. With `names` null it lists this machine's
/// counters: name, description. Otherwise it gives those of `names` that do not exist. A line that starts with a tab
/// says why it cannot tell.
using CounterQuery = void (*)(const char* interface, const char* names, int file);
inline constexpr const char* counterQueryName = "warplineQueryCounters";

/// The names in a list of journal/environment.h, each once.
inline std::vector<std::string> counterNamesIn(const char* list)
{
    std::vector<std::string> names;
    for (std::string_view rest(list ? list : ""); !rest.empty();) {
        const std::string_view name = rest.substr(0, rest.find(','));
        rest.remove_prefix(std::min(name.size() + 1, rest.size()));
        if (!name.empty() && std::ranges::find(names, name) == names.end())
            names.emplace_back(name);
    }
    return names;
}

} // namespace warpline
