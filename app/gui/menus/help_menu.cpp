#include "app/gui/main_window.h"

#include <QMenuBar>
#include <QMessageBox>

namespace warpline {

namespace {

constexpr const char* inputHelp = R"(<table cellspacing=6>
<tr><th align=left>Drag<td>Zoom to that range
<tr><th align=left>Shift+drag<td>Measure, snapping to the edges of calls
<tr><th align=left>Ctrl+wheel, pinch, W / S<td>Zoom at the pointer
<tr><th align=left>Middle drag, Shift+wheel, A / D<td>Pan
<tr><th align=left>Wheel, arrows, Page Up / Down<td>Scroll the rows
<tr><th align=left>Click<td>Select a call or a message, or fold a row
<tr><th align=left>Double-click, F<td>Zoom to the selection
<tr><th align=left>Comma, full stop<td>Previous and next call in the row
<tr><th align=left>G<td>From a kernel or copy to its launch call, and back
<tr><th align=left>Ctrl+Z, Ctrl+Shift+Z, Home<td>Undo a zoom, redo it, whole trace
<tr><th align=left>Overview strip<td>Drag the box or its edges; double-click resets
<tr><th align=left>Table row<td>Click selects its longest instance; double-click zooms to it
<tr><th align=left>Right-click<td>A chart's options, copy and export
</table>)";

} // namespace

void MainWindow::addHelpMenu()
{
    QMenu* menu = menuBar()->addMenu("&Help");
    menu->addAction("&Mouse and Keys", Qt::Key_F1, this,
                    [this] { QMessageBox::about(this, "Mouse and Keys", inputHelp); });
    menu->addAction("&About Warpline", this, [this] {
        QMessageBox::about(this, "About Warpline",
                           "<b>Warpline " WARPLINE_GUI_VERSION "</b><p>A trace viewer for MPI and GPU programs."
                           "<p>Apache License 2.0. Built with Qt " QT_VERSION_STR ".");
    });
}

} // namespace warpline
