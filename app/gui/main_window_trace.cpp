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
    const std::size_t processes = definitions.processes.size();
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
    m_rebuiltIndex = false;
    load(QDir::cleanPath(QFileInfo(path).absoluteFilePath()), viewFile, false);
}

void MainWindow::load(const QString& path, const QString& viewFile, bool resume)
{
    m_banner->hide();
    // The job may be about to read this trace's view.
    if (m_keeper)
        m_keeper->flush();
    m_loadingPage->begin(path);
    m_pages->setCurrentWidget(m_loadingPage);
    m_loadingPage->setFocus();
    // The job is a member, so its work ends before the page goes.
    m_openJob.start(
        [path, viewFile, page = m_loadingPage](const std::stop_token& stop) {
            const auto progress = [&](double share) {
                QMetaObject::invokeMethod(page, [page, share, stop] {
                    if (!stop.stop_requested())
                        page->setProgress(share);
                });
            };
            return readOpening(path, viewFile, {progress, stop});
        },
        [this, path, viewFile, resume](Opening opening) {
            if (resume)
                opening.view = captureView(*m_workspace);
            else
                m_viewFile.clear();
            showTrace(path, opening);
            if (!viewFile.isEmpty())
                useViewFile(viewFile);
        });
    enableActions();
}

void MainWindow::showTrace(const QString& path, const Opening& opening)
{
    const Trace& trace = opening.trace;
    closeTrace();
    m_path = path;
    m_exporter->setTracePath(path);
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
    m_summary->setText(traceSummary(definitions));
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
    connect(m_keeper, &ViewKeeper::complained, m_banner, &ErrorBanner::showError);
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
        load(m_path, {}, true);
    else
        m_banner->showError(failure.message);
}

} // namespace warpline
