// Showing a trace that has been opened, and closing it.
#include "app/gui/appearance.h"
#include "app/gui/banner.h"
#include "app/gui/exporter.h"
#include "app/gui/filters/filter_chips.h"
#include "app/gui/main_window.h"
#include "app/gui/opening.h"
#include "app/gui/settings.h"
#include "app/gui/view_keeper.h"
#include "app/gui/workspace.h"
#include "model/report/units.h"
#include "views/core/text.h"
#include "views/panels/source_panel.h"

#include <QApplication>
#include <QLabel>
#include <QLayout>
#include <QStackedWidget>
#include <QToolBar>
#include <QToolButton>

namespace warpline {

namespace {

QString traceSummary(const Definitions& definitions)
{
    const auto streams = std::count_if(definitions.locations.begin(), definitions.locations.end(),
                                       [](const Location& location) { return location.kind == LocationKind::Stream; });
    const std::size_t processes = definitions.presentProcesses();
    const bool ranked = processes > 0 && definitions.processes.front().name.starts_with("Rank ");
    QStringList parts{displayText(definitions.title, 60), countText(processes, ranked ? "rank" : "process")};
    if (streams > 0)
        parts << countText(streams, "GPU stream");
    parts << displayText(formatMagnitude(static_cast<double>(definitions.events))) + " events";
    if (!definitions.creator.empty())
        parts << displayText(definitions.creator, 60);
    return parts.join(" · ");
}

QString serverSummary(const Trace& trace)
{
    const LinkState link = trace.linkState();
    return trace.isRemote() ? " · served by " + countText(link.ranks, "rank") + " on " + displayText(link.host, 60)
                            : QString();
}

} // namespace

void MainWindow::showTrace(const TraceRequest& request, const Opening& opening)
{
    const Trace& trace = opening.trace;
    closeTrace();
    const QString path = QString::fromStdString(request.paths.front());
    m_request = request;
    m_alignAction->setChecked(request.align);
    m_exporter->setTracePaths(request.paths);
    // The list holds single paths, and neither one file nor the folder need be the same trace.
    if (request.paths.size() == 1 && request.part.isWhole())
        Settings().addRecentTrace(path);
    m_workspace = new Workspace(Scene(trace, m_theme, QApplication::font()), *m_exporter);
    m_workspace->findChild<SourcePanel*>()->setTracePath(path);
    m_pages->addWidget(m_workspace);
    ViewState& state = m_workspace->state();
    for (const auto signal : {&ViewState::historyChanged, &ViewState::selectionChanged})
        connect(&state, signal, this, &MainWindow::enableActions);
    connect(&state, &ViewState::failed, this, &MainWindow::report);
    if (trace.isRemote()) {
        // Or else only the next query would tell.
        auto* watch = new QTimer(m_workspace);
        connect(watch, &QTimer::timeout, this, [this, watch] {
            if (const std::optional<std::string> loss = m_workspace->state().trace().linkState().loss) {
                watch->stop();
                report({QString::fromStdString(*loss), false, true});
            }
        });
        watch->start(1000);
    }
    m_chips = m_toolBar->addWidget(createFilterChips(state));

    const Definitions& definitions = trace.definitions();
    std::uint64_t problems = 0;
    for (const Problem& problem : definitions.problems)
        problems += problem.count;
    m_problems->setText((problems > 0 ? countText(problems, "problem") : "No problems") + " in this trace");
    changeRole(*m_problems, problems > 0 ? "warning" : "flat");
    m_summary->setText(traceSummary(definitions) + serverSummary(trace) + (request.part.isWhole() ? "" : " · a part")
                       + (request.align ? " · ranks aligned" : ""));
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
    connect(m_keeper, &ViewKeeper::complained, m_banner, [this](const QString& text) { m_banner->showError(text); });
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

} // namespace warpline
