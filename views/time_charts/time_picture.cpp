#include "views/time_charts/time_picture.h"

#include "views/core/panel.h"
#include "views/core/ruler.h"
#include "views/core/text.h"
#include "views/timeline/row_labels.h"

namespace warpline {

TimePicture::TimePicture(Scene pictureScene, TimeView pictureView)
    : scene(std::move(pictureScene))
    , view(std::move(pictureView))
{
}

void TimePicture::paintSelection(QPainter& painter, const TimeAxis& axis, const Selection& selection) const
{
    const std::optional<TimeRange> span = selection.range();
    if (!span || span->to < axis.range.from || span->from > axis.range.to)
        return;
    // Only the edges: a wash would change the colours that are to be read.
    for (const Nanoseconds edge : {span->from, span->to}) {
        if (edge < axis.range.from || edge > axis.range.to)
            continue;
        const QLineF line(axis.x(edge), 0, axis.x(edge), view.size.height());
        painter.setPen(QPen(scene.theme.base(), 1));
        painter.drawLine(line);
        painter.setPen(QPen(scene.theme.text(), 1, Qt::DashLine));
        painter.drawLine(line);
    }
    painter.fillRect(QRectF(axis.x(span->from), 0, std::max(axis.x(span->to) - axis.x(span->from), 1.0), 2),
                     scene.theme.text());
}

std::optional<LaneId> TimePicture::laneAt(double) const
{
    return std::nullopt;
}

std::optional<int> TimePicture::rowOf(const Call&) const
{
    return std::nullopt;
}

void TimePicture::paintWithGrid(QPainter& painter) const
{
    painter.save();
    for (const Nanoseconds tick : rulerTicks(scene, view.axis()))
        painter.fillRect(QRect(static_cast<int>(view.axis().x(tick)), 0, 1, view.size.height()), scene.theme.grid());
    paintPlot(painter);
    painter.restore();
}

void TimePicture::paintOutline(QPainter& painter, QRectF box) const
{
    const double extra = std::max(7 - box.width(), 0.0) / 2;
    box.adjust(-extra, 0, extra, 0);
    painter.setRenderHint(QPainter::Antialiasing);
    painter.setBrush(Qt::NoBrush);
    painter.setPen(QPen(scene.theme.base(), 4));
    painter.drawRoundedRect(box, 2, 2);
    painter.setPen(QPen(scene.theme.text(), 2));
    painter.drawRoundedRect(box, 2, 2);
}

void TimePicture::leadToCallAt(TimeHit& hit, LaneId lane, Nanoseconds time) const
{
    const std::optional<Call> call = queryCallAt(scene.trace, lane, time);
    if (!call || !view.scope.filter.duration.contains(call->duration())
        || !drawnFunctions(scene.definitions(), view.scope.filter)[indexOf(call->function)])
        return;
    hit.lines << "In " + functionLabel(scene.definitions()[call->function]);
    hit.target = call->id;
}

FigurePlot::FigurePlot(const QPainter& painter, const Scene& scene, const QRect& area)
    : gutter(std::min(gutterWidth(scene), area.width() / 3))
    , rect(area.adjusted(gutter, std::min(rulerHeight(scene), area.height() - 1), 0, 0))
    // A vector picture will be enlarged, so it gets finer pixels.
    , scale(dynamic_cast<QImage*>(painter.device()) ? painter.device()->devicePixelRatio() : 2)
{
}

Figure timeFigure(TimePictureMaker make, const Scene& scene, const Scope& scope, const ChartOptions& options,
                  const std::stop_token& stop, int plotHeight)
{
    const auto paint = [=](QPainter& painter, const QRect& area) {
        const FigurePlot plot(painter, scene, area);
        const TimePicturePointer picture
            = make(scene, {scope, plot.rect.size(), plot.gutter, plot.scale, 0, true}, options, stop);
        paintRuler(painter, scene, plot.axis(scope.range), area.top());
        if (!picture->emptyReason.isEmpty()) {
            paintEmptyReason(painter, scene, plot.rect, picture->emptyReason);
            return picture->note;
        }
        painter.save();
        painter.translate(plot.rect.topLeft());
        picture->paintWithGrid(painter);
        picture->paintLabels(painter);
        painter.restore();
        return picture->note;
    };
    return {.height = rulerHeight(scene) + plotHeight, .paint = paint};
}

} // namespace warpline
