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
    for (const Row& row : view.visibleRows()) {
        if (row.isHeading())
            painter.fillRect(QRectF(0, view.top(row), view.size.width(), row.height * view.rowHeight),
                             scene.theme.band());
    }
    paintBoxes(painter, scene, frame);
    paintCallLabels(painter, scene, frame);
    paintLines(painter, scene, frame);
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
