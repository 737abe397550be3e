#include "app/gui/compare/comparison_window.h"
#include "app/gui/exporter.h"
#include "app/gui/main_window.h"
#include "app/gui/pages.h"
#include "app/gui/preferences_dialog.h"
#include "app/gui/settings.h"
#include "app/gui/view_keeper.h"
#include "app/gui/workspace.h"
#include "app/options/options.h"
#include "views/core/text.h"

#include <QApplication>
#include <QFileInfo>
#include <QMenuBar>

namespace warpline {

void MainWindow::addFileMenu()
{
    QMenu* menu = menuBar()->addMenu("&File");
    addTool(menu->addAction("&Open…", QKeySequence::Open, this, [this] { chooseTrace(false); }), "Open");
    menu->addAction("Open &Folder…", Qt::CTRL | Qt::SHIFT | Qt::Key_O, this, [this] { chooseTrace(true); });
    menu->addAction("Open a Par&t…", this, &MainWindow::choosePart);
    menu->addAction("Open Re&mote…", Qt::CTRL | Qt::ALT | Qt::Key_O, this, &MainWindow::chooseRemoteTrace);
    QMenu* recent = menu->addMenu("Open &Recent");
    connect(menu, &QMenu::aboutToShow, this, [this, recent] {
        recent->clear();
        for (const QString& path : Settings().recentTraces())
            recent->addAction(withoutMnemonics(recentTraceLabel(path)), this, [this, path] { open(path); });
        recent->setEnabled(!recent->isEmpty());
        recent->addSeparator();
        recent->addAction("Clear the List", this, [this] {
            Settings().clearRecentTraces();
            m_startPage->listRecentTraces();
        });
    });
    if (const QString example = QString::fromStdString(exampleTrace().string()); QFileInfo::exists(example))
        menu->addAction("Open the E&xample", this, [this, example] { open(example); });
    addTraceAction(menu, "Compare &With…", {}, [this](ViewState&) {
        m_keeper->flush(); // The comparison reads the markers from the kept view.
        chooseRunToCompare(this, m_request);
    });
    addTool(menu->addAction("Record a &Program…", Qt::CTRL | Qt::Key_R, this, &MainWindow::showLauncher), "Record");
    menu->addSeparator();
    addSavedViewActions(menu);
    menu->addSeparator();
    m_exportMenu = menu->addMenu("&Export");
    fillOnShow(m_exportMenu, &MainWindow::fillExportMenu);
    addTool(m_exportMenu->menuAction(), "Export");
    menu->addSeparator();
    menu->addAction("Prefere&nces…", Qt::CTRL | Qt::Key_Comma, this,
                    [this] { showPreferences(this, [this] { applyTheme(); }); });
    menu->addSeparator();
    addTraceAction(menu, "&Close Trace", {Qt::CTRL | Qt::Key_W}, [this](ViewState&) {
        closeTrace();
        endLoading();
    });
    menu->addAction("&Quit", Qt::CTRL | Qt::Key_Q, this, [this] {
        // This window first, since it asks about a running program and then closes.
        if (close())
            QApplication::closeAllWindows();
    });
}

void MainWindow::fillExportMenu(QMenu* menu)
{
    for (const Workspace::Entry& entry : m_workspace->entries()) {
        if (!entry.exports.isEmpty() && (entry.isOpen() || entry.toggle))
            menu->addMenu(entry.title)->addActions(entry.exports);
    }
    menu->addSeparator();
    menu->addAction("&Report…", this, [this] { m_exporter->saveFindingsPage(m_workspace->state()); });
    QMenu* reports = menu->addMenu("Report as CSV");
    for (const Report& entry : allReports()) {
        reports->addAction(displayText(entry.title) + "…", this,
                           [this, &entry] { m_exporter->saveReport(m_workspace->state(), entry); });
    }
    menu->addAction("&Trace…", this, [this] { m_exporter->saveTrace(m_workspace->state()); });
}

} // namespace warpline
