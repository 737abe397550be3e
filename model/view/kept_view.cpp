#include "model/view/kept_view.h"

#include "model/import/importer.h"
#include "model/remote/address.h"
#include "model/trace/environment.h"
#include "model/trace/errors.h"
#include "model/view/view_fit.h"

#include <fmt/format.h>
#include <xxhash.h>

namespace warpline {

std::filesystem::path keptViewFolder()
{
    const std::filesystem::path data = environmentValue("XDG_DATA_HOME");
    return (data.is_absolute() ? data : std::filesystem::path(environmentValue("HOME")) / ".local/share")
        / "warpline/views";
}

KeptView::KeptView(const std::filesystem::path& trace)
{
    const std::string entry = remote::addressOf(trace) ? trace : weakly_canonical(findTrace(trace).entry);
    m_path = keptViewFolder() / fmt::format("{:016x}.wlview", XXH3_64bits(entry.data(), entry.size()));
}

std::optional<SavedView> KeptView::readOrSetAside(std::string& notice) const
{
    std::error_code failure;
    if (!std::filesystem::exists(m_path, failure))
        return std::nullopt;
    try {
        return readView(m_path);
    } catch (const Error& error) {
        std::filesystem::path aside;
        for (int number = 1; aside.empty() || std::filesystem::exists(aside, failure); ++number)
            aside = std::filesystem::path(m_path).replace_extension(fmt::format("unread-{}.wlview", number));
        std::filesystem::rename(m_path, aside, failure);
        if (failure)
            throw;
        notice = fmt::format("{} The file is now named {}.", error.what(), aside.filename().string());
        return std::nullopt;
    }
}

std::optional<SavedView> KeptView::load(std::string& notice)
try {
    std::optional<SavedView> view = readOrSetAside(notice);
    m_ownMarkers = view ? view->annotations.markers : std::vector<Marker>();
    return view;
} catch (const Error& error) {
    notice = error.what();
    return std::nullopt;
}

void KeptView::keep(SavedView view, std::string& notice)
{
    std::error_code failure;
    // Notes and function names are the user's own business.
    if (std::filesystem::create_directories(m_path.parent_path(), failure))
        std::filesystem::permissions(m_path.parent_path(), std::filesystem::perms::owner_all, failure);
    std::vector<Marker> own = view.annotations.markers;
    const SavedView stored = readOrSetAside(notice).value_or(SavedView{});
    mergeMarkers(view.annotations.markers, stored.annotations.markers, m_ownMarkers);
    if (m_holdsScope) {
        view.range = stored.range;
        view.filter = stored.filter;
    }
    writeView(m_path, view);
    m_ownMarkers = std::move(own);
}

} // namespace warpline
