// One window: its menus, and the start page, a trace that is loading, or the workspace of an open one.
#pragma once

#include "views/core/view_state.h"

#include <QMainWindow>

class QLabel;
class QStackedWidget;
class QToolButton;

namespace warpline {

class ErrorBanner;
class Exporter;
class LauncherDialog;
class LoadingPage;
class StartPage;
class Workspace;

class MainWindow : public QMainWindow {
    Q_OBJECT

public:
    MainWindow();

    /// Returns at once. If the opening fails or is cancelled, the trace that was open stays.
    void open(const QString& path);

    bool isLoading() const { return m_openJob.isBusy(); }

    /// Null while no trace is open.
    Workspace* workspace() const { return m_workspace; }

protected:
    bool event(QEvent* event) override;
    void dragEnterEvent(QDragEnterEvent* event) override;
    void dropEvent(QDropEvent* event) override;
    void closeEvent(QCloseEvent* event) override;

private:
    void load(const QString& path, const std::optional<Scope>& scope);
    void showTrace(const QString& path, const Trace& trace);
    void closeTrace();
    void endLoading();
    void report(const Failure& failure);
    void chooseTrace(bool folder);
    void showLauncher();
    void applyTheme();

    void addFileMenu();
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
    ErrorBanner* m_banner;
    QStackedWidget* m_pages;
    Exporter* m_exporter;
    Workspace* m_workspace = nullptr;
    LauncherDialog* m_launcher = nullptr;

    QToolBar* m_toolBar = nullptr;
    QAction* m_chips = nullptr;
    QMenu* m_exportMenu = nullptr;
    QMenu* m_chartMenu = nullptr;
    QLabel* m_summary;
    QToolButton* m_problems;
    std::vector<std::pair<QAction*, std::function<bool()>>> m_conditions;

    Theme m_theme;
    QString m_path;
    bool m_rebuiltIndex = false;
    Job m_openJob{this};
};

} // namespace warpline
