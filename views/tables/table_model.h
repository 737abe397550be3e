// A SortedTable as an item model, which gives it Qt's scrolling, keyboard handling and accessibility.
#pragma once

#include "views/tables/sorted_table.h"

#include <QAbstractTableModel>

namespace warpline {

class TableModel : public QAbstractTableModel {
public:
    /// Its table is null until the first one is set.
    const SortedTable& sorted() const { return m_sorted; }
    void setTable(SortedTable sorted);

    /// The table's row that is shown at `index`.
    std::size_t rowAt(const QModelIndex& index) const { return m_sorted.order[index.row()]; }

    int rowCount(const QModelIndex& parent = {}) const override;
    int columnCount(const QModelIndex& parent = {}) const override;
    QVariant data(const QModelIndex& index, int role) const override;
    QVariant headerData(int section, Qt::Orientation orientation, int role) const override;

private:
    SortedTable m_sorted;
};

} // namespace warpline
