// Where the boxes of a flame graph lie, and their painting.
#pragma once

#include "views/call_tree/flame.h"
#include "views/core/theme.h"

#include <QRect>

class QPainter;

namespace warpline {

class FlameLayout {
public:
    FlameLayout(const Scene& scene, const CallTree& tree, const Flame& flame, const QRect& area, int firstRow);

    static int rowHeight(const Scene& scene) { return scene.line() * 5 / 4; }
    int visibleRows() const { return m_area.height() / rowHeight(m_scene); }
    QRect boxRect(int row, const FlameBox& box) const;
    const FlameBox* boxAt(QPoint position) const;
    QString labelOf(const FlameBox& box) const;
    void paint(QPainter& painter, std::optional<PathKey> marked = {}) const;

private:
    void paintBox(QPainter& painter, const FlameBox& box, const QRect& rect) const;

    const Scene& m_scene;
    const CallTree& m_tree;
    const Flame& m_flame;
    QRect m_area;
    int m_firstRow;
};

} // namespace warpline
