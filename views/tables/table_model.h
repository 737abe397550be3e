// A Table as an item model, which gives it Qt's scrolling, keyboard handling and accessibility.
#pragma once

#include "views/tables/table.h"

#include <QAbstractTableModel>

namespace warpline {

class TableModel : public QAbstractTableModel {
public:
    explicit TableModel(Trace trace);

    const Table& table() const { return m_table; }

    /// Keeps the order that the user has chosen.
    void setTable(Table table);

    int rowCount(const QModelIndex& parent = {}) const override;
    int columnCount(const QModelIndex& parent = {}) const override;
    QVariant data(const QModelIndex& index, int role) const override;
    QVariant headerData(int section, Qt::Orientation orientation, int role) const override;
    void sort(int column, Qt::SortOrder order) override;

private:
    Trace m_trace;
    Table m_table;
};

} // namespace warpline
