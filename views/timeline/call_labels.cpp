#include "views/timeline/call_labels.h"

#include "views/core/text.h"

#include <QPainter>

#include <cmath>
#include <unordered_map>

namespace warpline {

namespace {

/// Shaping and drawing text cost far more than copying pixels. So each function is shaped once for each step of
/// width, and where the target is an image, it is also drawn only once.
class CallLabels {
public:
    CallLabels(QPainter& painter, const Scene& scene, QString prefix)
        : m_painter(painter)
        , m_scene(scene)
        , m_prefix(std::move(prefix))
        , m_metrics(scene.font)
        , m_raster(dynamic_cast<QImage*>(painter.device()) != nullptr)
    {
    }

    /// Paints nothing if too little of the name would fit.
    void paint(FunctionId function, QPointF corner, double room)
    {
        const Label& label = fitting(function, room);
        if (label.text.isEmpty())
            return;
        if (m_raster)
            m_painter.drawImage(corner, label.image);
        else
            write(m_painter, function, corner, label.text);
    }

private:
    struct Label {
        QString text;
        QImage image;
    };

    struct Name {
        QString text;
        double width = 0;
        std::unordered_map<int, Label> byWidth;
    };

    const Label& fitting(FunctionId function, double room)
    {
        const auto found = m_names.try_emplace(function);
        Name& name = found.first->second;
        if (found.second) {
            name.text = m_prefix + functionLabel(m_scene.definitions()[function]);
            name.width = m_metrics.horizontalAdvance(name.text);
        }
        const bool whole = room >= name.width;
        const int step = m_scene.line();
        const int width = whole ? static_cast<int>(name.width) + 1 : static_cast<int>(room) / step * step;
        const auto entry = name.byWidth.try_emplace(width);
        Label& label = entry.first->second;
        if (entry.second) {
            const QString text = whole ? name.text : m_metrics.elidedText(name.text, Qt::ElideRight, width);
            if (whole || text.size() > m_prefix.size() + 3)
                label = {text, m_raster ? imageOf(function, text, width) : QImage()};
        }
        return label;
    }

    QImage imageOf(FunctionId function, const QString& text, int width) const
    {
        const double scale = m_painter.device()->devicePixelRatio();
        QImage image(QSize(width + 2, m_scene.line()) * scale, QImage::Format_ARGB32_Premultiplied);
        image.setDevicePixelRatio(scale);
        image.fill(Qt::transparent);
        QPainter painter(&image);
        write(painter, function, {}, text);
        painter.end();
        return image;
    }

    void write(QPainter& painter, FunctionId function, QPointF corner, const QString& text) const
    {
        painter.setFont(m_scene.font);
        painter.setPen(inkOn(m_scene.color(function)));
        painter.drawText(corner + QPointF(0, std::round(m_metrics.ascent())), text);
    }

    QPainter& m_painter;
    const Scene& m_scene;
    QString m_prefix;
    QFontMetricsF m_metrics;
    bool m_raster;
    std::unordered_map<FunctionId, Name> m_names;
};

} // namespace

void paintCallLabels(QPainter& painter, const Scene& scene, const TimelineFrame& frame)
{
    const double scale = frame.view.scale;
    const double padding = 4;
    CallLabels singleLabels(painter, scene, {});
    // A bare name would pass a stretch of many calls off as one long call.
    CallLabels mixedLabels(painter, scene, "mostly ");
    for (std::size_t i = 0; i < frame.bands.size(); ++i) {
        const Band band = frame.bands[i];
        if (band.height < (scene.line() - 2) * scale)
            continue;
        const double y = std::round(band.top + (band.height - scene.line() * scale) / 2) / scale;
        if (band.covered > 0 && y < frame.view.heldHeight() - 2)
            continue;
        const Row* row = frame.curves.empty() ? nullptr : frame.view.rowAt(y + scene.line() / 2.0);
        if (std::ranges::count(frame.curves, row, &CounterCurve::row) > 0)
            continue;
        for (const Run& run : frame.pictures[i].runs) {
            const double room = run.width / scale - 2 * padding;
            if (room >= 1.5 * scene.line() && (run.single || run.busy >= fullyBusy - 1))
                (run.single ? singleLabels : mixedLabels).paint(run.function, {run.x / scale + padding, y}, room);
        }
    }
}

} // namespace warpline
