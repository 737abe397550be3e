#include "views/tables/table_panel.h"

#include "views/tables/table_painter.h"

#include <QHeaderView>
#include <QKeyEvent>
#include <QPainter>
#include <QStyledItemDelegate>
#include <QTableView>
#include <QVBoxLayout>

#include <algorithm>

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
        paintCell(*painter, m_state.scene(), *m_model.sorted().table, m_model.rowAt(index), index.column(),
                  option.rect);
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
        paintHeaderCell(*painter, m_state.scene(), m_model.sorted(), column, area);
    }

private:
    const ViewState& m_state;
    const TableModel& m_model;
};

} // namespace

TablePanel::TablePanel(ViewState& state, TableFiller fill)
    : QueryPanel(state)
    , m_fill(fill)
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
    m_view->viewport()->setMouseTracking(true);
    m_view->viewport()->installEventFilter(this);
    m_view->installEventFilter(this);
    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins({});
    layout->addWidget(m_view);

    connect(&m_longestJob, &Job::failed, &state, &ViewState::failed);
    connect(&state, &ViewState::selectionChanged, this, [this, &state] {
        // Details only complete an earlier selection, and may arrive between the clicks of a double-click.
        const Selection& selection = state.selection();
        if (!selection.details)
            m_longestJob.cancel();
        if (!selection.call || selection.details)
            markSelection(true);
    });
    connect(m_view->horizontalHeader(), &QHeaderView::sectionClicked, this, &TablePanel::sortBy);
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
            goToLongest(rowAt(m_view->currentIndex()), Arrival::Zoom);
            return true;
        }
    }
    if (watched == m_view || !m_model.sorted().table)
        return false;
    if (event->type() == QEvent::Resize)
        fitColumns();
    if (event->type() == QEvent::Paint && m_model.rowCount() == 0) {
        QPainter painter(m_view->viewport());
        paintEmptyReason(painter, scene(), m_view->viewport()->rect(), m_model.sorted().table->emptyReason);
        return true;
    }
    return handlePointer(event);
}

void TablePanel::refresh()
{
    ChartOptions content = options();
    content.values.erase("sort");
    content.values.erase("order");
    // Another order, theme or marker needs no query.
    std::shared_ptr<const SummaryTable> kept = m_model.sorted().table;
    if (kept
        && (content != m_filledWith || kept->scope != state().scope()
            || m_filledGroups != state().annotations().groups))
        kept = nullptr;
    startQuery(
        [kept, fill = m_fill, trace = state().trace(), scope = state().scope(),
         chosen = options()](const std::stop_token& stop) {
            return sortTable(kept ? kept : makeTable(fill, trace, scope, chosen, stop), chosen);
        },
        [this, content, groups = state().annotations().groups](SortedTable sorted) {
            m_filledGroups = groups;
            m_filledWith = content;
            showTable(std::move(sorted));
        });
}

void TablePanel::showTable(SortedTable sorted)
{
    setNote(sorted.table->note);
    m_model.setTable(std::move(sorted));
    m_view->horizontalHeader()->setVisible(m_model.rowCount() > 0);
    fitColumns();
    markSelection(false);
}

void TablePanel::fitColumns()
{
    const std::vector<int> widths = columnWidths(scene(), m_model.sorted(), m_view->viewport()->width());
    for (int column = 0; column < m_model.columnCount(); ++column) {
        m_view->setColumnHidden(column, widths[column] == 0);
        if (widths[column] > 0)
            m_view->setColumnWidth(column, widths[column]);
    }
}

void TablePanel::sortBy(int column)
{
    const SortedTable& sorted = m_model.sorted();
    const std::vector<TableColumn>& columns = sorted.table->columns;
    // A bar stands for the column after it.
    const std::size_t place = column + (columns[column].kind == ColumnKind::Bar ? 1 : 0);
    const TableColumn& clicked = columns[place];
    const bool ascending = place == sorted.column ? !sorted.ascending : ascendsByDefault(clicked);
    ChartOptions next = options();
    next.values.erase("sort");
    next.values.erase("order");
    // Without these options, the order follows the measure when the user chooses another.
    if (clicked.key != sorted.table->sortKey || ascending != ascendsByDefault(clicked))
        next.values.insert({{"sort", std::string(clicked.key)}, {"order", ascending ? "ascending" : "descending"}});
    m_view->scrollToTop();
    setOptions(next);
}

void TablePanel::markSelection(bool scroll)
{
    const std::shared_ptr<const SummaryTable> table = m_model.sorted().table;
    m_markJob.cancel();
    if (!table || !table->rowsOf || !state().selection().range())
        return markRows({}, scroll);
    state().lookUp(
        m_markJob, [table, selection = state().selection()](const Trace&) { return table->rowsOf(selection); },
        [this, scroll](const std::vector<std::size_t>& rows) { markRows(rows, scroll); });
}

void TablePanel::markRows(const std::vector<std::size_t>& rows, bool scroll)
{
    const SortedTable& sorted = m_model.sorted();
    const QModelIndex current = m_view->currentIndex();
    const auto first = std::ranges::find_first_of(sorted.order, rows);
    if (first == sorted.order.end()) {
        m_view->clearSelection();
        return;
    }
    // One call may belong to several rows. The one that was clicked keeps the mark.
    const bool stays = current.isValid() && std::ranges::count(rows, m_model.rowAt(current)) > 0;
    m_view->setAutoScroll(scroll);
    m_view->setCurrentIndex(stays ? current : m_model.index(static_cast<int>(first - sorted.order.begin()), 0));
    m_view->setAutoScroll(true);
}

} // namespace warpline
