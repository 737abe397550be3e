#include "views/timeline/frame_painter.h"

#include "views/core/ruler.h"
#include "views/core/text.h"
#include "views/timeline/boxes.h"

#include <QPainter>
#include <QStaticText>

#include <unordered_map>

namespace warpline {

namespace {

/// Shaping text costs far more than drawing it, so each function is shaped once for each step of width.
class CallLabels {
public:
    CallLabels(const Scene& scene, QString prefix)
        : m_scene(scene)
        , m_prefix(std::move(prefix))
        , m_metrics(scene.font)
    {
    }

    /// Null if too little of the name would fit.
    const QStaticText* fitting(FunctionId function, double room)
    {
        const auto found = m_names.try_emplace(function);
        Name& name = found.first->second;
        if (found.second) {
            name.text = m_prefix + functionLabel(m_scene.definitions()[function]);
            name.width = m_metrics.horizontalAdvance(name.text);
        }
        const int step = m_scene.line();
        const int width = room >= name.width ? -1 : static_cast<int>(room) / step * step;
        const auto entry = name.byWidth.try_emplace(width);
        std::optional<QStaticText>& label = entry.first->second;
        if (entry.second) {
            const QString text = width < 0 ? name.text : m_metrics.elidedText(name.text, Qt::ElideRight, width);
            if (width < 0 || text.size() > m_prefix.size() + 3) {
                label.emplace(text);
                label->setTextFormat(Qt::PlainText);
            }
        }
        return label ? &*label : nullptr;
    }

private:
    struct Name {
        QString text;
        double width = 0;
        std::unordered_map<int, std::optional<QStaticText>> byWidth;
    };

    const Scene& m_scene;
    QString m_prefix;
    QFontMetricsF m_metrics;
    std::unordered_map<FunctionId, Name> m_names;
};

void paintCallLabels(QPainter& painter, const Scene& scene, const TimelineFrame& frame)
{
    const double scale = frame.view.scale;
    const double padding = 4;
    CallLabels singleLabels(scene, {});
    // A bare name would pass a stretch of many calls off as one long call.
    CallLabels mixedLabels(scene, "mostly ");
    painter.setFont(scene.font);
    for (std::size_t i = 0; i < frame.bands.size(); ++i) {
        const Band band = frame.bands[i];
        if (band.height < (scene.line() - 2) * scale)
            continue;
        const int y = qRound((band.top + band.height / 2.0) / scale - scene.line() / 2.0);
        for (const Run& run : frame.pictures[i].runs) {
            const double room = run.width / scale - 2 * padding;
            if (room < 1.5 * scene.line() || (!run.single && run.busy < fullyBusy - 1))
                continue;
            if (const QStaticText* label = (run.single ? singleLabels : mixedLabels).fitting(run.function, room)) {
                painter.setPen(inkOn(scene.color(run.function)));
                painter.drawStaticText(QPointF(run.x / scale + padding, y), *label);
            }
        }
    }
}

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
    const double rowsHeight = std::min<double>(view.layout->height() * view.rowHeight, view.size.height());
    const std::vector<double> crowding = lineCrowding(lines, QSizeF(view.size.width(), rowsHeight));
    // Qt draws lines of one device pixel many times faster than wider ones.
    const bool few = lines.size() < 200;
    QColor color = scene.theme.text();
    for (qsizetype i = 0; i < lines.size(); ++i) {
        // The deeper they lie, the fainter the lines, so that not even a burst of them buries the calls.
        const double opacity = std::clamp(0.3 / (crowding[i] + 0.3), 0.05, 0.85) * (frame.thinned() ? 0.5 : 1);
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

void paintFrame(QPainter& painter, const Scene& scene, const TimelineFrame& frame)
{
    const TimelineView& view = frame.view;
    painter.save();
    for (const Nanoseconds tick : rulerTicks(scene, view.axis()))
        painter.fillRect(QRect(static_cast<int>(view.axis().x(tick)), 0, 1, view.size.height()), scene.theme.grid());
    for (const Row& row : view.visibleRows()) {
        if (row.isHeading())
            painter.fillRect(QRectF(0, view.top(row), view.size.width(), row.height * view.rowHeight),
                             scene.theme.band());
    }
    paintBoxes(painter, scene, frame);
    paintCallLabels(painter, scene, frame);
    painter.setRenderHint(QPainter::Antialiasing);
    paintLaunchLinks(painter, scene, frame);
    paintMessageLines(painter, scene, frame);
    painter.restore();
}

QImage renderFrame(const Scene& scene, const TimelineFrame& frame)
{
    QImage image(frame.view.size * frame.view.scale, QImage::Format_RGB32);
    if (image.isNull())
        throw std::bad_alloc();
    image.setDevicePixelRatio(frame.view.scale);
    image.fill(scene.theme.base());
    QPainter painter(&image);
    paintFrame(painter, scene, frame);
    painter.end();
    return image;
}

void paintMessageDensity(QPainter& painter, const Scene& scene, const TimelineFrame& frame, double left, double bottom)
{
    const std::vector<float>& density = frame.messages.density;
    if (!frame.thinned() || density.empty())
        return;
    const float peak = *std::max_element(density.begin(), density.end());
    const double width = frame.view.size.width() / static_cast<double>(density.size());
    for (std::size_t i = 0; i < density.size(); ++i) {
        if (density[i] <= 0)
            continue;
        const QColor color
            = mixColors(scene.theme.base().rgb(), scene.theme.text().rgb(), 0.15 + 0.7 * density[i] / peak);
        painter.fillRect(QRectF(left + static_cast<double>(i) * width, bottom - 4, width, 3), color);
    }
}

} // namespace warpline
