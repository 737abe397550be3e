#include "views/tables/table_model.h"

#include "views/core/text.h"

namespace warpline {

TableModel::TableModel(Trace trace)
    : m_trace(std::move(trace))
{
}

void TableModel::setTable(Table table)
{
    if (!m_table.columns.empty() && (table.sortColumn != m_table.sortColumn || table.sortOrder != m_table.sortOrder))
        sortTable(table, m_table.sortColumn, m_table.sortOrder);
    beginResetModel();
    m_table = std::move(table);
    endResetModel();
}

int TableModel::rowCount(const QModelIndex& parent) const
{
    return parent.isValid() ? 0 : static_cast<int>(m_table.rows.size());
}

int TableModel::columnCount(const QModelIndex& parent) const
{
    return parent.isValid() ? 0 : static_cast<int>(m_table.columns.size());
}

QVariant TableModel::data(const QModelIndex& index, int role) const
{
    if (!index.isValid())
        return {};
    const TableRow& row = m_table.rows[index.row()];
    if (role == Qt::DisplayRole)
        return row.cells[index.column()].text;
    if (role != Qt::ToolTipRole)
        return {};
    // It lists every column, since a narrow panel leaves some out.
    const Function& function = m_trace.definitions()[row.function];
    QStringList lines{displayText(function.name, 400), "Group: " + displayText(groupName(function.group))};
    for (std::size_t i = 1; i < row.cells.size(); ++i)
        lines << m_table.columns[i].title + ": " + row.cells[i].text;
    return plainToolTip(lines);
}

QVariant TableModel::headerData(int section, Qt::Orientation orientation, int role) const
{
    if (orientation != Qt::Horizontal || role != Qt::DisplayRole || section < 0 || section >= columnCount())
        return {};
    return m_table.columns[section].title;
}

void TableModel::sort(int column, Qt::SortOrder order)
{
    if (column < 0 || column >= columnCount())
        return;
    beginResetModel();
    sortTable(m_table, column, order);
    endResetModel();
}

} // namespace warpline
