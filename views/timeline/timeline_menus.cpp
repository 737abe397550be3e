// The timeline's own menu entries. Those of its plain options come from timelineOptionSpecs().
#include "views/timeline/timeline_panel.h"

#include "views/core/text.h"
#include "views/timeline/highlights.h"
#include "views/timeline/row_edits.h"

#include <QMenu>
#include <QPointer>
#include <QToolButton>

namespace warpline {

namespace {

constexpr std::size_t mostHiddenRowsListed = 25;

Instances callsOfMembers(const CollectiveInstance& instance)
{
    std::vector<Call> calls;
    for (const Participant& member : instance.participants) {
        for (const std::optional<Call>& call : {member.startCall, member.call}) {
            if (call)
                calls.push_back(*call);
        }
    }
    std::ranges::stable_sort(calls, {}, &Call::start);
    Instances found{.total = calls.size()};
    for (std::size_t i = 0; i < std::min(calls.size(), mostInstances); ++i)
        found.first.emplace_back(calls[i].id);
    return found;
}

} // namespace

void TimelinePanel::addOwnActions()
{
    if (!state().definitions().counters.empty()) {
        auto* counters = new QMenu("Counter Overlay", this);
        counters->setStyleSheet("QMenu { menu-scrollable: 1; }");
        connect(counters, &QMenu::aboutToShow, this, [this, counters] { fillCounterMenu(*counters); });
        addAction(counters->menuAction());
    }
    const auto foldLevel = [this](const char* level) {
        return [this, level] {
            editRows([&](RowOptions& rows) {
                rows.fold = level;
                rows.folded = rows.unfolded = {};
            });
        };
    };
    addAction("Fold All Ranks", Qt::Key_BracketLeft, this, foldLevel("ranks"));
    if (state().definitions().nodes.size() > 1)
        addAction("Fold All Nodes", this, foldLevel("nodes"));
    addAction("Unfold All", Qt::Key_BracketRight, this, foldLevel(""));
    addAction("Reset Rows", this,
              [this] { editRows([](RowOptions& rows) { rows = {.nvtx = rows.nvtx, .fit = rows.fit}; }); });

    auto* hidden = new QMenu(m_hiddenButton);
    connect(hidden, &QMenu::aboutToShow, this, [this, hidden] { fillHiddenMenu(*hidden); });
    m_hiddenButton->setObjectName("hiddenRows");
    m_hiddenButton->setMenu(hidden);
    m_hiddenButton->setPopupMode(QToolButton::InstantPopup);
    m_hiddenButton->setFocusPolicy(Qt::TabFocus);
    m_hiddenButton->setToolTip("Bring hidden rows back");
}

void TimelinePanel::fillCounterMenu(QMenu& menu)
{
    menu.clear();
    const auto offer = [&](const QString& text, const char* key, const std::string& value, bool chosen) {
        QAction* action = menu.addAction(withoutMnemonics(text), this, [this, key, value] { setOption(key, value); });
        action->setCheckable(true);
        action->setChecked(chosen);
    };
    offer("None", "counter", "", !m_layers.counter);
    if (m_layers.counter) {
        menu.addSeparator();
        offer("As a Value", "counter-mode", "value", m_layers.counterMode == CounterMode::Value);
        offer("As a Rate", "counter-mode", "rate", m_layers.counterMode == CounterMode::Rate);
    }
    menu.addSeparator();
    for (std::size_t i = 0; m_facts.counters && i < m_facts.counters->size(); ++i) {
        const NamedCounter& counter = (*m_facts.counters)[i];
        offer(displayText(counter.name, 80), "counter", counter.name, &counter == m_layers.counter.get());
    }
}

void TimelinePanel::fillHiddenMenu(QMenu& menu)
{
    menu.clear();
    menu.addAction("Show All Rows", this, [this] {
        editRows([](RowOptions& rows) {
            rows.hidden.clear();
            rows.kinds.clear();
        });
    });
    menu.addSeparator();
    const NameList& names = m_layout->hidden();
    for (std::size_t i = 0; i < std::min(names.size(), mostHiddenRowsListed); ++i) {
        menu.addAction("Show " + withoutMnemonics(displayText(names[i], 80)), this, [this, name = names[i]] {
            editRows([&](RowOptions& rows) { setListed(rows.hidden, name, false); });
        });
    }
}

void TimelinePanel::addActionsAt(QMenu& menu, QPoint position)
{
    const TimelineView now = view();
    state().lookUp(m_inputJob, pickAt(state().definitions(), now, m_frame, inPlot(position)),
                   [this, open = QPointer(&menu)](const Pick& pick) {
                       if (!pick.call)
                           return;
                       state().selectCall(*pick.call);
                       addActionsOnTop(open, [&] { addCallActions(*open, *pick.call); });
                   });
    if (const Row* row = now.rowAt(inPlot(position).y()))
        addRowActions(menu, now.layout, ownerOf(*row));
}

void TimelinePanel::addCallActions(QMenu& menu, const Call& call)
{
    const std::string& name = state().definitions()[call.function].rawName;
    menu.addAction("Zoom to This Call", &state(), &ViewState::zoomToSelection);
    addCopyNameAction(menu, call.function);
    menu.addAction("Hide This Function", this, [this, name] {
        Filter filter = state().filter();
        const auto place = std::ranges::lower_bound(filter.hiddenFunctions, name);
        if (place == filter.hiddenFunctions.end() || *place != name)
            filter.hiddenFunctions.insert(place, name);
        state().clearSelection();
        state().setFilter(filter);
    });
    if (state().definitions().presentProcesses() > 1) {
        menu.addAction("Sort Ranks by Time in This Function", this, [this, name] {
            editRows([&](RowOptions& rows) {
                rows.sort = "function";
                rows.sortFunction = name;
            });
        });
    }
    // The members may be found only after the menu has opened.
    QAction* list = menu.addAction("List the Collective's Calls", this, [this] {
        if (m_instances.empty())
            return;
        state().showInstances(describeInstance(state().definitions(), m_instances.front()),
                              [calls = callsOfMembers(m_instances.front())](const auto&...) { return calls; });
    });
    list->setVisible(!m_instances.empty());
    connect(this, &Panel::noteChanged, list, [this, list] { list->setVisible(!m_instances.empty()); });
}

void TimelinePanel::addRowActions(QMenu& menu, const std::shared_ptr<const RowLayout>& layout, const Row& row)
{
    const Definitions& definitions = state().definitions();
    const auto addListing = [&](const QString& text, NameList RowOptions::*list, bool listed) {
        menu.addAction(text, this, [this, list, listed, key = row.key] {
            editRows([&](RowOptions& rows) { setListed(rows.*list, RowNames(state().definitions())[key], listed); });
        });
    };
    const QString label = withoutMnemonics(menu.fontMetrics().elidedText(row.label, Qt::ElideMiddle, 260));
    const bool pinned = layout->isPinned(row) && row.indent == 0;
    addListing((pinned ? "Unpin " : "Pin ") + label, &RowOptions::pinned, !pinned);
    addListing("Hide " + label, &RowOptions::hidden, true);

    const std::vector<const Row*> siblings = siblingsOf(*layout, row);
    const auto at = static_cast<std::size_t>(std::ranges::find(siblings, &row) - siblings.begin());
    QMenu* moves = menu.addMenu("Move " + label);
    moves->setEnabled(siblings.size() > 1);
    const auto addMove = [&](const QString& text, std::size_t place, bool possible) {
        const auto move = [this, layout, moved = &row, place] {
            editRows([&](RowOptions& rows) { moveRow(rows, state().definitions(), *layout, *moved, place); });
        };
        moves->addAction(text, this, move)->setEnabled(possible);
    };
    addMove("To the Top", 0, at > 0);
    addMove("Up", at - 1, at > 0);
    addMove("Down", at + 2, at + 1 < siblings.size());
    addMove("To the Bottom", siblings.size(), at + 1 < siblings.size());

    if (definitions.presentProcesses() > 1) {
        const QString name
            = row.kind == RowKind::Node ? label : withoutMnemonics(displayText(definitions[row.ranks.front()].name));
        menu.addAction("Show Only " + name, this, [this, ranks = row.ranks] {
            Filter filter = state().filter();
            filter.ranks = ranks;
            std::ranges::sort(filter.ranks);
            state().setFilter(filter);
        });
    }
}

} // namespace warpline
