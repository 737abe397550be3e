// Getting a trace into the window: from here or a server, whole or in part, and again after a lost link.
#include "app/gui/banner.h"
#include "app/gui/main_window.h"
#include "app/gui/open_dialog.h"
#include "app/gui/opening.h"
#include "app/gui/pages.h"
#include "app/gui/preview_page.h"
#include "app/gui/settings.h"
#include "app/gui/view_keeper.h"
#include "app/gui/workspace.h"
#include "model/remote/address.h"
#include "views/core/text.h"

#include <QApplication>
#include <QStackedWidget>

namespace warpline {

void MainWindow::openWithView(const QString& path, const QString& viewFile)
{
    openRequest({{path.toStdString()}}, viewFile);
}

void MainWindow::openFiles(const QStringList& paths)
{
    TraceRequest request;
    for (const QString& path : paths)
        request.paths.emplace_back(path.toStdString());
    if (!paths.isEmpty())
        openRequest(request);
}

void MainWindow::openRequest(TraceRequest request, const QString& viewFile)
{
    m_rebuiltIndex = false;
    for (std::filesystem::path& path : request.paths) {
        if (remote::addressOf(path))
            continue;
        std::error_code reportedOnOpening;
        path = absolute(path, reportedOnOpening).lexically_normal();
        if (!path.has_filename())
            path = path.parent_path();
    }
    load(request, viewFile, false);
}

void MainWindow::chooseRemoteTrace()
{
    // One that could not be opened is the likeliest to be tried again.
    TraceRequest offered = m_lastAsked;
    for (const QString& path : Settings().recentTraces()) {
        if (offered.paths.empty() || !remote::addressOf(offered.paths.front()))
            offered = {{path.toStdString()}};
    }
    showOpenDialog(this, OpenDialogKind::Remote, offered,
                   [this](const TraceRequest& request) { openRequest(request); });
}

void MainWindow::choosePart()
{
    TraceRequest offered = m_workspace && !isLoading() ? m_request : m_lastAsked;
    std::optional<TimeRange> zoom = m_preview ? m_preview->zoom() : std::nullopt;
    if (m_workspace && !isLoading()) {
        const SavedView view = captureView(*m_workspace);
        zoom = view.range;
        if (!view.filter.ranks.empty())
            offered.part.ranks = formatRanks(view.filter.ranks);
    }
    if (zoom && !offered.align)
        offered.part = {offered.part.ranks, zoom->from, zoom->to};
    showOpenDialog(this, OpenDialogKind::Part, offered, [this](const TraceRequest& request) { openRequest(request); });
}

void MainWindow::load(const TraceRequest& request, const QString& viewFile, bool resume)
{
    m_banner->hide();
    m_clockBanner->hide();
    m_lastAsked = request;
    m_resuming = resume;
    // The job may be about to read this trace's view.
    if (m_keeper)
        m_keeper->flush();
    dropPreview();
    m_loadingPage->begin(
        QString::fromStdString(request.paths.size() > 1 ? request.paths[0].parent_path() : request.paths[0]));
    m_pages->setCurrentWidget(m_loadingPage);
    m_loadingPage->setFocus();
    // The job is a member, so its work ends before the window goes.
    m_openJob.start(
        [this, request, viewFile, resume](const std::stop_token& stop) {
            const auto post = [&](const std::function<void()>& action) { postUnlessStopped(this, stop, action); };
            OpenOptions options{[&](double share) { post([this, share] { showProgress(share); }); }, stop};
            if (!resume)
                options.preview = [&](const Trace& preview) { post([this, preview] { showPreview(preview); }); };
            return readOpening(request, viewFile, options);
        },
        [this, request, viewFile, resume](Opening opening) {
            const bool aligned = !opening.trace.offsets.empty();
            if (resume)
                opening.view = captureView(*m_workspace);
            else
                m_viewFile.clear();
            if (resume && aligned != m_request.align)
                opening.view.range.reset();
            if (m_preview && m_preview->zoom())
                opening.view.range = m_preview->zoom();
            showTrace({request.paths, aligned, request.part}, opening);
            showAlignment(request.align, opening.trace);
            if (const std::string notice = partNotice(opening.trace.definitions()); !notice.empty()) {
                m_clockBanner->showNotice(displayText(notice), "Open the whole trace",
                                          [this] { openRequest({m_request.paths}); });
            }
            if (!viewFile.isEmpty())
                useViewFile(viewFile);
        });
    enableActions();
}

void MainWindow::showProgress(double share)
{
    m_loadingPage->setProgress(share);
    if (m_preview)
        m_preview->setProgress(share);
}

void MainWindow::showPreview(const Trace& preview)
{
    if (m_preview)
        return m_preview->growTo(preview);
    m_preview = new PreviewPage(Scene(preview, m_theme, QApplication::font()));
    connect(m_preview, &PreviewPage::cancelled, this, &MainWindow::endLoading);
    connect(m_preview, &PreviewPage::partRequested, this, &MainWindow::choosePart);
    m_pages->addWidget(m_preview);
    m_pages->setCurrentWidget(m_preview);
    m_preview->setFocus();
}

void MainWindow::dropPreview()
{
    if (!m_preview)
        return;
    m_pages->removeWidget(m_preview);
    // One of its buttons may be in the middle of a click.
    std::exchange(m_preview, nullptr)->deleteLater();
}

void MainWindow::endLoading()
{
    m_openJob.cancel();
    dropPreview();
    m_pages->setCurrentWidget(m_workspace ? static_cast<QWidget*>(m_workspace) : m_startPage);
    enableActions();
}

void MainWindow::reportFailedLoading(const Failure& failure)
{
    endLoading();
    if (m_resuming && m_workspace && m_workspace->state().trace().linkState().loss)
        offerReconnect(failure.message);
    else
        m_banner->showError(failure.message);
}

void MainWindow::offerReconnect(const QString& cause)
{
    m_banner->showError(cause, "Reconnect", [this] {
        if (m_workspace)
            load(m_request, {}, true);
    });
}

void MainWindow::report(const Failure& failure)
{
    // Every panel may meet the same trouble, and one opening answers them all.
    if (((failure.damagedIndex || failure.linkLost) && isLoading())
        || (failure.linkLost && m_banner->isOffering("Reconnect")))
        return;
    if (failure.linkLost && m_workspace)
        offerReconnect(failure.message);
    else if (failure.damagedIndex && m_workspace && !std::exchange(m_rebuiltIndex, true))
        load(m_request, {}, true);
    else
        m_banner->showError(failure.message);
}

} // namespace warpline
