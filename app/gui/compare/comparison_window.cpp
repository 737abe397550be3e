#include "app/gui/compare/comparison_window.h"

#include "app/gui/appearance.h"
#include "app/gui/banner.h"
#include "app/gui/compare/comparison_view.h"
#include "app/gui/opening.h"
#include "app/gui/pages.h"
#include "app/gui/settings.h"
#include "model/remote/address.h"
#include "model/values/comparison.h"
#include "views/core/text.h"

#include <QApplication>
#include <QBoxLayout>
#include <QFileInfo>
#include <QPushButton>
#include <QScreen>
#include <QStackedWidget>
#include <QStatusBar>

namespace warpline {

namespace {

struct OpenedRuns {
    std::vector<Trace> traces;
    ComparisonView::Pairs pairs;
    ComparisonView::ValuePaths valuePaths;
};

QString comparedPath(const TraceRequest& request)
{
    const std::filesystem::path& first = request.paths.front();
    return QString::fromStdString(remote::lastingName(request.paths.size() > 1 ? first.parent_path() : first));
}

OpenedRuns openComparedRuns(const ComparisonWindow::Requests& requests, LoadingPage* page, const std::stop_token& stop)
{
    OpenedRuns runs;
    for (const TraceRequest& request : requests) {
        postUnlessStopped(page, stop, [page, path = comparedPath(request)] { page->begin(path); });
        const auto progress
            = [&](double share) { postUnlessStopped(page, stop, [page, share] { page->setProgress(share); }); };
        const Opening opening = readOpening(request, {}, {progress, stop});
        // The user's groups and colours would differ between the runs; markers are needed to align them.
        runs.traces.push_back(opening.trace.annotated({.markers = opening.view.annotations.markers}));
    }
    runs.pairs = std::make_shared<const std::vector<FunctionPair>>(
        pairFunctions(runs.traces[0].definitions(), runs.traces[1].definitions()));
    const std::array paths{requests[0].paths.front(), requests[1].paths.front()};
    if (values::hasValues(paths[0]) && values::hasValues(paths[1]))
        runs.valuePaths = paths;
    return runs;
}

/// The main windows choose the theme, and give the application its palette.
Theme themeOnShow()
{
    return {.dark = QApplication::palette().color(QPalette::Window).lightness() < 128,
            .colorBlind = Settings().colorBlind()};
}

} // namespace

ComparisonWindow::ComparisonWindow(const Requests& requests)
    : m_loadingPage(new LoadingPage)
    , m_emptyPage(new QWidget)
    , m_banner(new Banner("error"))
    , m_pages(new QStackedWidget)
    , m_requests(requests)
{
    setWindowTitle("Compare – Warpline");
    setContextMenuPolicy(Qt::NoContextMenu);
    setCentralWidget(new QWidget);
    auto* layout = new QVBoxLayout(centralWidget());
    layout->setContentsMargins({});
    layout->setSpacing(0);
    layout->addWidget(m_banner);
    layout->addWidget(m_pages, 1);
    m_pages->addWidget(m_loadingPage);
    m_pages->addWidget(m_emptyPage);
    statusBar()->setSizeGripEnabled(false);

    auto* choices = new QHBoxLayout(m_emptyPage);
    choices->addStretch();
    for (const std::size_t side : {0, 1}) {
        QPushButton* button
            = roleButton(side == 0 ? "Choose Another Base Run…" : "Choose Another New Run…", "secondary");
        connect(button, &QPushButton::clicked, this, [this, side] { chooseRun(side); });
        choices->addWidget(button);
    }
    choices->addStretch();
    addMenus();

    connect(m_loadingPage, &LoadingPage::cancelled, this, [this] {
        endLoading();
        if (!m_view)
            close();
    });
    for (const Job* job : {&m_openJob, &m_exportJob})
        connect(job, &Job::failed, this, [this](const Failure& failure) { m_banner->showError(failure.message); });
    connect(&m_openJob, &Job::failed, this, &ComparisonWindow::endLoading);
    resize(QSize(1500, 1000).boundedTo(screen()->availableSize() * 0.94));
    load(requests);
}

void ComparisonWindow::load(const Requests& requests)
{
    if (!m_view)
        m_requests = requests;
    m_banner->hide();
    m_loadingPage->begin(comparedPath(requests[0]));
    m_pages->setCurrentWidget(m_loadingPage);
    for (QAction* action : m_viewActions)
        action->setEnabled(false);
    // The job is a member, so its work ends before the page goes.
    m_openJob.start(
        [requests, page = m_loadingPage](const std::stop_token& stop) {
            return openComparedRuns(requests, page, stop);
        },
        [this, requests](const OpenedRuns& runs) {
            const auto scene
                = [&](std::size_t side) { return Scene(runs.traces[side], themeOnShow(), QApplication::font()); };
            const auto label = [&](std::size_t side) {
                return displayText(recentTraceLabel(comparedPath(requests[side])).toStdString());
            };
            m_requests = requests;
            setWindowTitle(displayText(runs.traces[0].definitions().title, 60) + " → "
                           + displayText(runs.traces[1].definitions().title, 60) + " – Warpline");
            showView(new ComparisonView({scene(0), scene(1)}, {label(0), label(1)}, runs.pairs, runs.valuePaths));
        });
}

void ComparisonWindow::showView(ComparisonView* view)
{
    delete std::exchange(m_view, view);
    m_pages->addWidget(view);
    connect(view, &ComparisonView::failed, this, [this](const Failure& failure) {
        if (failure.damagedIndex)
            m_banner->showNotice(failure.message, "Open Again", [this] { load(m_requests); });
        else
            m_banner->showError(failure.message);
    });
    connect(view, &ComparisonView::aligned, this, [this](const QString& by) {
        m_banner->hide();
        m_alignment->setIconText(withoutMnemonics("Aligned by " + by + " ▾"));
    });
    view->alignByStart();
    endLoading();
}

void ComparisonWindow::endLoading()
{
    m_openJob.cancel();
    m_pages->setCurrentWidget(m_view ? m_view : m_emptyPage);
    for (QAction* action : m_viewActions)
        action->setEnabled(m_view != nullptr);
}

void ComparisonWindow::changeEvent(QEvent* event)
{
    QMainWindow::changeEvent(event);
    if (!m_view || (event->type() != QEvent::PaletteChange && event->type() != QEvent::StyleChange))
        return;
    for (const std::size_t side : {0, 1}) {
        if (m_view->state(side).scene().theme != themeOnShow())
            m_view->state(side).setTheme(themeOnShow());
    }
}

} // namespace warpline
