// The overview strip: what all ranks do over the whole run, with a box around the visible range.
#include "model/query/shown_overview.h"
#include "views/charts/chart.h"
#include "views/core/legend.h"
#include "views/core/ruler.h"
#include "views/core/text.h"
#include "views/timeline/row_labels.h"

#include <QMouseEvent>
#include <QPainter>

#include <cmath>
#include <numeric>

namespace warpline {

namespace {

/// Stacks the groups, each as one polygon. The higher ones go first, so that no seams show between them.
void paintLoads(QPainter& painter, const Scene& scene, const std::vector<std::vector<float>>& loads, const QRect& area)
{
    const auto upTo = [](const std::vector<float>& load, Group group) {
        return std::accumulate(load.begin() + indexOf(group), load.end(), 0.0);
    };
    double peak = 0;
    for (const std::vector<float>& load : loads)
        peak = std::max(peak, upTo(load, Group::Application));
    if (peak == 0) {
        paintEmptyReason(painter, scene, area, "This trace has no calls");
        return;
    }
    const QRectF box = area;
    const double step = box.width() / static_cast<double>(loads.size());
    painter.setPen(Qt::NoPen);
    for (const Group group : groupsInUse(scene.definitions())) {
        QPolygonF outline{box.bottomLeft()};
        for (std::size_t i = 0; i < loads.size(); ++i) {
            const double load = upTo(loads[i], group);
            const double y = box.bottom() - (load > 0 ? std::max(box.height() * load / peak, 1.0) : 0);
            const double x = box.left() + static_cast<double>(i) * step;
            outline << QPointF(x, y) << QPointF(x + step, y);
        }
        painter.setBrush(scene.color(group));
        painter.drawPolygon(outline << box.bottomRight());
    }
}

QString overviewSubject(const Definitions& definitions)
{
    return definitions.part.isWhole() ? "Whole run" : "Opened part";
}

QString overviewLength(const Definitions& definitions)
{
    const TimeRange whole = definitions.wholeRange();
    return durationText(std::min(whole.to, definitions.duration) - whole.from);
}

TimeAxis wholeAxis(const Scene& scene, const QRect& area)
{
    return {scene.definitions().wholeRange(), static_cast<double>(area.left()), static_cast<double>(area.width())};
}

/// Never too narrow to see or to grab.
QRectF rangeBox(const Scene& scene, TimeRange range, const QRect& area)
{
    const TimeAxis axis = wholeAxis(scene, area);
    const QRectF box(QPointF(axis.x(range.from), area.top() - 1), QPointF(axis.x(range.to), area.bottom() + 2));
    const double extra = std::max(5 - box.width(), 0.0) / 2;
    return box.adjusted(-extra, 0, extra, 0);
}

void paintRangeBox(QPainter& painter, const Scene& scene, TimeRange range, const QRect& area)
{
    if (range == scene.definitions().wholeRange())
        return;
    const QRectF box = rangeBox(scene, range, area);
    QColor veil = scene.theme.base();
    veil.setAlpha(140);
    painter.fillRect(QRectF(area.left(), area.top(), std::max(box.left() - area.left(), 0.0), area.height()), veil);
    painter.fillRect(QRectF(box.right(), area.top(), std::max(area.right() + 1 - box.right(), 0.0), area.height()),
                     veil);
    painter.setRenderHint(QPainter::Antialiasing);
    painter.setBrush(Qt::NoBrush);
    painter.setPen(QPen(scene.theme.text(), 1.5));
    painter.drawRoundedRect(box, 2, 2);
    painter.setRenderHint(QPainter::Antialiasing, false);
}

class OverviewPanel : public Panel {
public:
    explicit OverviewPanel(ViewState& state)
        : Panel(state)
        , m_gutter(gutterWidth(state.scene()))
    {
        setFixedHeight(3 * scene().line());
        setMouseTracking(true);
        connect(&m_job, &Job::failed, &state, &ViewState::failed);
        connect(&state, &ViewState::rangeChanged, this, qOverload<>(&QWidget::update));
        connect(&state, &ViewState::filterChanged, this, qOverload<>(&QWidget::update));
        connect(&state, &ViewState::sceneChanged, this, [this] { m_requested = {}; });
    }

protected:
    void paintEvent(QPaintEvent*) override
    {
        requestImage();
        QPainter painter(this);
        const int line = scene().line();
        const QRect title(line * 2 / 3, height() / 2 - line, m_gutter - line, line);
        painter.setFont(scene().boldFont());
        painter.setPen(scene().theme.text());
        drawElided(painter, title, overviewSubject(state().definitions()));
        painter.setFont(scene().font);
        painter.setPen(scene().theme.muted());
        const QString ranks = state().filter() == Filter{} ? "" : " · unfiltered";
        drawElided(painter, title.translated(0, line + 1), overviewLength(state().definitions()) + ranks);
        painter.drawImage(strip(), m_image);
        paintRangeBox(painter, scene(), state().range(), strip());
    }

