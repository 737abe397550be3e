#include "app/gui/view_keeper.h"

#include "app/gui/option_check.h"
#include "app/gui/workspace.h"
#include "model/view/view_fit.h"

namespace warpline {

namespace {

struct KeepResult {
    bool done = false;
    std::string complaint;
};

KeepResult tryToKeep(KeptView& kept, const SavedView& view)
{
    KeepResult result;
    try {
        kept.keep(view, result.complaint);
        result.done = true;
    } catch (const std::exception& error) {
        result.complaint = error.what();
        result.complaint += " Markers and layout are not being kept: use File › Save View As.";
    }
    return result;
}

} // namespace

SavedView captureView(Workspace& workspace)
{
    const ViewState& state = workspace.state();
    SavedView view{.layout = workspace.savedLayout(), .filter = state.filter(), .annotations = state.annotations()};
    if (state.range() != state.definitions().wholeRange())
        view.range = state.range();
    return view;
}

QString applyView(Workspace& workspace, const SavedView& view)
{
    ViewState& state = workspace.state();
    FittedView fitted = fitView(view, state.definitions());
    state.restore({fitted.view.range.value_or(state.definitions().wholeRange()), fitted.view.filter},
                  fitted.view.annotations);
    if (const std::vector<std::string> unknown = workspace.arrange(view.layout); !unknown.empty())
        fitted.misfits.push_back(listOfNames("panel", unknown));
    for (const SavedPanel& panel : view.layout.panels)
        std::ranges::move(optionMisfits(panel, state.trace()), std::back_inserter(fitted.misfits));
    return QString::fromStdString(misfitNotice(fitted.misfits)) + (fitted.lostRanks ? " All ranks are shown." : "")
        + (fitted.lostRange ? " The whole run is shown." : "");
}

ViewKeeper::ViewKeeper(Workspace& workspace, KeptView kept)
    : m_workspace(workspace)
    , m_kept(std::move(kept))
    , m_job(std::make_unique<Job>(nullptr))
{
    m_delay.setSingleShot(true);
    connect(&m_delay, &QTimer::timeout, this, &ViewKeeper::keepInBackground);
    const auto keepWithin = [this](int milliseconds) {
        return [this, milliseconds] {
            if (!m_delay.isActive() || m_delay.remainingTime() > milliseconds)
                m_delay.start(milliseconds);
        };
    };
    connect(&workspace, &Workspace::layoutChanged, this, keepWithin(2000));
    connect(&workspace.state(), &ViewState::rangeChanged, this, keepWithin(2000));
    connect(&workspace.state(), &ViewState::filterChanged, this, keepWithin(2000));
    connect(&workspace.state(), &ViewState::annotationsChanged, this, keepWithin(100));
}

void ViewKeeper::keepInBackground()
{
    if (m_job->isBusy())
        return m_delay.start();
    const auto view = std::make_shared<const SavedView>(captureView(m_workspace));
    if (m_onDisk == *view)
        return;
    // The job is a member, so its work ends before m_kept goes.
    m_job->start([kept = &m_kept, view](const std::stop_token&) { return tryToKeep(*kept, *view); },
                 [this, view](const KeepResult& result) { finish(*view, result.complaint, result.done); });
}

void ViewKeeper::flush()
{
    m_delay.stop();
    if (m_job->isBusy()) {
        m_job = std::make_unique<Job>(nullptr); // Waits for it.
        m_onDisk.reset();
    }
    const SavedView view = captureView(m_workspace);
    if (m_onDisk == view)
        return;
    const KeepResult result = tryToKeep(m_kept, view);
    finish(view, result.complaint, result.done);
}

void ViewKeeper::finish(const SavedView& view, const std::string& complaint, bool done)
{
    if (done)
        m_onDisk = view;
    if (std::exchange(m_lastComplaint, complaint) != complaint && !complaint.empty())
        emit complained(QString::fromStdString(complaint));
}

} // namespace warpline
