#include "app/gui/main_window.h"

#include "app/gui/appearance.h"
#include "app/gui/exporter.h"
#include "app/gui/filters/filter_chips.h"
#include "app/gui/launcher/launcher_dialog.h"
#include "app/gui/opening.h"
#include "app/gui/pages.h"
#include "app/gui/settings.h"
#include "app/gui/view_keeper.h"
#include "app/gui/workspace.h"
#include "model/report/units.h"
#include "views/core/text.h"
#include "views/panels/source_panel.h"

#include <QApplication>
#include <QBoxLayout>
#include <QDropEvent>
#include <QFileDialog>
#include <QLabel>
#include <QMenuBar>
#include <QMimeData>
#include <QScreen>
#include <QStackedWidget>
#include <QStatusBar>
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

QString droppedPath(const QDropEvent& event)
{
    return event.mimeData()->urls().value(0).toLocalFile();
}

} // namespace

MainWindow::MainWindow()
    : m_startPage(new StartPage)
    , m_loadingPage(new LoadingPage)
    , m_banner(new ErrorBanner)
    , m_pages(new QStackedWidget)
    , m_exporter(new Exporter(this))
    , m_summary(plainLabel({}, "muted"))
    , m_problems(new QToolButton)
    , m_theme(applyChosenTheme())
{
    setAcceptDrops(true);
    setContextMenuPolicy(Qt::NoContextMenu);
    setCentralWidget(new QWidget);
    auto* layout = new QVBoxLayout(centralWidget());
    layout->setContentsMargins({});
    layout->setSpacing(0);
    layout->addWidget(m_banner);
    layout->addWidget(m_pages, 1);
    m_pages->addWidget(m_startPage);
    m_pages->addWidget(m_loadingPage);

    m_summary->setIndent(6);
    m_summary->setMinimumWidth(1);
    m_problems->setObjectName("problem-count");
    m_problems->setFocusPolicy(Qt::TabFocus);
    statusBar()->setSizeGripEnabled(false);
    statusBar()->addWidget(m_summary, 1);
    statusBar()->addPermanentWidget(m_problems);

    m_toolBar = addToolBar("Tools");
    m_toolBar->setMovable(false);
    addFileMenu();
    addEditMenu();
    addViewMenu();
    addChartMenu();
    addFilterMenu();
    addHelpMenu();

    connect(m_startPage, &StartPage::dialogRequested, this, [this] { chooseTrace(false); });
    connect(m_startPage, &StartPage::launcherRequested, this, &MainWindow::showLauncher);
    connect(m_startPage, &StartPage::traceChosen, this, &MainWindow::open);
    connect(m_loadingPage, &LoadingPage::cancelled, this, &MainWindow::endLoading);
    connect(m_problems, &QToolButton::clicked, this, [this] { m_workspace->showPanel("problems"); });
    connect(m_exporter, &Exporter::failed, this, &MainWindow::report);
    connect(m_exporter, &Exporter::finished, this,
            [this](const QString& text) { statusBar()->showMessage(text, 8000); });
    for (const Job* job : {&m_readViewJob, &m_saveViewJob})
        connect(job, &Job::failed, this, &MainWindow::report);
    connect(&m_openJob, &Job::failed, this, [this](const Failure& failure) {
        endLoading();
        m_banner->showError(failure.message);
    });

    if (!restoreGeometry(Settings().geometry()))
        resize(QSize(1600, 1000).boundedTo(screen()->availableSize() * 0.94));
    endLoading();
}

MainWindow::~MainWindow()
{
    closeTrace();
}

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
    Settings().setLastKeptView(QString::fromStdString(opening.kept.path().string()));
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

void MainWindow::chooseTrace(bool folder)
{
    const QString start = QFileInfo(Settings().recentTraces().value(0)).path();
    auto* dialog = new QFileDialog(this, folder ? "Open a Trace's Folder" : "Open a Trace", start);
    dialog->setAttribute(Qt::WA_DeleteOnClose);
    dialog->setFileMode(folder ? QFileDialog::Directory : QFileDialog::ExistingFile);
    if (!folder)
        dialog->setNameFilters({"Traces (*.otf2)", "All files (*)"});
    connect(dialog, &QFileDialog::fileSelected, this, &MainWindow::open);
    dialog->open();
}

void MainWindow::showLauncher()
{
    if (!m_launcher) {
        m_launcher = new LauncherDialog(this);
        connect(m_launcher, &LauncherDialog::recorded, this, &MainWindow::open);
    }
    m_launcher->show();
    m_launcher->raise();
    m_launcher->activateWindow();
}

void MainWindow::applyTheme()
{
    const Theme theme = applyChosenTheme();
    // Restyling may delete menus, which are in this list too.
    QList<QWidget*> windows = QApplication::topLevelWidgets();
    windows.removeIf([](QWidget* widget) { return !qobject_cast<MainWindow*>(widget); });
    for (QWidget* widget : windows) {
        auto* other = static_cast<MainWindow*>(widget);
        other->m_theme = theme;
        if (other->m_workspace)
            other->restyleWorkspace();
    }
}

void MainWindow::restyleWorkspace()
{
    ViewState& state = m_workspace->state();
    if (state.scene().font == QApplication::font() || isLoading())
        return state.setTheme(m_theme);
    // Panels take their sizes from the font when they are made.
    m_keeper->flush();
    showTrace(m_path, {state.trace().annotated({}), m_keeper->kept(), captureView(*m_workspace)});
}

bool MainWindow::event(QEvent* event)
{
    if (event->type() == QEvent::ThemeChange)
        QMetaObject::invokeMethod(this, &MainWindow::applyTheme, Qt::QueuedConnection);
    return QMainWindow::event(event);
}

void MainWindow::dragEnterEvent(QDragEnterEvent* event)
{
    if (!droppedPath(*event).isEmpty()) {
        // To accept a move would let the source delete the trace.
        event->setDropAction(Qt::CopyAction);
        event->accept();
    }
}

void MainWindow::dropEvent(QDropEvent* event)
{
    event->setDropAction(Qt::CopyAction);
    event->accept();
    if (const QString path = droppedPath(*event); m_workspace && path.endsWith(".wlview"))
        openView(path);
    else
        open(path);
}

void MainWindow::closeEvent(QCloseEvent* event)
{
    if (m_launcher && m_launcher->isRunning()) {
        event->ignore();
        m_launcher->askToAbandon([this] { close(); });
        return;
    }
    if (m_launcher)
        m_launcher->close();
    Settings().setGeometry(saveGeometry());
    closeTrace();
    endLoading();
}

} // namespace warpline
