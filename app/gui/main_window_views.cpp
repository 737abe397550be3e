// The window's saved views: their part of the File menu, and opening and saving one.
#include "app/gui/banner.h"
#include "app/gui/exporter.h"
#include "app/gui/main_window.h"
#include "app/gui/pages.h"
#include "app/gui/settings.h"
#include "app/gui/view_keeper.h"
#include "app/gui/workspace.h"
#include "model/query/trace_files.h"
#include "model/view/view_fit.h"
#include "views/core/text.h"

#include <QFileDialog>
#include <QMenu>
#include <QStatusBar>

namespace warpline {

void MainWindow::addSavedViewActions(QMenu* menu)
{
    addTraceAction(menu, "Open &View…", {}, [this](ViewState&) { chooseView(false); });
    QMenu* recent = menu->addMenu("Recent V&iews");
    connect(menu, &QMenu::aboutToShow, this, [this, recent] {
        recent->clear();
        for (const QString& file : Settings().recentViews())
            recent->addAction(withoutMnemonics(recentTraceLabel(file)), this, [this, file] { openView(file); });
        recent->setEnabled(!recent->isEmpty() && m_workspace && !isLoading());
    });
    addTraceAction(menu, "&Save View", {Qt::CTRL | Qt::Key_S}, [this](ViewState&) {
        if (m_viewFile.isEmpty())
            chooseView(true);
        else
            saveView(m_viewFile);
    });
    addTraceAction(menu, "Save View &As…", {Qt::CTRL | Qt::SHIFT | Qt::Key_S},
                   [this](ViewState&) { chooseView(true); });
}

void MainWindow::chooseView(bool saving)
{
    const QString last = Settings().recentViews().value(0);
    auto* dialog = new QFileDialog(this, saving ? "Save the View" : "Open a View", QFileInfo(last).path());
    dialog->setAttribute(Qt::WA_DeleteOnClose);
    dialog->setNameFilters({"Views (*.wlview *.json)", "All files (*)"});
    if (saving) {
        dialog->setAcceptMode(QFileDialog::AcceptSave);
        dialog->setDefaultSuffix("wlview");
        dialog->selectFile(m_viewFile.isEmpty() ? fileStemOf(m_workspace->state().definitions()) : m_viewFile);
    } else {
        dialog->setFileMode(QFileDialog::ExistingFile);
    }
    connect(dialog, &QFileDialog::fileSelected, m_workspace, [this, saving](const QString& file) {
        if (saving)
            saveView(file);
        else
            openView(file);
    });
    dialog->open();
}

void MainWindow::openView(const QString& file)
{
    m_readViewJob.start([file](const std::stop_token&) { return readView(file.toStdString()); },
                        [this, file](SavedView view) {
                            m_banner->hide();
                            // The view is about to be kept in the place of this one, and no marker may get lost.
                            mergeMarkers(view.annotations.markers, m_workspace->state().annotations().markers);
                            if (showView(view, {}))
                                useViewFile(file);
                        });
}

void MainWindow::saveView(const QString& file)
{
    m_saveViewJob.start(
        [file, trace = m_request.paths, view = captureView(*m_workspace)](const std::stop_token&) {
            for (const std::filesystem::path& source : trace)
                refuseToOverwriteTrace(source, file.toStdString());
            writeView(file.toStdString(), view);
            return trace;
        },
        [this, file](const std::vector<std::filesystem::path>& trace) {
            if (trace == m_request.paths)
                useViewFile(file);
            statusBar()->showMessage("Saved " + file, 8000);
        });
}

void MainWindow::useViewFile(const QString& file)
{
    m_viewFile = QFileInfo(file).absoluteFilePath();
    Settings().addRecentView(m_viewFile);
}

bool MainWindow::showView(const SavedView& view, const QString& notice)
try {
    const QString notices = (notice + ' ' + applyView(*m_workspace, view)).trimmed();
    if (!notices.isEmpty())
        m_banner->showNotice(notices);
    return true;
} catch (const Error& error) {
    m_banner->showError(error.what());
    return false;
}

} // namespace warpline
