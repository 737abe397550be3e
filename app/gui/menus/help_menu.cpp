#include "app/gui/main_window.h"
#include "app/gui/shortcut_sheet.h"

#include <QMenuBar>
#include <QMessageBox>

namespace warpline {

void MainWindow::addHelpMenu()
{
    QMenu* menu = menuBar()->addMenu("&Help");
    menu->addAction("&Mouse and Keys", Qt::Key_F1, this, [this] { showShortcutSheet(*this); });
    menu->addAction("&About Warpline", this, [this] {
        QMessageBox::about(this, "About Warpline",
                           "<b>Warpline " WARPLINE_GUI_VERSION "</b><p>A trace viewer for MPI and GPU programs."
                           "<p>Apache License 2.0. Built with Qt " QT_VERSION_STR ".");
    });
}

} // namespace warpline
