#include "views/call_tree/tree_layout.h"

#include "model/report/units.h"
#include "views/core/legend.h"
#include "views/core/text.h"

#include <QPainter>

#include <algorithm>

namespace warpline {

TreeLayout::TreeLayout(const Scene& scene, const TreeRows& rows, const QRect& area, int firstRow)
    : m_scene(scene)
    , m_rows(rows)
    , m_area(area)
    , m_firstRow(firstRow)
    , m_lastRow(std::min<int>(firstRow + visibleRows(), rows.rows.size()))
    , m_indent(scene.line() * 0.75)
{
    using enum TreeColumn;
    const int line = scene.line();
    const int figureWidth = QFontMetrics(scene.font).horizontalAdvance("Exclusive ▾") + line * 2 / 3;
    const auto widthOf = [&](TreeColumn column) { return figureWidth + (column == Calls ? line : 0); };
    const TreeColumn chief = rows.view == TreeView::BottomUp ? Exclusive : Inclusive;
    std::array<bool, treeColumnCount> shown{};
    int nameWidth = area.width();
    // The lesser columns make way for long names. A letter is about half a line wide.
    const int forNames = static_cast<int>(std::clamp<std::size_t>(rows.widestName / 2 + 2, 10, 16)) * line;
    for (const TreeColumn column : {rows.sortColumn, chief, Gpu, Exclusive, Inclusive, Calls, Share}) {
        const bool applies
            = column != Name && (column != Gpu || rows.gpu.count() > 0) && (column != Inclusive || rows.hasInclusive);
        const int least = nameWidth == area.width() ? 3 * line
            : column == Share                       ? 18 * line
            : column == chief || column == Gpu      ? 10 * line
                                                    : forNames;
        if (applies && !shown[indexOf(column)] && nameWidth - widthOf(column) >= least) {
            shown[indexOf(column)] = true;
            nameWidth -= widthOf(column);
        }
    }
    m_headings[indexOf(Name)] = {area.topLeft(), QSize(nameWidth, rowHeight(scene))};
    int x = area.left() + nameWidth;
    for (std::size_t i = 0; i < treeColumnCount; ++i) {
        if (shown[i]) {
            m_headings[i] = {x, area.top(), widthOf(static_cast<TreeColumn>(i)), rowHeight(scene)};
            x += m_headings[i].width();
        }
    }

    // Deep rows must leave room for their names: first the common indent goes, then the steps shrink.
    int shallowest = INT_MAX;
    int deepest = 0;
    for (int row = m_firstRow; row < m_lastRow; ++row) {
        shallowest = std::min(shallowest, rows.rows[row].depth);
        deepest = std::max(deepest, rows.rows[row].depth);
    }
    const double room = std::max(nameWidth - 10 * line, nameWidth / 4);
    m_leftmostDepth = std::clamp(deepest - static_cast<int>(room / m_indent), 0, shallowest);
    m_indent = std::min(m_indent, room / std::max(deepest - m_leftmostDepth, 1));
}

int TreeLayout::visibleRows() const
{
    return std::max(m_area.height() / rowHeight(m_scene) - 1, 0);
}

QRect TreeLayout::rowRect(int row) const
{
    const int height = rowHeight(m_scene);
    return {m_area.left(), m_area.top() + (row - m_firstRow + 1) * height, m_area.width(), height};
}

QRect TreeLayout::arrowRect(int row) const
{
    const int x = m_area.left() + qRound((m_rows.rows[row].depth - m_leftmostDepth) * m_indent);
    return {x, rowRect(row).top(), m_scene.line(), rowHeight(m_scene)};
}

QRect TreeLayout::cellRect(int row, TreeColumn column) const
{
    return headingRect(column).translated(0, rowRect(row).top() - m_area.top()).adjusted(0, 0, -m_scene.line() / 4, 0);
}

std::optional<int> TreeLayout::rowAt(QPoint position) const
{
    const int row = m_firstRow + (position.y() - m_area.top()) / rowHeight(m_scene) - 1;
    return row >= m_firstRow && row < m_lastRow ? std::optional(row) : std::nullopt;
}

void TreeLayout::paintName(QPainter& painter, int row) const
{
    const TreeRow& own = m_rows.rows[row];
    const QRect arrow = arrowRect(row);
    if (!own.isLeaf) {
        const double size = m_scene.line() / 5.0;
        painter.save();
        painter.setRenderHint(QPainter::Antialiasing);
        painter.translate(QRectF(arrow).center());
        painter.rotate(own.isOpen ? 90 : 0);
        painter.setPen(Qt::NoPen);
        painter.setBrush(m_scene.theme.muted());
        painter.drawPolygon(QPolygonF(QList<QPointF>{{-size * 0.7, -size}, {size, 0}, {-size * 0.7, size}}));
        painter.restore();
    }
    QRect name = cellRect(row, TreeColumn::Name);
    name.setLeft(arrow.right() + 1);
    name.setLeft(name.left() + paintSwatch(painter, m_scene, name, m_scene.color(own.step.function)));
    painter.setPen(own.figures.kept ? m_scene.theme.text() : m_scene.theme.muted());
    // Names of regions and kernels often differ only in a line number at their end.
    const QString label = functionLabel(m_scene.definitions()[own.step.function]);
    drawElided(painter, name, painter.fontMetrics().elidedText(label, Qt::ElideMiddle, name.width() - 1));
}

void TreeLayout::paintFigures(QPainter& painter, int row) const
{
    const TreeRow& own = m_rows.rows[row];
    const PathFigures& figures = own.figures;
    const auto put = [&](TreeColumn column, const QString& text, const QColor& color) {
        painter.setPen(color);
        if (!headingRect(column).isEmpty())
            drawElided(painter, cellRect(row, column), text, Qt::AlignRight);
    };
    const Theme& theme = m_scene.theme;
    // Bottom-up, a caller's row still has the figures of the function at the top.
    int top = row;
    while (m_rows.view == TreeView::BottomUp && m_rows.rows[top].parent >= 0)
        top = m_rows.rows[top].parent;
    const PathStep measured = m_rows.rows[top].step;
    if (figures.gpu.count() > 0 || measured.onGpu)
        put(TreeColumn::Gpu, durationText(figures.gpu), measured.onGpu ? theme.text() : theme.muted());
    if (!figures.kept)
        return;
    put(TreeColumn::Calls, QString::fromStdString(formatCount(figures.calls)), theme.text());
    if (!measured.onGpu) {
        put(TreeColumn::Inclusive, durationText(figures.inclusive), theme.text());
        put(TreeColumn::Exclusive, durationText(figures.exclusive), theme.text());
    }
    if (headingRect(TreeColumn::Share).isEmpty())
        return;
    const Nanoseconds part = m_rows.view == TreeView::BottomUp ? figures.exclusive : figures.inclusive;
    const Nanoseconds whole = std::max(measured.onGpu ? m_rows.gpu : m_rows.host, Nanoseconds{1});
    const int inset = rowHeight(m_scene) / 4;
    QRect bar = cellRect(row, TreeColumn::Share).adjusted(0, inset, 0, -inset);
    painter.fillRect(bar, theme.band());
    bar.setWidth(std::max<int>(bar.width() * (1.0 * part / whole), part.count() > 0));
    painter.fillRect(bar, QColor(m_scene.color(measured.function)));
}

void TreeLayout::paint(QPainter& painter, std::optional<int> marked) const
{
    painter.setFont(m_scene.font);
    const OptionSpec columns = treeSortOption();
    for (std::size_t i = 0; i < treeColumnCount; ++i) {
        const auto column = static_cast<TreeColumn>(i);
        if (m_headings[i].isEmpty())
            continue;
        QString title = columns.choices[i].label;
        if (column == TreeColumn::Name && m_leftmostDepth > 0)
            title += QString(", from depth %1").arg(m_leftmostDepth);
        if (column == m_rows.sortColumn)
            title += m_rows.ascending ? " ▴" : " ▾";
        painter.setPen(column == m_rows.sortColumn ? m_scene.theme.text() : m_scene.theme.muted());
        drawElided(painter, cellRect(m_firstRow - 1, column), title,
                   column == TreeColumn::Name || column == TreeColumn::Share ? Qt::AlignLeft : Qt::AlignRight);
    }
    for (int row = m_firstRow; row < m_lastRow; ++row) {
        if (row == marked)
            painter.fillRect(rowRect(row), m_scene.theme.highlight());
        paintName(painter, row);
        paintFigures(painter, row);
    }
}

} // namespace warpline
