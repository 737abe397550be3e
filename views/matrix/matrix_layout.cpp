#include "views/matrix/matrix_layout.h"

#include "views/core/panel.h"
#include "views/core/text.h"
#include "views/core/time_axis.h"

#include <QPainter>

#include <algorithm>
#include <cmath>

namespace warpline {

namespace {

constexpr int smallestMatrixCell = 3; ///< Pixels, after rounding.
constexpr int mostMatrixBins = 512;

/// Beyond this the cells are painted as one image, which keeps a frame quick and an SVG small.
constexpr std::size_t mostSeparateCells = 4096;

bool isMatrixThumbnail(const Scene& scene, const QRect& area)
{
    return area.width() < 11 * scene.line() || area.height() < 5 * scene.line();
}

} // namespace

std::size_t matrixBinsFor(const Scene& scene, const QRect& area)
{
    const int line = isMatrixThumbnail(scene, area) ? 0 : scene.line();
    const int side = std::min(area.width() - 8 * line, area.height() - 5 * line / 2);
    return std::clamp(2 * side / (2 * smallestMatrixCell - 1), 4, mostMatrixBins);
}

MatrixLayout::MatrixLayout(const Scene& scene, const MatrixData& data, const QRect& area)
    : m_scene(scene)
    , m_data(data)
    , m_area(area)
    , m_plot(area)
{
    if (data.cells.empty() || isMatrixThumbnail(scene, area))
        return;
    const QFontMetrics metrics(scene.font);
    const int line = scene.line();
    for (const int bin : {0, data.senders.size() - 1})
        m_gutter = std::max(m_gutter, metrics.horizontalAdvance(data.senders.tick(scene.definitions(), bin)));
    m_gutter = std::min(m_gutter + line * 2 / 3, area.width() / 4);
    m_scaleWidth = metrics.horizontalAdvance(data.value == MatrixValue::Rate ? "00.0 MB/s" : "00.0 MB") + 2 * line;
    const QRect room = area.adjusted(m_gutter, line * 5 / 4, -m_scaleWidth, -line * 5 / 4);

    // Cells are square, but widen where that makes room for their figures.
    const int height = std::min(room.height(), std::max(room.width(), data.senders.size() * 2 * line));
    const bool hasFigures = height / data.senders.size() >= line;
    const int width = std::min(room.width(), std::max(height, hasFigures ? data.receivers.size() * 5 * line : 0));
    m_plot = {room.left() + (room.width() - width) / 2, room.top(), std::max(width, 1), std::max(height, 1)};
}

QRect MatrixLayout::cellRect(QPoint cell) const
{
    const auto corner = [&](QPoint at) {
        return m_plot.topLeft()
            + QPoint(qRound(1.0 * at.x() * m_plot.width() / m_data.receivers.size()),
                     qRound(1.0 * at.y() * m_plot.height() / m_data.senders.size()));
    };
    return {corner(cell), corner(cell + QPoint(1, 1)) - QPoint(1, 1)};
}

QPoint MatrixLayout::nearestCell(QPoint position) const
{
    const auto bin = [](int offset, int length, int bins) {
        return std::clamp(static_cast<int>((offset + 0.5) * bins / std::max(length, 1)), 0, bins - 1);
    };
    return {bin(position.x() - m_plot.left(), m_plot.width(), m_data.receivers.size()),
            bin(position.y() - m_plot.top(), m_plot.height(), m_data.senders.size())};
}

std::optional<QPoint> MatrixLayout::cellAt(QPoint position) const
{
    if (m_data.cells.empty() || !m_data.emptyReason.isEmpty() || !m_plot.contains(position))
        return std::nullopt;
    const QPoint under = nearestCell(position);
    const int reach = cellRect(under).width() < 2 * smallestMatrixCell ? smallestMatrixCell : 0;
    for (const QPoint way : {QPoint(0, 0), QPoint(-1, 0), QPoint(1, 0), QPoint(0, -1), QPoint(0, 1)}) {
        if (const QPoint cell = nearestCell(position + way * reach); m_data.at(cell).count > 0)
            return cell;
    }
    return under;
}

void MatrixLayout::paintCells(QPainter& painter) const
{
    if (m_data.cells.size() > mostSeparateCells) {
        // Viewers of SVG and PDF blur an image that they enlarge.
        painter.drawImage(m_plot, m_data.colors.scaled(m_plot.size().boundedTo({2048, 2048})));
        return;
    }
    const QRect first = cellRect({});
    const int gap = std::min(first.width(), first.height()) >= 7;
    const QFontMetrics metrics = painter.fontMetrics();
    // All figures or none, so that the large ones are not the ones to go missing.
    std::vector<std::pair<QPoint, QString>> figures;
    bool figuresFit = first.height() >= m_scene.line();
    for (int y = 0; y < m_data.senders.size(); ++y) {
        for (int x = 0; x < m_data.receivers.size(); ++x) {
            painter.fillRect(cellRect({x, y}).adjusted(0, 0, -gap, -gap), QColor(m_data.colors.pixel(x, y)));
            if (const auto amount = trafficValue(m_data.at({x, y}), m_data.value); amount && figuresFit) {
                figures.emplace_back(QPoint(x, y), trafficValueText(*amount, m_data.value));
                figuresFit = metrics.horizontalAdvance(figures.back().second) + 5 <= first.width();
            }
        }
    }
    if (!figuresFit)
        return;
    for (const auto& [cell, text] : figures) {
        painter.setPen(inkOn(m_data.colors.pixel(cell)));
        drawElided(painter, cellRect(cell).adjusted(0, 0, -gap, -gap), text, Qt::AlignHCenter);
    }
}

void MatrixLayout::paintTicks(QPainter& painter) const
{
    const Definitions& definitions = m_scene.definitions();
    const MatrixAxis& senders = m_data.senders;
    const MatrixAxis& receivers = m_data.receivers;
    const int line = m_scene.line();
    painter.setPen(m_scene.theme.muted());
    const int rowStep = static_cast<int>(roundStep(1.0 * line * senders.size() / std::max(m_plot.height(), 1)));
    for (int y = 0; y < senders.size(); y += rowStep) {
        const QRect row = cellRect({0, y});
        drawElided(painter, QRect(m_plot.left() - m_gutter, row.top(), m_gutter - line / 3, row.height()),
                   senders.tick(definitions, y), Qt::AlignRight);
    }
    const int widest = std::min(
        painter.fontMetrics().horizontalAdvance(receivers.tick(definitions, receivers.size() - 1)) + line / 2,
        7 * line);
    const double binWidth = 1.0 * std::max(m_plot.width(), 1) / receivers.size();
    const int columnStep = static_cast<int>(roundStep(widest / binWidth));
    for (int x = 0; x < receivers.size(); x += columnStep) {
        const double width = columnStep * binWidth - 2;
        const QRectF label(QRectF(cellRect({x, 0})).center().x() - width / 2, m_area.top(), width, line * 1.25);
        drawElided(painter, label, receivers.tick(definitions, x), Qt::AlignHCenter);
    }

    QString caption = "sender (rows) to receiver (columns)";
    const int middle = m_plot.center().x();
    const int reach = std::min(middle - m_area.left(), m_area.right() - middle);
    if (senders.perBin() * receivers.perBin() > 1) {
        const QString bins = QString(" · %1 × %2 %3 a cell")
                                 .arg(senders.perBin())
                                 .arg(receivers.perBin())
                                 .arg(senders.byNode() ? "nodes" : "ranks");
        caption = (painter.fontMetrics().horizontalAdvance(caption + bins) < 2 * reach ? caption : "rows send") + bins;
    }
    const bool centred = painter.fontMetrics().horizontalAdvance(caption) < 2 * reach;
    const QRect below(centred ? middle - reach : m_area.left(), m_plot.bottom() + 2,
                      centred ? 2 * reach : m_area.width(), line * 5 / 4);
    drawElided(painter, below, caption, Qt::AlignHCenter);
}

void MatrixLayout::paintScale(QPainter& painter) const
{
    const int line = m_scene.line();
    const QRect bar(m_plot.right() + line * 3 / 4, m_plot.top(), line * 2 / 3, m_plot.height());
    constexpr int shades = 64;
    for (int i = 0; i < shades; ++i) {
        const int top = bar.height() * i / shades;
        const double share = m_data.low == m_data.high ? m_data.high > 0 : 1 - i / (shades - 1.0);
        // Shades that only touch would show seams in an SVG or PDF.
        painter.fillRect(bar.left(), bar.top() + top, bar.width(), bar.height() - top,
                         QColor(matrixColor(m_scene.theme, share)));
    }
    painter.setPen(m_scene.theme.muted());
    const int steps = bar.height() > 12 * line ? 4 : bar.height() > 5 * line ? 2 : 1;
    for (int i = 0; i <= (m_data.low == m_data.high ? 0 : steps); ++i) {
        const double share = 1 - 1.0 * i / steps;
        const double amount
            = m_data.low > 0 ? m_data.low * std::pow(m_data.high / m_data.low, share) : m_data.high * share;
        // Small counts would be rounded to another colour's figure.
        if (m_data.value == MatrixValue::Count && amount < 20 && std::abs(amount - std::round(amount)) > 0.01)
            continue;
        const int top = bar.top() + (bar.height() - line) * i / steps;
        drawElided(painter, QRect(bar.right() + line / 3, top, m_scaleWidth - line * 3 / 2, line),
                   trafficValueText(amount, m_data.value));
    }
}

void MatrixLayout::paint(QPainter& painter) const
{
    if (m_data.cells.empty() || !m_data.emptyReason.isEmpty()) {
        paintEmptyReason(painter, m_scene, m_area, m_data.emptyReason);
        return;
    }
    painter.setFont(m_scene.font);
    paintCells(painter);
    if (m_gutter == 0)
        return;
    paintTicks(painter);
    paintScale(painter);
}

} // namespace warpline
