// The view that is kept for each trace without asking. It lies in the user's data folder, since the trace's own may be
// read-only and the cache may be deleted.
#pragma once

#include "model/view/saved_view.h"

namespace warpline {

/// "warpline/views" under $XDG_DATA_HOME or ~/.local/share.
std::filesystem::path keptViewFolder();

/// For one thread at a time. A file that it cannot read is renamed, never overwritten, and `notice` then says so.
class KeptView {
public:
    /// The trace's folder and its anchor file give the same view. Throws Error if there is no trace.
    explicit KeptView(const std::filesystem::path& trace);

    const std::filesystem::path& path() const { return m_path; }

    std::optional<SavedView> load(std::string& notice);

    /// From now on the stored range and filter stay as they are, since only a part of the trace is open.
    void holdScope() { m_holdsScope = true; }

    /// Markers that another window has added to the file stay in it. Throws Error.
    void keep(SavedView view, std::string& notice);

private:
    std::optional<SavedView> readOrSetAside(std::string& notice) const;

    std::filesystem::path m_path;
    bool m_holdsScope = false;
    std::vector<Marker> m_ownMarkers; ///< As last loaded or kept.
};

} // namespace warpline
