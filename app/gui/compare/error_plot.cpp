#include "app/gui/compare/error_plot.h"

#include "views/core/panel.h"
#include "views/core/text.h"
#include "views/core/time_axis.h"

#include <QHelpEvent>
#include <QPainter>
#include <QSet>
#include <QToolTip>

#include <cmath>
#include <limits>

namespace warpline {

namespace {

/// The difference of two finite numbers may overflow.
double errorExponent(double error)
{
    return std::log10(std::min(error, std::numeric_limits<double>::max()));
}

} // namespace

ErrorPlot::ErrorPlot(const ViewState& state)
    : m_state(state)
{
    setMinimumSize(16 * state.scene().line(), 8 * state.scene().line());
    // Else a tolerance field would keep the keys that zoom.
    setFocusPolicy(Qt::ClickFocus);
    connect(&state, &ViewState::sceneChanged, this, qOverload<>(&QWidget::update));
}

void ErrorPlot::setPicture(ErrorPicture picture)
{
    m_picture = std::move(picture);
    m_marked.reset();
    m_hasNotFinite = m_hasUnpaired = false;
    m_low = std::numeric_limits<int>::max();
    m_high = std::numeric_limits<int>::min();
    for (const ErrorPoint& point : m_picture.points) {
        m_hasNotFinite |= point.kind == ErrorKind::NotFinite;
        m_hasUnpaired |= point.kind == ErrorKind::Unpaired;
        if (point.kind <= ErrorKind::Diverges && point.error > 0) {
            const int exponent = static_cast<int>(std::floor(errorExponent(point.error)));
            m_low = std::min(m_low, exponent);
            m_high = std::max(m_high, exponent + 1);
        }
    }
    if (m_low > m_high)
        m_low = m_high = 0;
    update();
}

void ErrorPlot::setNote(const QString& note)
{
    m_picture.note = note;
    update();
}

void ErrorPlot::markPoint(std::optional<std::size_t> point)
{
    m_marked = point;
    update();
}

void ErrorPlot::setSpan(double from, double to)
{
    m_span = {from, to};
    update();
}

QRectF ErrorPlot::area() const
{
    const double line = m_state.scene().line();
    return QRectF(rect()).adjusted(5 * line, 1.7 * line, -line, -1.4 * line);
}

double ErrorPlot::xOf(double x) const
{
    const double margin = m_state.scene().line() / 2.0;
    return area().left() + margin
        + (area().width() - 2 * margin) * std::clamp(x / std::max(m_picture.end, 1.0), 0.0, 1.0);
}

double ErrorPlot::yOf(double exponent) const
{
    const double line = m_state.scene().line();
    const double top = area().top() + (0.5 + m_hasNotFinite + m_hasUnpaired) * line;
    const double bottom = area().bottom() - 1.5 * line;
    return bottom - (bottom - top) * (exponent - m_low) / std::max(m_high - m_low, 1);
}

double ErrorPlot::bandY(ErrorKind kind) const
{
    const double line = m_state.scene().line();
    if (kind <= ErrorKind::Diverges)
        return area().bottom() - line / 2;
    return area().top() + (kind == ErrorKind::NotFinite && m_hasUnpaired ? 1.5 : 0.5) * line;
}

QPointF ErrorPlot::positionOf(const ErrorPoint& point) const
{
    const bool onScale = point.kind <= ErrorKind::Diverges && point.error > 0;
    return {xOf(point.x), onScale ? yOf(errorExponent(point.error)) : bandY(point.kind)};
}

std::optional<std::size_t> ErrorPlot::pointAt(QPointF position) const
{
    std::optional<std::size_t> nearest;
    double least = m_state.scene().line();
    for (std::size_t i = 0; i < m_picture.points.size(); ++i) {
        if (const double distance = QLineF(position, positionOf(m_picture.points[i])).length(); distance < least) {
            least = distance;
            nearest = i;
        }
    }
    return nearest;
}

bool ErrorPlot::event(QEvent* event)
{
    if (event->type() != QEvent::ToolTip)
        return QWidget::event(event);
    const auto* help = static_cast<QHelpEvent*>(event);
    const std::optional<std::size_t> point = pointAt(help->pos());
    QToolTip::showText(help->globalPos(), point ? plainToolTip(m_picture.toolTip(*point)) : QString(), this);
    return true;
}

void ErrorPlot::mousePressEvent(QMouseEvent* event)
{
    if (const auto point = pointAt(event->position()); point && event->button() == Qt::LeftButton)
        emit pointChosen(*point);
}

void ErrorPlot::paintEvent(QPaintEvent*)
{
    const Scene& scene = m_state.scene();
    QPainter painter(this);
    painter.fillRect(rect(), scene.theme.base());
    QRectF heading(scene.line() / 2.0, 0, width() - scene.line(), scene.line() * 1.6);
    painter.setFont(scene.font);
    painter.setPen(scene.theme.text());
    drawElided(painter, heading, m_picture.title);
    heading.setLeft(heading.left() + painter.fontMetrics().horizontalAdvance(m_picture.title) + scene.line() / 2.0);
    painter.setPen(scene.theme.muted());
    drawElided(painter, heading, m_picture.note);
    if (m_picture.points.empty())
        return paintEmptyReason(painter, scene, rect().adjusted(0, scene.line(), 0, 0), m_picture.emptyReason);
    paintAxes(painter);
    paintPoints(painter);
}

void ErrorPlot::paintAxes(QPainter& painter) const
{
    const Scene& scene = m_state.scene();
    const double line = scene.line();
    const QRectF plot = area();
    const auto level = [&](double y, const QString& label, double thickness) {
        painter.fillRect(QRectF(plot.left(), y - thickness / 2, plot.width(), thickness),
                         thickness > 1 ? scene.theme.band() : scene.theme.grid());
        drawElided(painter, QRectF(0, y - line / 2, plot.left() - line / 3, line), label, Qt::AlignRight);
    };
    level(bandY(ErrorKind::Agrees), "0", line - 2);
    if (m_hasNotFinite)
        level(bandY(ErrorKind::NotFinite), "NaN, ∞", line - 2);
    if (m_hasUnpaired)
        level(bandY(ErrorKind::Unpaired), "Unpaired", line - 2);
    const int decades = static_cast<int>(std::ceil(1.1 * line / std::max(yOf(0) - yOf(1), 0.01)));
    for (int exponent = m_high; m_high > m_low && exponent >= m_low; exponent -= decades)
        level(yOf(exponent), QString("1e%1").arg(exponent), 1);

    const TimeAxis axis{{{}, Nanoseconds{static_cast<std::int64_t>(m_picture.end) + 1}}, 0, plot.width()};
    for (const Nanoseconds tick : axis.ticks(axis.step(6 * line))) {
        const auto value = static_cast<double>(tick.count());
        const QString label = m_picture.xLabel(value);
        painter.fillRect(QRectF(xOf(value), plot.bottom(), 1, line / 4), scene.theme.muted());
        if (xOf(value) + painter.fontMetrics().horizontalAdvance(label) / 2.0 < width())
            drawElided(painter, QRectF(xOf(value) - 3 * line, plot.bottom() + line / 4, 6 * line, line), label,
                       Qt::AlignHCenter);
    }
    if (m_span && (m_span->first > 0 || m_span->second < m_picture.end)) {
        QColor shade = scene.theme.accent();
        shade.setAlpha(50);
        const double left = xOf(m_span->first);
        painter.fillRect(QRectF(left, plot.top(), std::max(xOf(m_span->second) - left, 2.0), plot.height()), shade);
    }
}

void ErrorPlot::paintPoints(QPainter& painter) const
{
    const Theme& theme = m_state.scene().theme;
    const double radius = m_state.scene().line() / 6.0;
    painter.setRenderHint(QPainter::Antialiasing);
    // The worst go on top. One point for each pixel keeps a long run quick to paint.
    for (const ErrorKind kind : {ErrorKind::Agrees, ErrorKind::Diverges, ErrorKind::NotFinite, ErrorKind::Unpaired}) {
        QSet<QPoint> taken;
        for (const ErrorPoint& point : m_picture.points) {
            if (point.kind != kind)
                continue;
            const QPointF centre = positionOf(point);
            if (taken.contains(centre.toPoint()))
                continue;
            taken.insert(centre.toPoint());
            const QColor color = theme.seriesColor(point.series);
            const QRectF box(centre - QPointF(radius, radius), QSizeF(2 * radius, 2 * radius));
            painter.setPen(QPen(color, kind == ErrorKind::NotFinite ? 1.6 : 1));
            painter.setBrush(kind == ErrorKind::Agrees ? QBrush() : QBrush(color));
            if (kind == ErrorKind::NotFinite) {
                painter.drawLine(box.topLeft(), box.bottomRight());
                painter.drawLine(box.bottomLeft(), box.topRight());
            } else if (kind == ErrorKind::Unpaired) {
                painter.drawRect(box);
            } else if (kind == ErrorKind::Agrees && point.error == 0) {
                // Small, lest a row of them look filled.
                painter.drawEllipse(centre, radius / 3, radius / 3);
            } else {
                painter.drawEllipse(box);
            }
        }
    }
    if (m_marked) {
        painter.setPen(QPen(theme.text(), 1.5));
        painter.setBrush(Qt::NoBrush);
        painter.drawEllipse(positionOf(m_picture.points[*m_marked]), 2.2 * radius, 2.2 * radius);
    }
}

} // namespace warpline
