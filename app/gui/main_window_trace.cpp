// The life of a trace in the window: loading, showing and closing it.
#include "app/gui/exporter.h"
#include "app/gui/filters/filter_chips.h"
#include "app/gui/main_window.h"
#include "app/gui/opening.h"
#include "app/gui/pages.h"
#include "app/gui/settings.h"
#include "app/gui/view_keeper.h"
#include "app/gui/workspace.h"
#include "model/report/units.h"
#include "views/core/text.h"
#include "views/panels/source_panel.h"
#include "model/remote/address.h"

#include <QApplication>
#include <QDir>
#include <QLabel>
#include <QLayout>
#include <QStackedWidget>
#include <QStyle>
#include <QToolBar>
#include <QToolButton>

namespace warpline {

namespace {

QString traceSummary(const Definitions& definitions)
{
    const auto streams = std::count_if(definitions.locations.begin(), definitions.locations.end(),
                                       [](const Location& location) { return location.kind == LocationKind::Stream; });
    const std::size_t processes = std::ranges::count(definitions.processes, false, &Process::absent);
    const bool ranked = processes > 0 && definitions.processes.front().name.starts_with("Rank ");
    QStringList parts{displayText(definitions.title, 60),
                      ranked ? countText(processes, "rank")
                             : QString::number(processes) + (processes == 1 ? " process" : " processes")};
    if (streams > 0)
        parts << countText(streams, "GPU stream");
    parts << displayText(formatMagnitude(static_cast<double>(definitions.events))) + " events";
    if (!definitions.creator.empty())
        parts << displayText(definitions.creator, 60);
    return parts.join(" · ");
}

} // namespace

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
    for (std::filesystem::path& path : request.paths)
        path = remote::addressOf(path)
            ? path.string()
            : QDir::cleanPath(QFileInfo(QString::fromStdString(path)).absoluteFilePath()).toStdString();
    load(request, viewFile, false);
}

void MainWindow::load(const TraceRequest& request, const QString& viewFile, bool resume)
{
    m_banner->hide();
    m_clockBanner->hide();
    // The job may be about to read this trace's view.
    if (m_keeper)
        m_keeper->flush();
    m_loadingPage->begin(
        QString::fromStdString(request.paths.size() > 1 ? request.paths[0].parent_path() : request.paths[0]));
    m_pages->setCurrentWidget(m_loadingPage);
    m_loadingPage->setFocus();
    // The job is a member, so its work ends before the page goes.
    m_openJob.start(
        [request, viewFile, page = m_loadingPage](const std::stop_token& stop) {
            const auto progress = [&](double share) {
                QMetaObject::invokeMethod(page, [page, share, stop] {
                    if (!stop.stop_requested())
                        page->setProgress(share);
                });
            };
            return readOpening(request, viewFile, {progress, stop});
        },
        [this, request, viewFile, resume](Opening opening) {
            const bool aligned = !opening.trace.offsets.empty();
            if (resume)
                opening.view = captureView(*m_workspace);
            else
                m_viewFile.clear();
            if (resume && aligned != m_request.align)
                opening.view.range.reset();
            showTrace({request.paths, aligned}, opening);
            showAlignment(request.align, opening.trace);
            if (!viewFile.isEmpty())
                useViewFile(viewFile);
        });
    enableActions();
}

void MainWindow::showTrace(const TraceRequest& request, const Opening& opening)
{
    const Trace& trace = opening.trace;
    closeTrace();
    const QString path = QString::fromStdString(request.paths.front());
    m_path = path;
    m_request = request;
    m_alignAction->setChecked(request.align);
    m_exporter->setTracePath(path);
    // The list holds single paths, and neither one file nor the folder need be the same trace.
    if (request.paths.size() == 1)
        Settings().addRecentTrace(path);
    m_workspace = new Workspace(Scene(trace, m_theme, QApplication::font()), *m_exporter);
    m_workspace->findChild<SourcePanel*>()->setTracePath(path);
    m_pages->addWidget(m_workspace);
    ViewState& state = m_workspace->state();
    for (const auto signal : {&ViewState::historyChanged, &ViewState::selectionChanged})
        connect(&state, signal, this, &MainWindow::enableActions);
    connect(&state, &ViewState::failed, this, &MainWindow::report);
    m_chips = m_toolBar->addWidget(createFilterChips(state));

    const Definitions& definitions = trace.definitions();
    std::uint64_t problems = 0;
    for (const Problem& problem : definitions.problems)
        problems += problem.count;
    m_problems->setText((problems > 0 ? countText(problems, "problem") : "No problems") + " in this trace");
    m_problems->setProperty("role", problems > 0 ? "warning" : "flat");
    m_problems->style()->unpolish(m_problems);
    m_problems->style()->polish(m_problems);
    m_summary->setText(traceSummary(definitions) + (request.align ? " · ranks aligned" : ""));
    setWindowTitle(displayText(definitions.title, 100) + " – Warpline");
    endLoading();
    // The panels are placed by the room that there is, so that must be known first.
    layout()->activate();
    centralWidget()->layout()->activate();
    if (!showView(opening.view, opening.notice))
        m_workspace->arrange({});
    state.forgetHistory();
    enableActions();
    m_keeper = new ViewKeeper(*m_workspace, opening.kept);
    connect(m_keeper, &ViewKeeper::complained, m_banner, &Banner::showError);
    rememberOpening(opening);
}

void MainWindow::closeTrace()
{
    if (!m_workspace)
        return;
    m_readViewJob.cancel();
    if (m_keeper)
        m_keeper->flush();
    delete std::exchange(m_keeper, nullptr);
    delete std::exchange(m_chips, nullptr);
    delete std::exchange(m_workspace, nullptr);
    m_summary->clear();
    m_clockBanner->hide();
    setWindowTitle({});
}

void MainWindow::endLoading()
{
    m_openJob.cancel();
    m_pages->setCurrentWidget(m_workspace ? static_cast<QWidget*>(m_workspace) : m_startPage);
    enableActions();
}

void MainWindow::report(const Failure& failure)
{
    // Every panel may meet the same damage, and one rebuild answers them all.
    if (failure.damagedIndex && isLoading())
        return;
    if (failure.damagedIndex && m_workspace && !std::exchange(m_rebuiltIndex, true))
        load(m_request, {}, true);
    else
        m_banner->showError(failure.message);
}

} // namespace warpline
