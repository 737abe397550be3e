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

QString keptViewName(const Opening& opening)
{
    return QString::fromStdString(opening.kept.path().stem().string());
}

/// Two runs hardly ever agree in these, while a copy of a trace does.
QString recordingStamp(const Opening& opening)
{
    const Definitions& definitions = opening.trace.definitions();
    return QString("%1-%2").arg(definitions.duration.count()).arg(definitions.events);
}

} // namespace

Opening readOpening(const TraceRequest& request, const QString& viewFile, const OpenOptions& options)
{
    const std::optional<SavedView> asked
        = viewFile.isEmpty() ? std::nullopt : std::optional(readView(viewFile.toStdString()));
    Opening opening{openRequestedTrace(request, options), KeptView(request.paths.front())};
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

    if (!request.part.isWhole()) {
        opening.kept.holdScope();
        if (!asked)
            opening.view = {.layout = opening.view.layout, .annotations = annotations};
        return opening;
    }
    const QString earlier = settings.recordingOf(keptViewName(opening));
    if (!earlier.isEmpty() && earlier != recordingStamp(opening)) {
        if (!asked)
            opening.view.range.reset();
        if (!annotations.markers.empty())
            opening.notice
                = "This is a new recording, or aligned differently. Your markers still have their old times.";
    }
    return opening;
}

void rememberOpening(const Opening& opening)
{
    Settings settings;
    settings.setLastKeptView(QString::fromStdString(opening.kept.path().string()));
    if (opening.trace.definitions().part.isWhole())
        settings.setRecordingOf(keptViewName(opening), recordingStamp(opening));
}

} // namespace warpline
