#include "views/timeline/row_labels.h"

#include "views/core/text.h"

#include <QPainter>

namespace warpline {

namespace {

double labelStart(const Scene& scene, const Row& row)
{
    return scene.line() * (1.3 + 0.6 * row.indent);
}

void paintFoldArrow(QPainter& painter, const Scene& scene, QPointF centre, bool folded)
{
    const double size = scene.line() / 4.5;
    const QPolygonF arrow = folded ? QPolygonF({{-size / 2, -size}, {-size / 2, size}, {size * 0.7, 0}})
                                   : QPolygonF({{-size, -size / 2}, {size, -size / 2}, {0, size * 0.7}});
    painter.setRenderHint(QPainter::Antialiasing);
    painter.setPen(Qt::NoPen);
    painter.setBrush(scene.theme.muted());
    painter.drawPolygon(arrow.translated(centre));
    painter.setRenderHint(QPainter::Antialiasing, false);
}

} // namespace

int gutterWidth(const Scene& scene)
{
    const RowLayout layout(scene.definitions(), {}, {});
    const QFontMetricsF metrics(scene.boldFont());
    double widest = 0;
    // Beyond the first rows, only a longer name can be wider by much.
    qsizetype longest = 0;
    for (const Row& row : layout.rows()) {
        if (row.top < 100 || row.label.size() > longest)
            widest = std::max(widest, labelStart(scene, row) + metrics.horizontalAdvance(row.label));
        longest = std::max(longest, row.label.size());
    }
    return std::clamp(qRound(widest) + scene.line() / 2, 10 * scene.line(), 16 * scene.line());
}

void paintRowLabels(QPainter& painter, const Scene& scene, const TimelineView& view, int gutter)
{
    const bool roomy = view.rowHeight >= scene.line() * 0.85;
    painter.save();
    for (const Row& row : view.visibleRows()) {
        if (row.isHeading())
            painter.fillRect(QRectF(-gutter, view.top(row), gutter, row.height * view.rowHeight), scene.theme.band());
    }
    double freeFrom = 0;
    for (const Row& row : view.visibleRows()) {
        QRectF area(QPointF(labelStart(scene, row) - gutter, view.top(row)), QPointF(-4, view.bottom(row)));
        if (roomy && row.isHeading())
            area.setRight(view.size.width());
        if (!roomy) {
            if ((row.kind != RowKind::Process && !row.folded) || area.center().y() < freeFrom)
                continue;
            area.translate(0, std::max(scene.line() / 2.0 - area.center().y(), 0.0));
            freeFrom = area.center().y() + scene.line() * 1.1;
        }
        if (row.fold)
            paintFoldArrow(painter, scene, {area.left() - scene.line() / 2.0, area.center().y()}, row.folded);
        painter.setFont(row.fold && row.kind != RowKind::Location ? scene.boldFont() : scene.font);
        painter.setPen(scene.theme.text());
        drawElided(painter, area, row.label);
        if (!row.label.isEmpty())
            area.setLeft(area.left() + painter.fontMetrics().horizontalAdvance(row.label) + scene.line() / 2.0);
        painter.setFont(scene.font);
        painter.setPen(scene.theme.muted());
        if (area.width() > 2.5 * scene.line())
            drawElided(painter, area, row.note);
    }
    painter.restore();
}

} // namespace warpline
