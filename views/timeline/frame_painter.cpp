#include "views/timeline/frame_painter.h"

#include "views/core/ruler.h"
#include "views/timeline/boxes.h"
#include "views/timeline/call_labels.h"
#include "views/timeline/lines.h"

#include <QPainter>

namespace warpline {

void paintFrame(QPainter& painter, const Scene& scene, const TimelineFrame& frame)
{
    const TimelineView& view = frame.view;
    painter.save();
    for (const Nanoseconds tick : rulerTicks(scene, view.axis()))
        painter.fillRect(QRect(static_cast<int>(view.axis().x(tick)), 0, 1, view.size.height()), scene.theme.grid());
    view.visitRows([&](const Row& row) {
        if (row.isHeading() && row.height > 0)
            painter.fillRect(view.area(row), scene.theme.band());
    });
    paintBoxes(painter, scene, frame);
    paintRowSummaries(painter, scene, frame);
    paintWaiting(painter, frame.marks);
    paintCallLabels(painter, scene, frame);
    paintCounterCurves(painter, scene, frame);
    if (view.layers.markers)
        paintMarkerLines(painter, scene, view);
    paintLines(painter, scene, frame);
    paintCriticalPath(painter, frame.marks, view.rowHeight);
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