    void mousePressEvent(QMouseEvent* event) override
    {
        if (event->button() != Qt::LeftButton || event->position().x() < strip().left() - edgeReach)
            return;
        m_grip = gripAt(event->position().x());
        m_pressX = event->position().x();
        m_pressRange = state().range();
    }

    void mouseMoveEvent(QMouseEvent* event) override
    {
        const double x = event->position().x();
        if (!m_grip) {
            const Grip grip = gripAt(x);
            setCursor(grip == Grip::Outside   ? Qt::ArrowCursor
                          : grip == Grip::Box ? Qt::OpenHandCursor
                                              : Qt::SizeHorCursor);
            return;
        }
        const TimeAxis axis = wholeAxis(scene(), strip());
        if (m_grip == Grip::Box) {
            state().glideTo(shiftRange(m_pressRange, axis.span(x - m_pressX)));
        } else if (m_grip != Grip::Outside || std::abs(x - m_pressX) >= edgeReach) {
            const Nanoseconds fixed = m_grip == Grip::Outside ? axis.timeAt(m_pressX)
                : m_grip == Grip::Start                       ? m_pressRange.to
                                                              : m_pressRange.from;
            state().glideTo({std::min(fixed, axis.timeAt(x)), std::max(fixed, axis.timeAt(x))});
        }
    }

    void mouseReleaseEvent(QMouseEvent*) override
    {
        if (std::exchange(m_grip, std::nullopt) == Grip::Outside && state().range() == m_pressRange) {
            const Nanoseconds middle = m_pressRange.from + m_pressRange.length() / 2;
            state().glideTo(shiftRange(m_pressRange, wholeAxis(scene(), strip()).timeAt(m_pressX) - middle));
        }
    }

    void mouseDoubleClickEvent(QMouseEvent*) override { state().glideTo(state().definitions().wholeRange()); }

private:
    enum class Grip : std::uint8_t { Outside, Box, Start, End };
    static constexpr double edgeReach = 4;

    QRect strip() const { return {m_gutter, 4, std::max(width() - m_gutter - scene().line(), 1), height() - 8}; }

    Grip gripAt(double x) const
    {
        const QRectF box = rangeBox(scene(), state().range(), strip());
        // A narrow box is moved from inside, and resized from just outside.
        const double inside = box.width() > 4 * edgeReach ? edgeReach : 0;
        if (x >= box.left() - edgeReach && x < box.left() + inside)
            return Grip::Start;
        if (x > box.right() - inside && x <= box.right() + edgeReach)
            return Grip::End;
        const bool movable = state().range() != state().definitions().wholeRange();
        return movable && x >= box.left() && x <= box.right() ? Grip::Box : Grip::Outside;
    }

    void requestImage()
    {
        const QSize size = strip().size() * devicePixelRatioF();
        if (std::exchange(m_requested, size) == size)
            return;
        m_job.start(
            [jobScene = scene(), size, scale = devicePixelRatioF()](const std::stop_token& stop) {
                QImage image(size, QImage::Format_RGB32);
                image.setDevicePixelRatio(scale);
                image.fill(jobScene.theme.base());
                QPainter painter(&image);
                paintLoads(painter, jobScene, queryShownOverview(jobScene.trace, size.width(), stop),
                           {{}, size / scale});
                painter.end();
                return image;
            },
            [this](QImage image) {
                m_image = std::move(image);
                update();
            });
    }

    int m_gutter;
    QSize m_requested;
    QImage m_image;
    std::optional<Grip> m_grip;
    double m_pressX = 0;
    TimeRange m_pressRange;
    Job m_job{this, {}, JobPriority::Low};
};

Figure overviewFigure(const Scene& scene, const Scope& scope, const ChartOptions&, const std::stop_token& stop)
{
    return {.height = rulerHeight(scene) + 10 * scene.line(),
            .legend = groupsInUse(scene.definitions()),
            .paint = [scene, scope, stop](QPainter& painter, const QRect& area) {
                const QRect strip = area.adjusted(0, rulerHeight(scene) + 2, 0, 0);
                paintRuler(painter, scene, wholeAxis(scene, area), area.top());
                paintLoads(painter, scene, queryShownOverview(scene.trace, strip.width(), stop), strip);
                paintRangeBox(painter, scene, scope.range, strip);
                return overviewSubject(scene.definitions()).toLower() + ", unfiltered · "
                    + overviewLength(scene.definitions());
            }};
}

} // namespace

Chart overviewChart()
{
    return {.name = "overview",
            .title = "Overview",
            .placement = Placement::Strip,
            .createPanel = [](ViewState& state) -> Panel* { return new OverviewPanel(state); },
            .makeFigure = overviewFigure};
}

} // namespace warpline
