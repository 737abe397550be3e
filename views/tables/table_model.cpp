#include "views/tables/table_model.h"

#include "views/core/text.h"

namespace warpline {

void TableModel::setTable(SortedTable sorted)
{
    beginResetModel();
    m_sorted = std::move(sorted);
    endResetModel();
}

int TableModel::rowCount(const QModelIndex& parent) const
{
    return parent.isValid() ? 0 : static_cast<int>(m_sorted.order.size());
}

int TableModel::columnCount(const QModelIndex& parent) const
{
    return parent.isValid() || !m_sorted.table ? 0 : static_cast<int>(m_sorted.table->columns.size());
}

QVariant TableModel::data(const QModelIndex& index, int role) const
{
    if (index.isValid() && role == Qt::DisplayRole)
        return m_sorted.table->textAt(rowAt(index), m_sorted.table->columns[index.column()]);
    if (index.isValid() && role == Qt::ToolTipRole)
        return plainToolTip(m_sorted.table->describe(rowAt(index)));
    return {};
}

QVariant TableModel::headerData(int section, Qt::Orientation orientation, int role) const
{
    if (orientation != Qt::Horizontal || role != Qt::DisplayRole || section < 0 || section >= columnCount())
        return {};
    return m_sorted.table->columns[section].title;
}

} // namespace warpline
