// The comparison window's menus, and the dialogs that they open.
#include "app/gui/compare/comparison_view.h"
#include "app/gui/compare/comparison_window.h"
#include "app/gui/exporter.h"
#include "app/gui/opening.h"
#include "app/gui/settings.h"
#include "model/export/comparison_table.h"
#include "model/export/output_file.h"
#include "model/query/trace_files.h"

#include <QFileDialog>
#include <QMenuBar>
#include <QStatusBar>
#include <QToolBar>
#include <QToolButton>

namespace warpline {

namespace {

/// The dialog starts beside `other`, and the request takes its alignment of ranks.
void chooseComparedTrace(QWidget* parent, const QString& title, const TraceRequest& other,
                         const std::function<void(const TraceRequest&)>& chosen)
{
    // An OTF2 archive has a folder to itself, so other runs lie beside that.
    const std::filesystem::path folder = other.paths.front().parent_path();
    const bool isArchive = other.paths.front().extension() == ".otf2";
    auto* dialog = new QFileDialog(parent, title, QString::fromStdString(isArchive ? folder.parent_path() : folder));
    dialog->setAttribute(Qt::WA_DeleteOnClose);
    dialog->setFileMode(QFileDialog::ExistingFiles);
    dialog->setNameFilters({traceFileFilter, "All files (*)"});
    QObject::connect(dialog, &QFileDialog::filesSelected, parent,
                     [chosen, align = other.align](const QStringList& paths) {
                         TraceRequest request{.align = align};
                         for (const QString& path : paths)
                             request.paths.emplace_back(path.toStdString());
                         if (!paths.isEmpty())
                             chosen(request);
                     });
    dialog->open();
}

} // namespace

void chooseRunToCompare(QWidget* parent, const TraceRequest& base)
{
    chooseComparedTrace(parent, "Compare With a Trace, or the Files of Its Ranks", base,
                        [base](const TraceRequest& next) {
                            // Whole runs are compared, even if only a part of this one is open.
                            auto* window = new ComparisonWindow({TraceRequest{base.paths, base.align}, next});
                            window->setAttribute(Qt::WA_DeleteOnClose);
                            window->show();
                        });
}

void ComparisonWindow::addMenus()
{
    const auto add = [this](QMenu* menu, const QString& text, const QList<QKeySequence>& keys, auto run) {
        QAction* action = menu->addAction(text, this, run);
        action->setShortcuts(keys);
        m_viewActions << action;
        return action;
    };
    QMenu* file = menuBar()->addMenu("&File");
    file->addAction("Choose Another &Base Run…", this, [this] { chooseRun(0); });
    file->addAction("Choose Another &New Run…", QKeySequence::Open, this, [this] { chooseRun(1); });
    QAction* swap = add(file, "&Swap Base and New", {}, [this] { load({m_requests[1], m_requests[0]}); });
    file->addSeparator();
    QAction* save = add(file, "&Export Differences as CSV…", {Qt::CTRL | Qt::Key_E}, [this] { exportTable(); });
    file->addSeparator();
    file->addAction("&Close", Qt::CTRL | Qt::Key_W, this, &QWidget::close);

    QMenu* view = menuBar()->addMenu("&View");
    add(view, "Zoom &In", {Qt::Key_W, Qt::Key_Plus}, [this] { m_view->zoom().zoomBy(0.7); });
    add(view, "Zoom &Out", {Qt::Key_S, Qt::Key_Minus}, [this] { m_view->zoom().zoomBy(1 / 0.7); });
    add(view, "Pan &Left", {Qt::Key_A}, [this] { m_view->zoom().panBy(-0.15); });
    add(view, "Pan &Right", {Qt::Key_D}, [this] { m_view->zoom().panBy(0.15); });
    QAction* fit
        = add(view, "&Whole Runs", {Qt::Key_Home}, [this] { m_view->zoom().zoomTo(m_view->zoom().wholeRange()); });
    QAction* back = add(view, "&Undo Zoom", {QKeySequence::Undo, Qt::Key_Backspace}, [this] { m_view->zoom().undo(); });

    QMenu* align = menuBar()->addMenu("&Align");
    add(align, "By &Start", {}, [this] { m_view->alignByStart(); });
    add(align, "By &Marker…", {}, [this] { m_view->alignByMarker(); });
    add(align, "By the First Call of a &Function…", {}, [this] { m_view->alignByFunction(); });
    m_alignment = align->menuAction();
    m_viewActions << m_alignment;

    QToolBar* tools = addToolBar("Tools");
    tools->setMovable(false);
    const std::initializer_list<std::pair<QAction*, const char*>> buttons{
        {fit, "Fit"}, {back, "Back"}, {swap, "Swap"}, {save, "Export"}, {m_alignment, "Align"}};
    for (const auto& button : buttons) {
        button.first->setIconText(button.second);
        tools->addAction(button.first);
    }
    static_cast<QToolButton*>(tools->widgetForAction(m_alignment))->setPopupMode(QToolButton::InstantPopup);
}

void ComparisonWindow::chooseRun(std::size_t side)
{
    chooseComparedTrace(this, side == 0 ? "Choose the Base Run" : "Choose the New Run", m_requests[side],
                        [this, side](const TraceRequest& request) {
                            Requests requests = m_requests;
                            requests[side] = request;
                            load(requests);
                        });
}

void ComparisonWindow::exportTable()
{
    chooseExportFile(this, "differences", {"CSV table (*.csv)"}, [this](const QString& path) {
        m_exportJob.start(
            [path, requests = m_requests, comparison = m_view->comparison()](const std::stop_token&) {
                for (const TraceRequest& request : requests) {
                    for (const std::filesystem::path& trace : request.paths)
                        refuseToOverwriteTrace(trace, path.toStdString());
                }
                writeFile(path.toStdString(),
                          [&](std::ostream& out) { writeComparison(out, TableFormat::Csv, comparison); });
                return path;
            },
            [this](const QString& written) { statusBar()->showMessage("Saved " + written, 8000); });
    });
}

} // namespace warpline
