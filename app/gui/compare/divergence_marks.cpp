#include "app/gui/compare/divergence_marks.h"

#include "views/core/text.h"
#include "views/timeline/timeline_panel.h"

#include <QHelpEvent>
#include <QPainter>
#include <QToolTip>

namespace warpline {

DivergenceMarks::DivergenceMarks(const ViewState& state, TimelinePanel& timeline)
    : QWidget(&timeline)
    , m_state(state)
    , m_timeline(timeline)
{
    // The timeline keeps its gestures; the filter takes only what hits a mark.
    setAttribute(Qt::WA_TransparentForMouseEvents);
    timeline.installEventFilter(this);
    resize(timeline.size());
    show();
}

void DivergenceMarks::setMarks(std::vector<DivergenceMark> marks)
{
    m_marks = std::move(marks);
    update();
}

double DivergenceMarks::sizeOf(const DivergenceMark& mark) const
{
    return m_state.scene().line() * (mark.first ? 1.0 : 0.65);
}

void DivergenceMarks::visitMarks(const std::function<void(const DivergenceMark&, QPointF)>& visit) const
{
    const TimelineView view = m_timeline.view();
    const QRect plot = m_timeline.plot();
    for (const DivergenceMark& mark : m_marks) {
        if (mark.call.end < view.scope.range.from || mark.call.start >= view.scope.range.to)
            continue;
        // A mark whose row is out of sight waits at the edge.
        const Row* row = view.layout->rowOf(mark.call.id.lane);
        const double top = std::clamp(row ? view.top(*row) : 0, 0.0, std::max(plot.height() - sizeOf(mark), 0.0));
        visit(mark, plot.topLeft() + QPointF(view.axis().x(mark.call.start), top + sizeOf(mark) * 0.7));
    }
}

const DivergenceMark* DivergenceMarks::markAt(QPointF position) const
{
    const DivergenceMark* nearest = nullptr;
    double least = 0;
    visitMarks([&](const DivergenceMark& mark, QPointF tip) {
        const double distance = QLineF(position, tip - QPointF(0, sizeOf(mark) / 2)).length();
        if (distance <= sizeOf(mark) * 0.7 && (!nearest || mark.first || distance < least)) {
            nearest = &mark;
            least = distance;
        }
    });
    return nearest;
}

bool DivergenceMarks::eventFilter(QObject*, QEvent* event)
{
    if (event->type() == QEvent::Resize) {
        resize(m_timeline.size());
    } else if (event->type() == QEvent::ToolTip) {
        const auto* help = static_cast<QHelpEvent*>(event);
        if (const DivergenceMark* mark = markAt(help->pos())) {
            QToolTip::showText(help->globalPos(), plainToolTip(mark->toolTip), &m_timeline);
            return true;
        }
    } else if (event->type() == QEvent::MouseButtonPress) {
        const auto* press = static_cast<QMouseEvent*>(event);
        if (const DivergenceMark* mark = markAt(press->position()); mark && press->button() == Qt::LeftButton) {
            mark->choose();
            return true;
        }
    }
    return false;
}

void DivergenceMarks::paintEvent(QPaintEvent*)
{
    const Theme& theme = m_state.scene().theme;
    QPainter painter(this);
    painter.setRenderHint(QPainter::Antialiasing);
    visitMarks([&](const DivergenceMark& mark, QPointF tip) {
        if (mark.first)
            paintFlag(painter, tip.x());
        const double size = sizeOf(mark);
        painter.setPen(theme.base());
        painter.setBrush(theme.warning());
        painter.drawPolygon(QPolygonF({tip, tip + QPointF(-size * 0.6, -size), tip + QPointF(size * 0.6, -size)}));
    });
}

void DivergenceMarks::paintFlag(QPainter& painter, double x) const
{
    const Scene& scene = m_state.scene();
    const QRect plot = m_timeline.plot();
    const QString label = "First divergence";
    painter.setFont(scene.font);
    const double length = painter.fontMetrics().horizontalAdvance(label) + scene.line() * 0.7;
    const QRectF cloth(x + length > plot.right() ? x + 1 - length : x - 1, plot.bottom() - scene.line() - 1, length,
                       scene.line() + 2);
    painter.fillRect(QRectF(x - 1, plot.top(), 2, plot.height()), scene.theme.warning());
    painter.fillRect(cloth, scene.theme.warning());
    painter.setPen(scene.theme.base());
    drawElided(painter, cloth, label, Qt::AlignHCenter);
}

} // namespace warpline
