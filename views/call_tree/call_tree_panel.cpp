#include "views/call_tree/call_tree_panel.h"

#include <QKeyEvent>

#include <algorithm>

namespace warpline {

CallTreePanel::CallTreePanel(ViewState& state)
    : CanvasPanel(state, treeViewOption())
{
    addAction("Expand All", this, [this] { foldAll(true); });
    addAction("Collapse All", this, [this] { foldAll(false); });
    connect(&state, &ViewState::selectionChanged, this, &CallTreePanel::followSelection);
    // Later, because following the selection sets options too.
    const auto followView = [this] {
        if (std::exchange(m_view, treeViewOf(options())) != treeViewOf(options()))
            m_followed.reset();
        followSelection();
    };
    connect(this, &Panel::optionsChanged, this, followView, Qt::QueuedConnection);
    QTimer::singleShot(0, this, followView);
}

void CallTreePanel::refresh()
{
    // With other groups, the same filter may keep other functions.
    const std::vector<GroupEdit>& groups = state().annotations().groups;
    const bool reusable = m_picture.scope == state().scope() && m_pictureGroups == groups;
    startQuery([trace = state().trace(), scope = state().scope(), chosen = options(),
                known = reusable ? m_picture.tree : nullptr](
                   const std::stop_token& stop) { return makeTreePicture(trace, scope, chosen, stop, known); },
               [this, groups](TreePicture result) {
                   const bool otherView = result.rows.view != m_picture.rows.view;
                   m_picture = std::move(result);
                   m_pictureGroups = groups;
                   setNote(m_picture.note);
                   fit();
                   if (otherView)
                       scrollTo(0);
                   if (const auto row = markedRow(); row && (std::exchange(m_scrollsToMarked, false) || otherView))
                       scrollTo(*row);
               });
}

void CallTreePanel::fit()
{
    setScrollRange(m_picture.rowCount(), m_picture.visibleRows(scene(), canvas()));
}

void CallTreePanel::paintCanvas(QPainter& painter)
{
    m_picture.paint(painter, scene(), canvas(), firstRow(), m_marked);
}

void CallTreePanel::followSelection()
{
    const std::optional<Call> call = state().selection().call;
    const std::optional<CallId> id = call ? std::optional(call->id) : std::nullopt;
    if (std::exchange(m_followed, id) == id)
        return;
    m_marked.reset();
    if (!id)
        return;
    state().lookUp(
        m_pathJob, [id](const Trace& trace) { return queryCallPath(trace, *id); },
        [this, id](CallPath path) {
            if (m_followed != id)
                return;
            const TreeView view = treeViewOf(options());
            if (view == TreeView::BottomUp)
                path.erase(path.begin(), path.end() - 1);
            TreeFolds folds(options());
            PathKey key = rootKeyOf(view);
            for (std::size_t i = 0; i < path.size(); ++i) {
                if (i > 0)
                    folds.set(key, true);
                key = pathKeyBelow(key, state().definitions(), path[i]);
            }
            m_marked = key;
            m_scrollsToMarked = !markedRow();
            if (const auto row = markedRow())
                scrollTo(*row);
            if (view == TreeView::TopDown && (m_scrollsToMarked || m_picture.rows.view != view))
                setOptions(folds.storedIn(options()));
            update();
        });
    update();
}

void CallTreePanel::choose(const Target& target, bool zoom)
{
    m_marked = target.key;
    m_scrollsToMarked = false;
    update();
    if (!target.figures.kept)
        return;
    m_followed = target.figures.longest;
    goToCall(target.figures.longest, zoom);
}

void CallTreePanel::setOpen(int row, bool open)
{
    TreeFolds folds(options());
    // From the first fold on, what is open stays so, wherever a zoom moves the hottest path.
    if (!options().isOn("expand-all", false) && folds.open.insert(rootKeyOf(m_picture.rows.view)).second) {
        for (const TreeRow& each : m_picture.rows.rows) {
            if (each.isOpen)
                folds.set(each.key, true);
        }
    }
    folds.set(m_picture.rows.rows[row].key, open);
    setOptions(folds.storedIn(options()));
}

void CallTreePanel::foldAll(bool open)
{
    TreeFolds folds({});
    folds.open.insert(rootKeyOf(treeViewOf(options())));
    ChartOptions next = options();
    next.set("expand-all", open ? "on" : "");
    setOptions(folds.storedIn(next));
}

void CallTreePanel::sortBy(TreeColumn column)
{
    ChartOptions next = options();
    next.values["reverse"] = column == m_picture.rows.sortColumn && !next.isOn("reverse", false) ? "on" : "off";
    next.values["sort"] = treeSortOption().choices[indexOf(column)].value;
    setOptions(next);
}

void CallTreePanel::focusOn(std::uint32_t node)
{
    setOption("focus", joinedPathNames(state().definitions(), pathOfNode(*m_picture.tree, node)));
}

const FlameBox* CallTreePanel::flameBoxAt(QPoint position) const
{
    return m_picture.flame.rows.empty() ? nullptr : flameLayout().boxAt(position);
}

CallTreePanel::Target CallTreePanel::targetOfRow(int row) const
{
    return {m_picture.rows.pathOf(row), m_picture.rows.rows[row].figures, m_picture.rows.rows[row].key};
}

std::optional<CallTreePanel::Target> CallTreePanel::targetAt(QPoint position) const
{
    if (const FlameBox* box = flameBoxAt(position); box && box->node != 0 && box->merged == 0)
        return Target{pathOfNode(*m_picture.tree, box->node), (*m_picture.tree)[box->node].figures, box->key};
    if (const std::optional<int> row = treeLayout().rowAt(position))
        return targetOfRow(*row);
    return std::nullopt;
}

void CallTreePanel::press(QPoint position, bool again)
{
    const std::optional<Target> target = targetAt(position);
    if (m_picture.isFlame()) {
        // The first click has moved the boxes.
        if (const FlameBox* box = again ? nullptr : flameBoxAt(position)) {
            focusOn(box->node);
            if (target)
                choose(*target, false);
        }
        return;
    }
    const TreeLayout layout = treeLayout();
    const std::optional<int> row = layout.rowAt(position);
    if (row && !m_picture.rows.rows[*row].isLeaf && layout.arrowRect(*row).contains(position))
        setOpen(*row, !m_picture.rows.rows[*row].isOpen);
    else if (target)
        choose(*target, again);
    for (std::size_t i = 0; i < treeColumnCount; ++i) {
        if (layout.headingRect(static_cast<TreeColumn>(i)).contains(position))
            sortBy(static_cast<TreeColumn>(i));
    }
}

void CallTreePanel::keyPressEvent(QKeyEvent* event)
{
    const int key = event->key();
    if (key == Qt::Key_Backspace && m_picture.flame.focus != 0)
        return focusOn((*m_picture.tree)[m_picture.flame.focus].parent);
    const std::vector<TreeRow>& rows = m_picture.rows.rows;
    if (rows.empty())
        return CanvasPanel::keyPressEvent(event);
    const int row = markedRow().value_or(-1);
    const auto moveTo = [&](int next) {
        next = std::clamp<int>(next, 0, rows.size() - 1);
        scrollTo(next);
        choose(targetOfRow(next), false);
    };
    if (key == Qt::Key_Down || key == Qt::Key_Up)
        moveTo(row + (key == Qt::Key_Down ? 1 : -1));
    else if (key == Qt::Key_PageDown || key == Qt::Key_PageUp)
        moveTo(row + (key == Qt::Key_PageDown ? 1 : -1) * treeLayout().visibleRows());
    else if (row >= 0 && (key == Qt::Key_Return || key == Qt::Key_Enter))
        choose(targetOfRow(row), true);
    else if (row >= 0 && !rows[row].isLeaf && key == (rows[row].isOpen ? Qt::Key_Left : Qt::Key_Right))
        setOpen(row, !rows[row].isOpen);
    else if (row >= 0 && key == Qt::Key_Left && rows[row].parent >= 0)
        moveTo(rows[row].parent);
    else if (row >= 0 && key == Qt::Key_Right && rows[row].isOpen)
        moveTo(row + 1);
    else
        CanvasPanel::keyPressEvent(event);
}

} // namespace warpline
