#include "views/timeline/row_labels.h"

#include "views/core/text.h"

#include <QFontInfo>
#include <QPainter>

#include <utility>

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

/// Smaller where the rows are lower than a line, so that their names do not touch.
QFont fittedFont(QFont font, double share)
{
    if (share < 1)
        font.setPixelSize(std::max(qRound(QFontInfo(font).pixelSize() * share), 1));
    return font;
}

bool namesThinRows(const Row& row)
{
    return row.kind == RowKind::Process || (row.kind == RowKind::Node && row.folded)
        || (row.kind == RowKind::Location && row.indent == 0);
}

/// The least of 1, 2, 5, 10, 20, ... named rows that leaves room for a name.
std::size_t thinLabelStride(const Scene& scene, const TimelineView& view, std::span<const Row> rows)
{
    const double height = std::max(view.bottom(rows.back()) - view.top(rows.front()), 1.0);
    const double least = static_cast<double>(std::ranges::count_if(rows, namesThinRows)) * scene.line() * 1.1 / height;
    return roundStep(least);
}

void paintLabelsOf(QPainter& painter, const Scene& scene, const TimelineView& view, std::span<const Row> rows,
                   int gutter)
{
    if (rows.empty())
        return;
    const bool roomy = view.unit(rows.front()) >= scene.line() * 0.85;
    const double share = roomy ? view.unit(rows.front()) / scene.line() : 1;
    const QFont plain = fittedFont(scene.font, share);
    const QFont bold = fittedFont(scene.boldFont(), share);
    const double ceiling = view.ceiling(rows.front());
    for (const Row& row : rows) {
        if (row.isHeading() && row.height > 0)
            painter.fillRect(QRectF(-gutter, view.area(row).top(), gutter, view.area(row).height()),
                             scene.theme.band());
    }
    // Thin rows are named at round ranks, where they are in order.
    const bool byRank = !roomy && std::ranges::is_sorted(view.layout->rankOrder());
    const std::size_t stride = roomy ? 1 : thinLabelStride(scene, view, rows);
    std::size_t place = 0;
    std::size_t lastStep = SIZE_MAX;
    double freeFrom = 0;
    for (const Row& row : rows) {
        QRectF area(QPointF(labelStart(scene, row) - gutter, view.top(row)), QPointF(-4, view.bottom(row)));
        if (roomy && row.isHeading())
            area.setRight(view.size.width());
        if (!roomy) {
            if (!namesThinRows(row))
                continue;
            const std::size_t step = (byRank ? indexOf(row.ranks.front()) : place++) / stride;
            if (std::exchange(lastStep, step) == step || area.center().y() < freeFrom)
                continue;
            area.translate(0, std::max(ceiling + scene.line() / 2.0 - area.center().y(), 0.0));
            if (area.center().y() + scene.line() / 3.0 > view.size.height() && freeFrom > 0)
                break;
            freeFrom = area.center().y() + scene.line() * 0.8;
        } else if (ceiling > 0 && area.center().y() - scene.line() / 3.0 < ceiling) {
            continue;
        }
        if (row.foldable && view.unit(row) >= 3)
            paintFoldArrow(painter, scene, {area.left() - scene.line() / 2.0, area.center().y()}, row.folded);
        painter.setFont(row.foldable && row.kind != RowKind::Location ? bold : plain);
        painter.setPen(scene.theme.text());
        // The end of a pinned location's name tells it from its neighbours.
        const Qt::TextElideMode elide = row.kind == RowKind::Location ? Qt::ElideMiddle : Qt::ElideRight;
        drawElided(painter, area, painter.fontMetrics().elidedText(row.label, elide, static_cast<int>(area.width())));
        if (!row.label.isEmpty())
            area.setLeft(area.left() + painter.fontMetrics().horizontalAdvance(row.label) + scene.line() / 2.0);
        painter.setFont(plain);
        painter.setPen(scene.theme.muted());
        if (area.width() > 2.5 * scene.line())
            drawElided(painter, area, row.note);
    }
}

} // namespace

int gutterWidth(const Scene& scene)
{
    const RowLayout layout(scene.definitions(), {});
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
    painter.save();
    paintLabelsOf(painter, scene, view, view.scrollingRows(), gutter);
    paintLabelsOf(painter, scene, view, view.heldRows(), gutter);
    if (view.heldHeight() > 0)
        painter.fillRect(QRectF(-gutter, view.heldHeight() - 2, gutter + view.size.width(), 2), scene.theme.muted());
    painter.restore();
}

} // namespace warpline
