#include "app/gui/opening.h"

#include "app/gui/settings.h"
#include "model/view/view_fit.h"

namespace warpline {

namespace {

SavedLayout layoutForNewTrace(const Settings& settings)
try {
    return settings.reusesLayout() ? readView(settings.lastKeptView().toStdString()).layout : SavedLayout{};
} catch (const Error&) {
    return {};
}

} // namespace

Opening readOpening(const QString& path, const QString& viewFile, const OpenOptions& options)
{
    const std::optional<SavedView> asked
        = viewFile.isEmpty() ? std::nullopt : std::optional(readView(viewFile.toStdString()));
    Opening opening{Trace::open(path.toStdString(), options), KeptView(path.toStdString())};
    std::string notice;
    const std::optional<SavedView> kept = opening.kept.load(notice);
    opening.notice = QString::fromStdString(notice);
    const Annotations annotations = kept ? kept->annotations : Annotations{};

    const Settings settings;
    if (asked) {
        opening.view = *asked;
        mergeMarkers(opening.view.annotations.markers, annotations.markers);
    } else if (kept && settings.restoresViews()) {
        opening.view = *kept;
    } else {
        opening.view = {.layout = layoutForNewTrace(settings), .annotations = annotations};
    }
    return opening;
}

} // namespace warpline
