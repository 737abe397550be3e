#include "app/gui/compare/difference_list.h"

#include "model/export/comparison_table.h"
#include "views/core/text.h"

#include <QHeaderView>
#include <QPainter>
#include <QStyledItemDelegate>

#include <algorithm>
#include <cmath>
#include <limits>

namespace warpline {

namespace {

double differenceSortValue(const ComparisonRow& row, int column)
{
    const auto count = [](Nanoseconds time) { return static_cast<double>(time.count()); };
    switch (column) {
    case DifferenceModel::BaseCalls:
    case DifferenceModel::NewCalls:
        return row.calls[column - DifferenceModel::BaseCalls];
    case DifferenceModel::BaseTime:
        return count(row.time.base);
    case DifferenceModel::NewTime:
        return count(row.time.next);
    case DifferenceModel::Change:
        return count(row.time.change());
    case DifferenceModel::Share:
        return row.time.share().value_or(row.time.next > row.time.base ? std::numeric_limits<double>::max() : 0);
    default:
        return std::abs(count(row.time.change()));
    }
}

QString differenceText(const ComparisonRow& row, int column)
{
    const auto calls
        = [&](std::size_t side) { return row.present[side] ? displayText(formatComparedCalls(row.calls[side])) : "–"; };
    switch (column) {
    case DifferenceModel::Name:
        return displayText(row.pair.shortName);
    case DifferenceModel::Kind:
        return displayText(groupName(row.pair.group));
    case DifferenceModel::BaseCalls:
    case DifferenceModel::NewCalls:
        return calls(column - DifferenceModel::BaseCalls);
    case DifferenceModel::BaseTime:
        return row.present[0] ? durationText(row.time.base) : "–";
    case DifferenceModel::NewTime:
        return row.present[1] ? durationText(row.time.next) : "–";
    case DifferenceModel::Change:
        return displayText(formatTimeChange(row.time));
    case DifferenceModel::Share:
        return displayText(row.present[0] && row.present[1] ? formatChangeShare(row.time) : std::string(row.status()));
    default:
        return {};
    }
}

class ChangeBarDelegate : public QStyledItemDelegate {
public:
    ChangeBarDelegate(const ViewState& state, const DifferenceModel& model, QObject* parent)
        : QStyledItemDelegate(parent)
        , m_state(state)
        , m_model(model)
    {
    }

    void paint(QPainter* painter, const QStyleOptionViewItem& option, const QModelIndex& index) const override
    {
        const Scene& scene = m_state.scene();
        if (option.state.testFlag(QStyle::State_Selected))
            painter->fillRect(option.rect, scene.theme.highlight());
        const double line = scene.line();
        const QRectF area = QRectF(option.rect).adjusted(line / 2, line * 0.45, -line / 2, -line * 0.45);
        const int middle = qRound(area.center().x());
        const double length = m_model.barLength(index.row()) * area.width() / 2;
        painter->fillRect(QRect(middle, option.rect.top(), 1, option.rect.height()), scene.theme.border());
        // Red and blue, unlike red and green, differ for the colour-blind too.
        painter->fillRect(QRectF(middle, area.top(), length, area.height()).normalized(),
                          length > 0 ? scene.theme.warning() : scene.theme.accent());
    }

private:
    const ViewState& m_state;
    const DifferenceModel& m_model;
};

} // namespace

DifferenceModel::DifferenceModel(const ViewState& state)
    : m_state(state)
    , m_columns{{"Function or kernel", 10, 6},
                {"Kind", 6, 1},
                {"Base calls", 6},
                {"New calls", 6},
                {"Base time", 6},
                {"New time", 6},
                {"Change", 6},
                {"Share", 7},
                {"Size of change", 8, 3}}
{
}

void DifferenceModel::setComparison(RunComparison comparison)
{
    beginResetModel();
    m_comparison = std::move(comparison);
    m_largestChange = m_comparison.rows.empty() ? Nanoseconds{} : std::chrono::abs(m_comparison.rows[0].time.change());
    sortRows();
    endResetModel();
}

double DifferenceModel::barLength(int row) const
{
    return static_cast<double>(m_comparison.rows[row].time.change().count())
        / static_cast<double>(std::max<std::int64_t>(m_largestChange.count(), 1));
}

int DifferenceModel::rowCount(const QModelIndex& parent) const
{
    return parent.isValid() ? 0 : static_cast<int>(m_comparison.rows.size());
}

QVariant DifferenceModel::data(const QModelIndex& index, int role) const
{
    if (!index.isValid())
        return {};
    const ComparisonRow& row = m_comparison.rows[index.row()];
    if (role == Qt::DisplayRole)
        return differenceText(row, index.column());
    if (role == Qt::DecorationRole && index.column() == Name)
        return m_state.scene().color(row.pair.group);
    if (role != Qt::ToolTipRole)
        return {};
    const auto describe = [](const char* what, const TimeChange& time) {
        return what + durationText(time.base) + " → " + durationText(time.next) + ", "
            + displayText(formatTimeChange(time));
    };
    QStringList lines{displayText(row.pair.name, 600), describe("Exclusive: ", row.time)};
    if (row.inclusive)
        lines << describe("With what it calls: ", *row.inclusive);
    return plainToolTip(lines << "Click to select its longest call in each run; double-click to zoom to it");
}

QVariant DifferenceModel::headerData(int section, Qt::Orientation orientation, int role) const
{
    if (role == Qt::InitialSortOrderRole)
        return section > Kind ? Qt::DescendingOrder : Qt::AscendingOrder;
    return ListModel::headerData(section, orientation, role);
}

void DifferenceModel::sort(int column, Qt::SortOrder order)
{
    beginResetModel();
    m_sortColumn = column;
    m_sortOrder = order;
    sortRows();
    endResetModel();
}

void DifferenceModel::sortRows()
{
    const auto less = [this](const ComparisonRow& a, const ComparisonRow& b) {
        if (m_sortColumn == Name)
            return a.pair.shortName < b.pair.shortName;
        if (m_sortColumn == Kind)
            return groupName(a.pair.group) < groupName(b.pair.group);
        return differenceSortValue(a, m_sortColumn) < differenceSortValue(b, m_sortColumn);
    };
    std::ranges::stable_sort(m_comparison.rows, [&](const ComparisonRow& a, const ComparisonRow& b) {
        return m_sortOrder == Qt::AscendingOrder ? less(a, b) : less(b, a);
    });
}

ListView* createDifferenceList(const ViewState& state, DifferenceModel& model)
{
    auto* list = new ListView(state, model);
    list->setObjectName("differences");
    list->setItemDelegateForColumn(DifferenceModel::Bar, new ChangeBarDelegate(state, model, list));
    list->horizontalHeader()->setSortIndicator(DifferenceModel::Bar, Qt::DescendingOrder);
    list->setSortingEnabled(true);
    return list;
}

} // namespace warpline
