// A saved view: the panels, the range, the filter and the annotations. Everything in it goes by name, so it also fits
// another trace. docs/views.md describes the file.
#pragma once

#include "model/query/scope.h"
#include "model/view/annotations.h"

#include <algorithm>
#include <filesystem>

namespace warpline {

struct SavedPanel {
    std::string name; ///< Of a chart, or of a panel such as "selection".
    int number = 1; ///< Tells the panels of one chart apart.
    std::map<std::string, std::string> options;

    bool operator==(const SavedPanel&) const = default;
};

struct SavedLayout {
    std::vector<SavedPanel> panels; ///< Those that are open. None stands for the usual ones.
    std::string docks; ///< Their places and sizes. Only the window reads it.

    bool operator==(const SavedLayout&) const = default;
};

struct SavedView {
    SavedLayout layout;
    std::optional<TimeRange> range; ///< Empty for the whole of any trace.
    Filter filter;
    Annotations annotations;

    bool operator==(const SavedView&) const = default;
};

inline constexpr std::string_view savedViewFormat = "warpline-view";
inline constexpr std::uint64_t savedViewVersion = 1;
inline constexpr std::size_t mostViewBytes = std::size_t{16} << 20;
inline constexpr std::size_t mostSavedPanels = 100;

/// As the lists of a Filter must be.
template <class Value>
std::vector<Value> ascendingOnce(std::vector<Value> values)
{
    std::ranges::sort(values);
    values.erase(std::unique(values.begin(), values.end()), values.end());
    return values;
}

/// Throws Error with the file and the place in it.
SavedView readView(const std::filesystem::path& path);

/// After a crash or a power cut, `path` holds the old view or the new one. Throws Error.
void writeView(const std::filesystem::path& path, const SavedView& view);

} // namespace warpline
