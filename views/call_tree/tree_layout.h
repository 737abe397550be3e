// Where the rows and columns of a call tree lie, and their painting.
#pragma once

#include "views/call_tree/tree_rows.h"
#include "views/core/theme.h"

#include <QRect>

class QPainter;

namespace warpline {

class TreeLayout {
public:
    TreeLayout(const Scene& scene, const TreeRows& rows, const QRect& area, int firstRow);

    static int rowHeight(const Scene& scene) { return scene.line() * 3 / 2; }
    int visibleRows() const;

    /// Empty if the column is left out.
    QRect headingRect(TreeColumn column) const { return m_headings[indexOf(column)]; }
    QRect rowRect(int row) const;
    QRect arrowRect(int row) const;
    std::optional<int> rowAt(QPoint position) const;

    void paint(QPainter& painter, std::optional<int> marked = {}) const;

private:
    void paintName(QPainter& painter, int row) const;
    void paintFigures(QPainter& painter, int row) const;
    QRect cellRect(int row, TreeColumn column) const;

    const Scene& m_scene;
    const TreeRows& m_rows;
    QRect m_area;
    int m_firstRow;
    int m_lastRow;
    int m_leftmostDepth = 0;
    double m_indent;
    std::array<QRect, treeColumnCount> m_headings;
};

} // namespace warpline
