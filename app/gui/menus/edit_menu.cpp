#include "app/gui/main_window.h"
#include "app/gui/workspace.h"
#include "views/panels/marker_panel.h"
#include "views/search/search_bar.h"
#include "views/timeline/timeline_panel.h"

#include <QApplication>
#include <QClipboard>
#include <QMenuBar>

namespace warpline {

namespace {

/// The launch call of the selected kernel or copy, or else the first thing that the selected call launched.
std::optional<CallId> launchPartner(const ViewState& state)
{
    const std::optional<CallDetails>& details = state.selection().details;
    if (details && details->launch)
        return details->launch->id;
    return details && !details->launched.empty() ? details->launched.front().call : std::nullopt;
}

/// What the selected call waited for comes first. The timelines work that out, since they draw the line to it.
std::optional<CallId> linkTarget(const QWidget& workspace, const ViewState& state)
{
    const auto* timeline = workspace.findChild<TimelinePanel*>();
    return timeline && timeline->awaited() ? timeline->awaited()->cause.id : launchPartner(state);
}

bool hasSelectedCall(const ViewState& state)
{
    return state.selection().call.has_value();
}

} // namespace

void MainWindow::addEditMenu()
{
    QMenu* menu = menuBar()->addMenu("&Edit");
    const auto addHistoryAction = [&](const QString& verb, const QKeySequence& keys, void (ViewState::*travel)(),
                                      QString (ViewState::*stepText)() const, const QString& symbol) {
        QAction* action = menu->addAction("&" + verb, keys, this, [this, travel] { (m_workspace->state().*travel)(); });
        addTool(action, symbol);
        m_conditions.emplace_back(action, [this, action, verb, stepText] {
            const QString step = (m_workspace->state().*stepText)();
            const QString text = (verb + " " + step).trimmed();
            action->setText("&" + text);
            action->setToolTip(text + " (" + action->shortcut().toString(QKeySequence::NativeText) + ")");
            return !step.isEmpty();
        });
    };
    addHistoryAction("Undo", Qt::CTRL | Qt::Key_Z, &ViewState::undo, &ViewState::undoText, "‹");
    addHistoryAction("Redo", Qt::CTRL | Qt::SHIFT | Qt::Key_Z, &ViewState::redo, &ViewState::redoText, "›");
    menu->addSeparator();
    const auto previous = [](ViewState& state) { state.selectNeighbour(false); };
    const auto next = [](ViewState& state) { state.selectNeighbour(true); };
    const auto follow = [this](ViewState& state) {
        if (const std::optional<CallId> target = linkTarget(*m_workspace, state)) {
            state.select(*target);
            state.revealSelection();
        }
    };
    const auto copyName = [](ViewState& state) {
        const Function& function = state.definitions()[state.selection().call->function];
        QApplication::clipboard()->setText(QString::fromStdString(function.name));
    };
    addTraceAction(menu, "&Previous Call", {Qt::Key_Comma}, previous, hasSelectedCall);
    addTraceAction(menu, "&Next Call", {Qt::Key_Period}, next, hasSelectedCall);
    addTraceAction(menu, "Follow Wait or &Launch Link", {Qt::Key_G}, follow,
                   [this](const ViewState& state) { return linkTarget(*m_workspace, state).has_value(); });
    addTraceAction(menu, "&Copy Full Name", {QKeySequence::Copy}, copyName, hasSelectedCall);
    const auto search = [this] { return m_workspace->findChild<SearchBar*>(); };
    addTraceAction(menu, "Clear &Selection", {Qt::Key_Escape}, [search](ViewState& state) {
        state.clearSelection();
        search()->dismiss();
    });
    menu->addSeparator();
    addTool(addTraceAction(menu, "&Find…", {Qt::CTRL | Qt::Key_F}, [search](ViewState&) { search()->open(); }), "Find");
    addTraceAction(menu, "Next &Hit", {Qt::Key_F3}, [search](ViewState&) { search()->step(true); });
    addTraceAction(menu, "Previous H&it", {Qt::SHIFT | Qt::Key_F3}, [search](ViewState&) { search()->step(false); });
    menu->addSeparator();
    const auto markers = [this] { return m_workspace->findChild<MarkerPanel*>(); };
    addTraceAction(menu, "Set &Marker", {Qt::Key_M}, [markers](ViewState&) { markers()->addMarker(); });
    addTraceAction(menu, "Next Mar&ker", {Qt::Key_F4}, [markers](ViewState&) { markers()->step(true); });
    addTraceAction(menu, "Pre&vious Marker", {Qt::SHIFT | Qt::Key_F4},
                   [markers](ViewState&) { markers()->step(false); });
}

} // namespace warpline
