// What the charts under the timeline have in common: each turns a view into a picture, on any thread. The window and
// the export paint the same picture. Positions count from the plot's corner, so the gutter lies left of zero.
#pragma once

#include "views/core/chart_options.h"
#include "views/core/figure.h"
#include "views/core/time_axis.h"
#include "views/core/view_state.h"

#include <QPainter>

namespace warpline {

struct TimeView {
    Scope scope;
    QSize size;
    int gutter = 0;
    double scale = 1; ///< Device pixels in a logical one.
    int firstRow = 0;
    bool fitted = false; ///< It cannot scroll, so rows shrink as far as they can.

    TimeAxis axis() const { return {scope.range, 0, static_cast<double>(size.width())}; }
    int deviceWidth() const { return std::max(qRound(size.width() * scale), 1); }
};

/// What is under the pointer.
struct TimeHit {
    QStringList lines; ///< For the tooltip.
    std::optional<Instance> target; ///< A click selects it.
    QString listTitle;
    InstanceFinder list; ///< Without a target, a click shows these.
};

class TimePicture {
public:
    TimePicture(Scene pictureScene, TimeView pictureView);
    virtual ~TimePicture() = default;

    /// All that belongs to the time axis. It is stretched while the next picture is made.
    virtual void paintPlot(QPainter& painter) const = 0;

    /// The gutter, and the text that stays put. It must be quick.
    virtual void paintLabels(QPainter& painter) const = 0;

    /// `axis` may be a later one than the view's. The default marks the selection's time.
    virtual void paintSelection(QPainter& painter, const TimeAxis& axis, const Selection& selection) const;

    /// It may run quick queries.
    virtual TimeHit hitAt(QPointF point) const = 0;

    /// The lane whose calls a measurement snaps to.
    virtual std::optional<LaneId> laneAt(double y) const;

    /// Where to scroll to for this call.
    virtual std::optional<int> rowOf(const Call& call) const;

    /// The ruler's grid lines, then paintPlot().
    void paintWithGrid(QPainter& painter) const;

    const Scene scene;
    const TimeView view;
    QString note;
    QString emptyReason; ///< If there is one, nothing else of the picture is used.
    int rows = 0; ///< The unit of scrolling.
    int rowsInSight = 0;

protected:
    void paintOutline(QPainter& painter, QRectF box) const;

    /// Makes the innermost call at that time the hit's target, if there is one and the filter keeps it.
    void leadToCallAt(TimeHit& hit, LaneId lane, Nanoseconds time) const;
};

using TimePicturePointer = std::shared_ptr<const TimePicture>;
using TimePictureMaker
    = TimePicturePointer (*)(const Scene&, const TimeView&, const ChartOptions&, const std::stop_token&);

/// Where an exported chart with a time axis has its plot: right of the gutter and under the ruler.
struct FigurePlot {
    FigurePlot(const QPainter& painter, const Scene& scene, const QRect& area);

    TimeAxis axis(TimeRange range) const
    {
        return {range, static_cast<double>(rect.left()), static_cast<double>(rect.width())};
    }

    int gutter;
    QRect rect;
    double scale; ///< Device pixels in a logical one.
};

/// The ruler, and a picture under it that suits `plotHeight`.
Figure timeFigure(TimePictureMaker make, const Scene& scene, const Scope& scope, const ChartOptions& options,
                  const std::stop_token& stop, int plotHeight);

} // namespace warpline
