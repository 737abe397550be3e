// The window that compares two runs: it opens both in the background, and holds the menus.
#pragma once

#include "model/query/opened_trace.h"
#include "views/core/job.h"

#include <QMainWindow>

#include <array>

class QStackedWidget;

namespace warpline {

class Banner;
class ComparisonView;
class LoadingPage;

class ComparisonWindow : public QMainWindow {
    Q_OBJECT

public:
    using Requests = std::array<TraceRequest, 2>;

    /// Returns at once.
    explicit ComparisonWindow(const Requests& requests);

    /// Null until both runs are open.
    ComparisonView* view() const { return m_view; }
    bool isLoading() const { return m_openJob.isBusy(); }

protected:
    void changeEvent(QEvent* event) override;

private:
    /// If this fails or is cancelled, the runs on show stay.
    void load(const Requests& requests);
    void showView(ComparisonView* view);
    void endLoading();
    void addMenus();
    void chooseRun(std::size_t side);
    void exportTable();

    LoadingPage* m_loadingPage;
    QWidget* m_emptyPage;
    Banner* m_banner;
    QStackedWidget* m_pages;
    ComparisonView* m_view = nullptr;
    QAction* m_alignment = nullptr;
    QList<QAction*> m_viewActions;
    Requests m_requests; ///< Of the runs on show, or else the first that were asked for.
    Job m_openJob{this};
    Job m_exportJob{this};
};

/// Asks for a second trace, then shows a window that compares it with `base` and deletes itself when it is closed.
void chooseRunToCompare(QWidget* parent, const TraceRequest& base);

} // namespace warpline
