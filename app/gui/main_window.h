// One window: its menus, and the start page, a trace that is loading, or the workspace of an open one.
#pragma once

#include "model/query/opened_trace.h"
#include "views/core/view_state.h"

#include <QMainWindow>

class QLabel;
class QStackedWidget;
class QToolButton;

namespace warpline {

class Banner;
class Exporter;
class LauncherDialog;
class LoadingPage;
class PreviewPage;
class StartPage;
class ViewKeeper;
class Workspace;
struct Opening;
struct SavedView;

class MainWindow : public QMainWindow {
    Q_OBJECT

public:
    MainWindow();
    ~MainWindow() override;

    /// Returns at once. If the opening fails or is cancelled, the trace that was open stays.
    void open(const QString& path) { openWithView(path, {}); }
    void openWithView(const QString& path, const QString& viewFile);
    void openRequest(TraceRequest request, const QString& viewFile = {});

    bool isLoading() const { return m_openJob.isBusy(); }

    /// Null while no trace is open.
    Workspace* workspace() const { return m_workspace; }

protected:
    bool event(QEvent* event) override;
    void dragEnterEvent(QDragEnterEvent* event) override;
    void dropEvent(QDropEvent* event) override;
    void closeEvent(QCloseEvent* event) override;

private:
    /// With `resume`, the view on show carries over.
    void load(const TraceRequest& request, const QString& viewFile, bool resume);
    void showTrace(const TraceRequest& request, const Opening& opening);
    void closeTrace();
    void showProgress(double share);
    void showPreview(const Trace& preview);
    void dropPreview();
    void endLoading();
    void reportFailedLoading(const Failure& failure);
    void offerReconnect(const QString& cause);
    void report(const Failure& failure);
    void openFiles(const QStringList& paths);
    void chooseTrace(bool folder);
    void chooseRemoteTrace();
    void choosePart();
    void showLauncher();
    void applyTheme();
    void restyleWorkspace();

    void addAlignAction(QMenu* menu);
    void setAligned(bool aligned);
    void showAlignment(bool asked, const OpenedTrace& trace);

    void chooseView(bool saving);
    void openView(const QString& file);
    void saveView(const QString& file);
    void useViewFile(const QString& file);
    bool showView(const SavedView& view, const QString& notice);

    void addFileMenu();
    void addSavedViewActions(QMenu* menu);
    void addEditMenu();
    void addViewMenu();
    void addThemeMenu(QMenu* view);
    void addChartMenu();
    void addFilterMenu();
    void addHelpMenu();
    void fillExportMenu(QMenu* menu);
    void fillChartMenu(QMenu* menu);
    void enableActions();

    /// An action that needs an open trace, and whatever else `applies` asks for.
    QAction* addTraceAction(QMenu* menu, const QString& text, const QList<QKeySequence>& keys,
                            const std::function<void(ViewState&)>& run,
                            const std::function<bool(const ViewState&)>& applies = {});
    void addTool(QAction* action, const QString& text);

    /// For a menu whose entries depend on the panels that are open.
    void fillOnShow(QMenu* menu, void (MainWindow::*fill)(QMenu*));

    StartPage* m_startPage;
    LoadingPage* m_loadingPage;
    Banner* m_banner;
    Banner* m_clockBanner;
    QStackedWidget* m_pages;
    Exporter* m_exporter;
    PreviewPage* m_preview = nullptr;
    Workspace* m_workspace = nullptr;
    ViewKeeper* m_keeper = nullptr;
    LauncherDialog* m_launcher = nullptr;

    QToolBar* m_toolBar = nullptr;
    QAction* m_chips = nullptr;
    QAction* m_alignAction = nullptr;
    QMenu* m_exportMenu = nullptr;
    QMenu* m_chartMenu = nullptr;
    QLabel* m_summary;
    QToolButton* m_problems;
    std::vector<std::pair<QAction*, std::function<bool()>>> m_conditions;

    Theme m_theme;
    TraceRequest m_request; ///< Of the trace on show.
    QString m_viewFile; ///< Where Save View writes.
    TraceRequest m_lastAsked; ///< It may be loading, or have failed.
    bool m_resuming = false; ///< Whether that is the trace on show again.
    bool m_rebuiltIndex = false;
    Job m_openJob{this};
    Job m_readViewJob{this};
    Job m_saveViewJob{this};
};

} // namespace warpline
