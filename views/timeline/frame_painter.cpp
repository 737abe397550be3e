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
    explicit CallLabels(const Scene& scene)
        : m_scene(scene)
        , m_metrics(scene.font)
    {
    }

    /// Null if too little of the name would fit.
    const QStaticText* fitting(FunctionId function, double room)
    {
        const auto found = m_names.try_emplace(function);
        Name& name = found.first->second;
        if (found.second) {
            name.text = functionLabel(m_scene.definitions()[function]);
            name.width = m_metrics.horizontalAdvance(name.text);
        }
        const int step = m_scene.line();
        const int width = room >= name.width ? -1 : static_cast<int>(room) / step * step;
        const auto entry = name.byWidth.try_emplace(width);
        std::optional<QStaticText>& label = entry.first->second;
        if (entry.second) {
            const QString text = width < 0 ? name.text : m_metrics.elidedText(name.text, Qt::ElideRight, width);
            if (width < 0 || text.size() > 3) {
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
    QFontMetricsF m_metrics;
    std::unordered_map<FunctionId, Name> m_names;
};

void paintCallLabels(QPainter& painter, const Scene& scene, const TimelineFrame& frame)
{
    const double scale = frame.view.scale;
    const double padding = 4;
    CallLabels labels(scene);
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
            if (const QStaticText* label = labels.fitting(run.function, room)) {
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

void paintMessageLines(QPainter& painter, const Scene& scene, const TimelineFrame& frame)
{
    QList<QLineF> lines;
    QList<QPointF> arrivals;
    double ink = 0;
    for (const MessageLine& message : frame.messages.lines) {
        const auto line
            = frame.view.line({message.id.sender}, message.sendTime, {message.receiver}, message.receiveTime);
        if (!line)
            continue;
        lines << *line;
        ink += std::abs(line->dx()) + std::min<double>(std::abs(line->dy()), frame.view.size.height());
        if (frame.view.scope.range.contains(message.receiveTime))
            arrivals << line->p2();
    }
    // The more of the plot they cover, the fainter the lines, so that they never bury the calls.
    const double rowsHeight
        = std::min<double>(frame.view.layout->height() * frame.view.rowHeight, frame.view.size.height());
    const double cover = ink / (frame.view.size.width() * rowsHeight + 1);
    QColor color = scene.theme.text();
    color.setAlphaF(static_cast<float>(std::clamp(0.03 / (cover + 0.001), 0.25, frame.thinned() ? 0.45 : 0.85)));
    // Qt draws lines of one device pixel many times faster than wider ones.
    const bool few = lines.size() < 200;
    painter.setPen(QPen(color, few ? 1 : 1 / frame.view.scale));
    painter.drawLines(lines);
    if (few && !frame.thinned()) {
        painter.setPen(QPen(color, std::min(4.0, frame.view.rowHeight / 2), Qt::SolidLine, Qt::RoundCap));
        painter.drawPoints(arrivals.data(), static_cast<int>(arrivals.size()));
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
