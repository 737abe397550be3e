#include "app/gui/main_window.h"

#include "app/gui/appearance.h"
#include "app/gui/banner.h"
#include "app/gui/exporter.h"
#include "app/gui/launcher/launcher_dialog.h"
#include "app/gui/opening.h"
#include "app/gui/pages.h"
#include "app/gui/settings.h"
#include "app/gui/view_keeper.h"
#include "app/gui/workspace.h"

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
#include <QToolBar>
#include <QToolButton>

namespace warpline {

namespace {

QStringList droppedPaths(const QDropEvent& event)
{
    QStringList paths;
    for (const QUrl& url : event.mimeData()->urls()) {
        if (url.isLocalFile())
            paths << url.toLocalFile();
    }
    return paths;
}

} // namespace

MainWindow::MainWindow()
    : m_startPage(new StartPage)
    , m_loadingPage(new LoadingPage)
    , m_banner(new Banner("error"))
    , m_clockBanner(new Banner("clocks"))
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
    layout->addWidget(m_clockBanner);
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
    connect(&m_openJob, &Job::failed, this, &MainWindow::reportFailedLoading);

    if (!restoreGeometry(Settings().geometry()))
        resize(QSize(1600, 1000).boundedTo(screen()->availableSize() * 0.94));
    endLoading();
}

MainWindow::~MainWindow()
{
    closeTrace();
}

void MainWindow::chooseTrace(bool folder)
{
    const QString start = QFileInfo(Settings().recentTraces().value(0)).path();
    auto* dialog
        = new QFileDialog(this, folder ? "Open a Trace's Folder" : "Open a Trace, or the Files of Its Ranks", start);
    dialog->setAttribute(Qt::WA_DeleteOnClose);
    dialog->setFileMode(folder ? QFileDialog::Directory : QFileDialog::ExistingFiles);
    if (!folder) {
        dialog->setNameFilters({traceFileFilter, "OTF2 (*.otf2)", "PyTorch and other Chrome JSON (*.json *.gz)",
                                "Nsight Systems (*.sqlite *.nsys-rep *.qdrep)", "VampirTrace (*.otf)",
                                "All files (*)"});
    }
    connect(dialog, &QFileDialog::filesSelected, this, &MainWindow::openFiles);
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
    showTrace(m_request, {{state.trace().annotated({}), {}}, m_keeper->kept(), captureView(*m_workspace)});
}

bool MainWindow::event(QEvent* event)
{
    if (event->type() == QEvent::ThemeChange)
        QMetaObject::invokeMethod(this, &MainWindow::applyTheme, Qt::QueuedConnection);
    return QMainWindow::event(event);
}

void MainWindow::dragEnterEvent(QDragEnterEvent* event)
{
    if (!droppedPaths(*event).isEmpty()) {
        // To accept a move would let the source delete the trace.
        event->setDropAction(Qt::CopyAction);
        event->accept();
    }
}

void MainWindow::dropEvent(QDropEvent* event)
{
    event->setDropAction(Qt::CopyAction);
    event->accept();
    if (const QStringList paths = droppedPaths(*event); m_workspace && paths.value(0).endsWith(".wlview"))
        openView(paths.front());
    else
        openFiles(paths);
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
