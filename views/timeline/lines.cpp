#include "views/timeline/lines.h"

#include "views/core/marker_color.h"

#include <QPainter>

#include <set>

namespace warpline {

namespace {

void paintLaunchLinks(QPainter& painter, const Scene& scene, const TimelineFrame& frame)
{
    QColor color = scene.theme.text();
    color.setAlpha(130);
    painter.setPen(QPen(color, 1, Qt::DotLine));
    for (const LaunchLink& link : frame.launches) {
        const auto line = frame.view.line(link.launch.lane, link.launchTime, link.operation.lane, link.start);
        if (line && line->dy() != 0)
            painter.drawLine(*line);
    }
}

/// For each line, how many lines deep the narrow column at its middle is covered.
std::vector<double> lineCrowding(const QList<QLineF>& lines, QSizeF plot)
{
    constexpr double columnWidth = 4;
    const auto column = [](double x) { return static_cast<std::size_t>(x / columnWidth); };
    std::vector<double> ink(column(plot.width()) + 2);
    for (const QLineF& line : lines) {
        const std::size_t first = column(std::min(line.x1(), line.x2()));
        const std::size_t last = column(std::max(line.x1(), line.x2()));
        const double length = std::max(std::abs(line.dx()), std::min(std::abs(line.dy()), plot.height()));
        for (std::size_t i = first; i <= last; ++i)
            ink[i] += length / static_cast<double>(last - first + 1);
    }
    std::vector<double> crowding;
    crowding.reserve(lines.size());
    for (const QLineF& line : lines)
        crowding.push_back(ink[column(line.center().x())] / (columnWidth * plot.height() + 1));
    return crowding;
}

/// Wu's antialiased line, one pixel wide and inside `clip`. It costs a fraction of what QPainter's does.
void blendLine(QImage& image, const QRect& clip, const QLineF& line, QRgb color, double opacity)
{
    const bool steep = std::abs(line.dy()) > std::abs(line.dx());
    // From here on, x runs along the line's longer side.
    QPointF from = steep ? line.p1().transposed() : line.p1();
    QPointF to = steep ? line.p2().transposed() : line.p2();
    if (from.x() > to.x())
        std::swap(from, to);
    const QRect box = steep ? QRect(clip.topLeft().transposed(), clip.size().transposed()) : clip;
    const double slope = to.x() > from.x() ? (to.y() - from.y()) / (to.x() - from.x()) : 0;
    const qsizetype stride = image.bytesPerLine() / static_cast<qsizetype>(sizeof(QRgb));
    const qsizetype along = steep ? stride : 1;
    const qsizetype across = steep ? 1 : stride;
    auto* pixels = reinterpret_cast<QRgb*>(image.bits());
    const auto blend = [&](int x, int y, double share) {
        if (y >= box.top() && y <= box.bottom()) {
            QRgb& pixel = pixels[x * along + y * across];
            pixel = mixColors(pixel, color, share * opacity);
        }
    };
    const int last = static_cast<int>(std::min<double>(to.x(), box.right()));
    for (int x = static_cast<int>(std::max<double>(from.x(), box.left())); x <= last; ++x) {
        const double y = from.y() + slope * (x + 0.5 - from.x()) + 0.5;
        const int below = static_cast<int>(std::max(y, 0.0));
        if (y >= 0) {
            blend(x, below - 1, 1 - (y - below));
            blend(x, below, y - below);
        }
    }
}

void paintMessageLines(QPainter& painter, const Scene& scene, const TimelineFrame& frame)
{
    const TimelineView& view = frame.view;
    QList<QLineF> lines;
    std::vector<bool> arrives;
    for (const MessageLine& message : frame.messages.lines) {
        if (const auto line
            = view.line({message.id.sender}, message.sendTime, {message.receiver}, message.receiveTime)) {
            lines << *line;
            arrives.push_back(view.scope.range.contains(message.receiveTime));
        }
    }
    const double rowsHeight = std::min<double>(view.totalHeight(), view.size.height());
    const std::vector<double> crowding = lineCrowding(lines, QSizeF(view.size.width(), rowsHeight));
    const bool few = lines.size() < 200;
    auto* image = few ? nullptr : dynamic_cast<QImage*>(painter.device());
    const QTransform toDevice = painter.deviceTransform();
    const QRect clip = toDevice.mapRect(QRect({}, view.size));
    QColor color = scene.theme.text();
    for (qsizetype i = 0; i < lines.size(); ++i) {
        // The deeper they lie, the fainter the lines, so that not even a burst of them buries the calls.
        const double opacity = std::clamp(0.3 / (crowding[i] + 0.3), 0.05, 0.85) * (frame.thinned() ? 0.5 : 1);
        if (image) {
            blendLine(*image, clip & image->rect(), toDevice.map(lines[i]), color.rgb(), opacity);
            continue;
        }
        color.setAlphaF(static_cast<float>(opacity));
        painter.setPen(QPen(color, few ? 1 : 1 / view.scale));
        painter.drawLine(lines[i]);
        if (few && !frame.thinned() && arrives[i]) {
            painter.setPen(QPen(color, std::min(4.0, view.rowHeight / 2), Qt::SolidLine, Qt::RoundCap));
            painter.drawPoint(lines[i].p2());
        }
    }
}

} // namespace

void paintMarkerLines(QPainter& painter, const Scene& scene, const TimelineView& view)
{
    const TimeRange range = view.scope.range;
    const double height = std::min<double>(view.totalHeight(), view.size.height());
    for (const bool own : {false, true}) {
        std::set<int> edges;
        QRegion spans;
        const auto most = static_cast<std::size_t>(view.size.width() / (own ? 1 : 16)) + 2;
        for (const Marker& marker : scene.definitions().markers) {
            if (marker.own != own || marker.range.from >= range.to || marker.range.to < range.from)
                continue;
            const auto left = static_cast<int>(view.axis().x(marker.range.from));
            const auto right = static_cast<int>(view.axis().x(marker.range.to));
            if (range.contains(marker.range.from))
                edges.insert(left);
            if (range.contains(marker.range.to))
                edges.insert(right);
            spans += QRect(left, 0, right - left, qRound(height));
            if (edges.size() > most)
                break;
        }
        // So many of the trace's own would bury the calls. The ruler still has them.
        if (edges.size() > most)
            continue;
        QColor color = markerColor(scene.theme, {.own = own});
        painter.setPen(QPen(color, 1, own ? Qt::SolidLine : Qt::DashLine, Qt::FlatCap));
        for (const int x : edges)
            painter.drawLine(QLineF(x + 0.5, 0, x + 0.5, height));
        color.setAlpha(30);
        for (const QRect& span : spans)
            painter.fillRect(span, color);
    }
}

void paintLines(QPainter& painter, const Scene& scene, const TimelineFrame& frame)
{
    painter.setRenderHint(QPainter::Antialiasing);
    paintLaunchLinks(painter, scene, frame);
    paintMessageLines(painter, scene, frame);
}

} // namespace warpline
