#include "views/panels/list_view.h"

#include "views/core/panel.h"
#include "views/core/text.h"

#include <QHeaderView>
#include <QKeyEvent>
#include <QLineEdit>
#include <QPainter>
#include <QStyledItemDelegate>

#include <algorithm>

namespace warpline {

namespace {

QRect listCellContent(const Scene& scene, const QRect& area)
{
    return area.adjusted(scene.line() / 2, 0, -scene.line() / 2, 0);
}

Qt::Alignment listAlignment(const ListColumn& column)
{
    return column.stretch > 0 ? Qt::AlignLeft : Qt::AlignRight;
}

class ListDelegate : public QStyledItemDelegate {
public:
    ListDelegate(const ViewState& state, const ListModel& model, QObject* parent)
        : QStyledItemDelegate(parent)
        , m_state(state)
        , m_model(model)
    {
    }

    void paint(QPainter* painter, const QStyleOptionViewItem& option, const QModelIndex& index) const override
    {
        const Scene& scene = m_state.scene();
        painter->save();
        if (option.state.testFlag(QStyle::State_Selected))
            painter->fillRect(option.rect, scene.theme.highlight());
        QRect content = listCellContent(scene, option.rect);
        if (const auto swatch = index.data(Qt::DecorationRole).value<QColor>(); swatch.isValid()) {
            const double side = scene.line() * 0.6;
            painter->setRenderHint(QPainter::Antialiasing);
            painter->setPen(Qt::NoPen);
            painter->setBrush(swatch);
            painter->drawRoundedRect(QRectF(content.left(), QRectF(content).center().y() - side / 2, side, side), 2, 2);
            content.setLeft(content.left() + scene.line());
        }
        painter->setFont(scene.font);
        painter->setPen(scene.theme.text());
        drawElided(*painter, content, index.data().toString(), listAlignment(m_model.columns()[index.column()]));
        painter->restore();
    }

    QWidget* createEditor(QWidget* parent, const QStyleOptionViewItem&, const QModelIndex&) const override
    {
        // Qt's own has no frame, and so does not look as if it waited for text.
        return new QLineEdit(parent);
    }

private:
    const ViewState& m_state;
    const ListModel& m_model;
};

class ListHeader : public QHeaderView {
public:
    ListHeader(const ViewState& state, const ListModel& model)
        : QHeaderView(Qt::Horizontal)
        , m_state(state)
        , m_model(model)
    {
        setSectionsClickable(true);
        setSectionResizeMode(Fixed);
        setFixedHeight(state.scene().line() * 8 / 5);
    }

protected:
    void paintSection(QPainter* painter, const QRect& area, int section) const override
    {
        const Scene& scene = m_state.scene();
        const ListColumn& column = m_model.columns()[section];
        const bool sorted = isSortIndicatorShown() && section == sortIndicatorSection();
        const QString arrow = sortIndicatorOrder() == Qt::AscendingOrder ? " ▴" : " ▾";
        painter->fillRect(area, scene.theme.base());
        painter->setFont(scene.font);
        painter->setPen(sorted ? scene.theme.text() : scene.theme.muted());
        drawElided(*painter, listCellContent(scene, area), sorted ? column.title + arrow : column.title,
                   listAlignment(column));
    }

private:
    const ViewState& m_state;
    const ListModel& m_model;
};

} // namespace

int ListModel::columnCount(const QModelIndex& parent) const
{
    return parent.isValid() ? 0 : static_cast<int>(columns().size());
}

QVariant ListModel::headerData(int section, Qt::Orientation orientation, int role) const
{
    const bool titled = orientation == Qt::Horizontal && role == Qt::DisplayRole && section < columnCount();
    return titled ? QVariant(columns()[section].title) : QVariant();
}

ListView::ListView(const ViewState& state, ListModel& model)
    : m_state(state)
    , m_model(model)
{
    setHorizontalHeader(new ListHeader(state, model));
    setModel(&model);
    setItemDelegate(new ListDelegate(state, model, this));
    setFrameShape(QFrame::NoFrame);
    setShowGrid(false);
    setTabKeyNavigation(false);
    setSelectionBehavior(SelectRows);
    setSelectionMode(SingleSelection);
    setHorizontalScrollMode(ScrollPerPixel);
    setEditTriggers(DoubleClicked);
    verticalHeader()->hide();
    verticalHeader()->setDefaultSectionSize(state.scene().line() * 8 / 5);
    fitColumns();

    connect(&model, &QAbstractItemModel::modelReset, this, &ListView::fitColumns);
    connect(&state, &ViewState::sceneChanged, viewport(), qOverload<>(&QWidget::update));
    connect(this, &QTableView::pressed, this, [this](const QModelIndex& index) { emit rowChosen(index.row()); });
    connect(this, &QTableView::doubleClicked, this, [this](const QModelIndex& index) {
        if (!index.flags().testFlag(Qt::ItemIsEditable))
            emit rowOpened(index.row());
    });
}

void ListView::setEmptyReason(const QString& reason)
{
    m_emptyReason = reason;
    viewport()->update();
}

void ListView::markRow(int row)
{
    if (row < 0)
        clearSelection();
    else if (row != markedRow())
        setCurrentIndex(m_model.index(row, 0));
    if (row >= 0)
        scrollTo(currentIndex());
}

int ListView::markedRow() const
{
    const QItemSelection marked = selectionModel()->selection();
    return marked.isEmpty() ? -1 : marked.front().top();
}

void ListView::keyPressEvent(QKeyEvent* event)
{
    const int before = markedRow();
    // The Return that ends an edit arrives here too.
    if ((event->key() == Qt::Key_Return || event->key() == Qt::Key_Enter) && state() != EditingState && before >= 0) {
        emit rowOpened(before);
        return;
    }
    QTableView::keyPressEvent(event);
    if (const int after = markedRow(); after >= 0 && after != before)
        emit rowChosen(after);
}

void ListView::paintEvent(QPaintEvent* event)
{
    if (m_model.rowCount() > 0) {
        QTableView::paintEvent(event);
        return;
    }
    QPainter painter(viewport());
    paintEmptyReason(painter, m_state.scene(), viewport()->rect(), m_emptyReason);
}

void ListView::resizeEvent(QResizeEvent* event)
{
    QTableView::resizeEvent(event);
    fitColumns();
}

void ListView::fitColumns()
{
    horizontalHeader()->setVisible(m_model.rowCount() > 0);
    setHorizontalScrollBarPolicy(m_model.rowCount() > 0 ? Qt::ScrollBarAsNeeded : Qt::ScrollBarAlwaysOff);
    const int line = m_state.scene().line();
    int spare = viewport()->width();
    int stretch = 0;
    for (const ListColumn& column : m_model.columns()) {
        spare -= column.lines * line;
        stretch += column.stretch;
    }
    spare = std::max(spare, 0);
    int section = 0;
    for (const ListColumn& column : m_model.columns())
        setColumnWidth(section++, column.lines * line + spare * column.stretch / std::max(stretch, 1));
}

} // namespace warpline
