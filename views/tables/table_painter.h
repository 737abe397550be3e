// Lays out and paints a table's cells, for the screen and the export alike.
#pragma once

#include "views/core/figure.h"
#include "views/tables/sorted_table.h"

#include <QRect>

namespace warpline {

int tableRowHeight(const Scene& scene);

/// They add up to `width`. Zero for a column that is left out.
std::vector<int> columnWidths(const Scene& scene, const SortedTable& sorted, int width);

/// The part of a histogram's cell that belongs to one bin.
QRect histogramBinArea(const Scene& scene, const QRect& cell, std::size_t bin);

void paintHeaderCell(QPainter& painter, const Scene& scene, const SortedTable& sorted, std::size_t column,
                     const QRect& area);
void paintCell(QPainter& painter, const Scene& scene, const SummaryTable& table, std::size_t row, std::size_t column,
               const QRect& area);

/// As many of the first rows as fit.
Figure tableFigure(const Scene& scene, SortedTable sorted);

} // namespace warpline
