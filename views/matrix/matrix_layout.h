// Where the cells, labels and colour scale of the communication matrix lie, and their painting.
#pragma once

#include "views/matrix/matrix_data.h"

class QPainter;

namespace warpline {

/// The most bins a side that leave each cell large enough to see.
std::size_t matrixBinsFor(const Scene& scene, const QRect& area);

/// A cell is a point: x is the bin of receivers, and y that of senders.
class MatrixLayout {
public:
    MatrixLayout(const Scene& scene, const MatrixData& data, const QRect& area);

    QRect plot() const { return m_plot; }
    QRect cellRect(QPoint cell) const;
    QPoint nearestCell(QPoint position) const;

    /// The cell under the pointer. Where cells are tiny, a neighbour with messages is preferred to an empty one.
    std::optional<QPoint> cellAt(QPoint position) const;

    void paint(QPainter& painter) const;

private:
    void paintCells(QPainter& painter) const;
    void paintTicks(QPainter& painter) const;
    void paintScale(QPainter& painter) const;

    const Scene& m_scene;
    const MatrixData& m_data;
    QRect m_area;
    QRect m_plot;
    int m_gutter = 0; ///< Zero in a thumbnail, which is all cells.
    int m_scaleWidth = 0;
};

} // namespace warpline
