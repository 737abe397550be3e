#include "views/tables/table_panel.h"

#include <QHeaderView>
#include <QKeyEvent>
#include <QMenu>
#include <QPainter>
#include <QScrollBar>
#include <QStyledItemDelegate>
#include <QTableView>
#include <QVBoxLayout>

namespace warpline {

namespace {

class CellDelegate : public QStyledItemDelegate {
public:
    CellDelegate(const ViewState& state, const TableModel& model, QObject* parent)
        : QStyledItemDelegate(parent)
        , m_state(state)
        , m_model(model)
    {
    }

    void paint(QPainter* painter, const QStyleOptionViewItem& option, const QModelIndex& index) const override
    {
        if (option.state.testFlag(QStyle::State_Selected))
            painter->fillRect(option.rect, m_state.scene().theme.highlight());
        paintCell(*painter, m_state.scene(), m_model.table(), index.row(), index.column(), option.rect);
    }

private:
    const ViewState& m_state;
    const TableModel& m_model;
};

class TableHeader : public QHeaderView {
public:
    TableHeader(const ViewState& state, const TableModel& model)
        : QHeaderView(Qt::Horizontal)
        , m_state(state)
        , m_model(model)
    {
        setSectionsClickable(true);
        setSectionResizeMode(Fixed);
        setFixedHeight(tableRowHeight(state.scene()));
    }

protected:
    void paintSection(QPainter* painter, const QRect& area, int column) const override
    {
        painter->fillRect(area, m_state.scene().theme.base());
        paintHeaderCell(*painter, m_state.scene(), m_model.table(), column, area);
    }

private:
    const ViewState& m_state;
    const TableModel& m_model;
};

} // namespace

TablePanel::TablePanel(ViewState& state, TableMaker makeTable)
    : Panel(state)
    , m_makeTable(makeTable)
    , m_model(state.trace())
    , m_view(new QTableView)
{
    m_view->setHorizontalHeader(new TableHeader(state, m_model));
    m_view->setModel(&m_model);
    m_view->setItemDelegate(new CellDelegate(state, m_model, this));
    m_view->setFrameShape(QFrame::NoFrame);
    m_view->setShowGrid(false);
    m_view->setTabKeyNavigation(false);
    m_view->setSelectionBehavior(QTableView::SelectRows);
    m_view->setSelectionMode(QTableView::SingleSelection);
    m_view->setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    m_view->verticalHeader()->hide();
    m_view->verticalHeader()->setDefaultSectionSize(tableRowHeight(scene()));
    m_view->viewport()->installEventFilter(this);
    m_view->installEventFilter(this);
    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins({});
    layout->addWidget(m_view);

    connect(&m_tableJob, &Job::failed, &state, &ViewState::failed);
    connect(&m_longestJob, &Job::failed, &state, &ViewState::failed);
    connect(&state, &ViewState::rangeChanged, this, &TablePanel::refresh);
    connect(&state, &ViewState::filterChanged, this, &TablePanel::refresh);
    connect(&state, &ViewState::selectionChanged, this, [this, &state] {
        // Details only complete an earlier selection, and may arrive between the clicks of a double-click.
        if (!state.selection().details)
            m_longestJob.cancel();
        markSelectedFunction();
    });
    connect(m_view->horizontalHeader(), &QHeaderView::sectionClicked, this, &TablePanel::sortBy);
    connect(m_view, &QTableView::pressed, this, [this](const QModelIndex& index) { goToLongest(index.row(), false); });
    connect(m_view, &QTableView::doubleClicked, this,
            [this](const QModelIndex& index) { goToLongest(index.row(), true); });
}

FigureMaker TablePanel::figureMaker() const
{
    const Table& shown = m_model.table();
    if (shown.columns.empty())
        return {};
    return [makeTable = m_makeTable, column = shown.sortColumn,
            order = shown.sortOrder](const Scene& figureScene, const Scope& scope, const std::stop_token& stop) {
        Table table = makeTable(figureScene.trace, scope, stop);
        sortTable(table, column, order);
        return tableFigure(figureScene, std::move(table));
    };
}

QSize TablePanel::sizeHint() const
{
    return {25 * scene().line(), 6 * tableRowHeight(scene())};
}

bool TablePanel::eventFilter(QObject* watched, QEvent* event)
{
    if (event->type() == QEvent::KeyPress && m_view->currentIndex().isValid()) {
        const int key = static_cast<QKeyEvent*>(event)->key();
        if (key == Qt::Key_Return || key == Qt::Key_Enter) {
            goToLongest(m_view->currentIndex().row(), true);
            return true;
        }
    } else if (event->type() == QEvent::Resize && watched != m_view) {
        fitColumns();
    } else if (event->type() == QEvent::Paint && watched != m_view && m_model.rowCount() == 0) {
        QPainter painter(m_view->viewport());
        paintEmptyReason(painter, scene(), m_view->viewport()->rect(), m_model.table().emptyReason);
        return true;
    }
    return false;
}

void TablePanel::showEvent(QShowEvent*)
{
    refresh();
}

void TablePanel::refresh()
{
    if (!isVisible())
        return;
    m_tableJob.start([makeTable = m_makeTable, trace = state().trace(),
                      scope = state().scope()](const std::stop_token& stop) { return makeTable(trace, scope, stop); },
                     [this](Table table) {
                         setNote(table.note);
                         m_model.setTable(std::move(table));
                         m_view->horizontalHeader()->setVisible(m_model.rowCount() > 0);
                         fitColumns();
                         markSelectedFunction();
                     });
    // The figures on show belong to another range until a slow query is through.
    QTimer::singleShot(200, this, [this, scope = state().scope()] {
        if (m_tableJob.isBusy() && scope == state().scope())
            setNote("updating…");
    });
}

void TablePanel::fitColumns()
{
    const std::vector<int> widths = columnWidths(scene(), m_model.table(), m_view->viewport()->width());
    for (int column = 0; column < m_model.columnCount(); ++column) {
        m_view->setColumnHidden(column, widths[column] == 0);
        if (widths[column] > 0)
            m_view->setColumnWidth(column, widths[column]);
    }
}

void TablePanel::sortBy(int column)
{
    const Table& table = m_model.table();
    const bool ascending = column == table.sortColumn ? table.sortOrder == Qt::DescendingOrder
                                                      : table.columns[column].kind == ColumnKind::Name;
    m_model.sort(column, ascending ? Qt::AscendingOrder : Qt::DescendingOrder);
    fitColumns();
    markSelectedFunction();
}

void TablePanel::markSelectedFunction()
{
    const std::optional<Call>& call = state().selection().call;
    m_view->clearSelection();
    for (int row = 0; call && row < m_model.rowCount(); ++row) {
        if (m_model.table().rows[row].function == call->function)
            m_view->selectRow(row);
    }
}

void TablePanel::goToLongest(int row, bool zoom)
{
    const TableRow& target = m_model.table().rows[row];
    m_longestJob.start(
        [trace = state().trace(), scope = state().scope(), function = target.function,
         known = target.longest](const std::stop_token& stop) {
            return known ? queryCall(trace, *known) : queryLongestCall(trace, {function}, scope, stop);
        },
        [this, zoom](const std::optional<Call>& call) {
            if (!call)
                return;
            state().select(call->id);
            if (zoom)
                state().zoomToSelection();
            else
                state().revealSelection();
        });
}

void TablePanel::addActionsAt(QMenu& menu, QPoint position)
{
    const QModelIndex index = m_view->indexAt(m_view->viewport()->mapFrom(this, position));
    if (!index.isValid())
        return;
    const FunctionId function = m_model.table().rows[index.row()].function;
    // The table may be refreshed while the menu is open.
    menu.addAction("Zoom to Longest Instance", this, [this, function] {
        for (int row = 0; row < m_model.rowCount(); ++row) {
            if (m_model.table().rows[row].function == function)
                goToLongest(row, true);
        }
    });
    addCopyNameAction(menu, function);
}

} // namespace warpline
