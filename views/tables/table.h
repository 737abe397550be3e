// A table with a row per function, as a value. The screen and the export paint its cells with the same code.
#pragma once

#include "views/core/figure.h"

#include <QString>

#include <optional>

namespace warpline {

enum class ColumnKind : std::uint8_t { Name, Number, Bar, Histogram };

struct TableColumn {
    QString title;
    ColumnKind kind = ColumnKind::Number;
    int expendable = 0; ///< Where room is short, columns are left out from the highest of these down. Zero stays.
};

struct TableCell {
    QString text;
    double value = 0; ///< What it sorts by. For a bar, also its length, from 0 to 1.
    std::vector<float> bins; ///< A histogram's heights, from 0 to 1.
};

struct TableRow {
    FunctionId function = FunctionId::None;
    std::vector<TableCell> cells;
    std::optional<CallId> longest; ///< If the query knew it anyway.
};

struct Table {
    std::vector<TableColumn> columns;
    std::vector<TableRow> rows;
    int sortColumn = 0;
    Qt::SortOrder sortOrder = Qt::DescendingOrder;
    QString note;
    QString emptyReason;
};

/// Runs a query, on any thread.
using TableMaker = Table (*)(const Trace&, const Scope&, const std::stop_token&);

TableCell durationCell(double nanoseconds);
TableCell countCell(std::uint64_t count);

/// A bar that is full for the `longest` row, and reads as a percentage of `total`.
TableCell shareCell(Nanoseconds part, Nanoseconds longest, Nanoseconds total);

void sortTable(Table& table, int column, Qt::SortOrder order);

int tableRowHeight(const Scene& scene);

/// They add up to `width`. Zero for a column that is left out.
std::vector<int> columnWidths(const Scene& scene, const Table& table, int width);

void paintHeaderCell(QPainter& painter, const Scene& scene, const Table& table, int column, const QRect& area);
void paintCell(QPainter& painter, const Scene& scene, const Table& table, int row, int column, const QRect& area);

/// As many of the first rows as fit.
Figure tableFigure(const Scene& scene, Table table);

} // namespace warpline
