#include "app/gui/compare/run_strip.h"

#include "views/charts/chart.h"
#include "views/core/legend.h"
#include "views/core/text.h"
#include "views/timeline/timeline_panel.h"

#include <QAction>
#include <QPainter>
#include <QScrollBar>
#include <QWheelEvent>

#include <cmath>

namespace warpline {

RunStrip::RunStrip(ViewState& state, CoupledZoom& zoom, std::size_t side, int gutter)
    : m_state(state)
    , m_zoom(zoom)
    , m_side(side)
    , m_gutter(gutter)
    , m_legend(groupsInUse(state.definitions()))
    , m_timeline(static_cast<TimelinePanel*>(openChart(findChart("timeline"), state)))
    , m_anchorLine(new QFrame(this))
{
    setMinimumSize(gutter + 12 * state.scene().line(), 7 * state.scene().line());
    m_timeline->setParent(this);
    // The rest of its menu leads to panels and filters that this window does not have.
    m_timeline->setContextMenuPolicy(Qt::ActionsContextMenu);
    for (QAction* action : m_timeline->actions())
        action->setShortcutContext(Qt::WidgetShortcut);
    m_anchorLine->setAttribute(Qt::WA_TransparentForMouseEvents);
    m_anchorLine->raise();
    m_timeline->installEventFilter(this);
    installEventFilter(this);
    connect(&zoom, &CoupledZoom::changed, this, &RunStrip::placeTimeline);
    const auto restyle = [this] {
        m_anchorLine->setStyleSheet("background: " + m_state.scene().theme.text().name());
        update();
    };
    connect(&state, &ViewState::sceneChanged, this, restyle);
    restyle();
}

TimeAxis RunStrip::axis() const
{
    return {m_zoom.range(), static_cast<double>(m_gutter),
            std::max(width() - m_gutter - m_state.scene().line(), 1) + 0.0};
}

void RunStrip::placeTimeline()
{
    const TimeRange visible = shiftRange(m_zoom.visibleRange(m_side), -m_zoom.anchor(m_side));
    const int left = qRound(axis().x(visible.from));
    const int plotWidth = std::max(qRound(axis().x(visible.to)) - left, 1);
    const int ownGutter = m_timeline->plot().left();
    // A narrow timeline wraps its legend. The added lines go out of sight, so that the rows keep their height.
    const Scene& scene = m_state.scene();
    const int wrapped = legendHeight(scene, m_legend, plotWidth) - legendHeight(scene, m_legend, qRound(axis().width));
    m_timeline->setGeometry(left - ownGutter, 0, ownGutter + plotWidth + scene.line(), height() + wrapped);
    m_timeline->setVisible(visible.length() > Nanoseconds{0});

    const bool isAligned = m_zoom.anchor(0) + m_zoom.anchor(1) > Nanoseconds{0};
    m_anchorLine->setGeometry(qRound(axis().x({})) - 1, m_timeline->plot().top(), 2, m_timeline->plot().height());
    m_anchorLine->setVisible(isAligned && m_zoom.range().contains({}));
    update();
}

void RunStrip::resizeEvent(QResizeEvent*)
{
    placeTimeline();
}

void RunStrip::paintEvent(QPaintEvent*)
{
    const Scene& scene = m_state.scene();
    QPainter painter(this);
    painter.fillRect(rect(), scene.theme.base());
    painter.setFont(scene.font);
    painter.setPen(scene.theme.muted());
    const auto explain = [&](int left, int right, const QString& text) {
        const QRect area(left, 0, right - left, height());
        if (area.width() <= 0)
            return;
        painter.fillRect(area, scene.theme.band());
        if (area.width() > 6 * scene.line())
            painter.drawText(area.adjusted(4, 0, -4, 0), Qt::AlignCenter | Qt::TextWordWrap, text);
    };
    const QString before = "Not yet started";
    const QString after = "Ended after " + durationText(m_state.definitions().duration);
    if (m_timeline->isHidden())
        return explain(0, width(), m_zoom.visibleRange(m_side).to > Nanoseconds{0} ? after : before);
    if (m_zoom.range().from + m_zoom.anchor(m_side) < Nanoseconds{0})
        explain(0, m_timeline->x(), before);
    explain(m_timeline->geometry().right() + 1, width(), after);
}

/// The timeline would stop these gestures at the ends of its own run.
bool RunStrip::eventFilter(QObject*, QEvent* event)
{
    switch (event->type()) {
    case QEvent::Wheel:
        return takeWheel(*static_cast<QWheelEvent*>(event));
    case QEvent::MouseButtonPress:
    case QEvent::MouseButtonDblClick:
    case QEvent::MouseMove:
        return takeMiddleDrag(*static_cast<QMouseEvent*>(event));
    default:
        return false;
    }
}

bool RunStrip::takeWheel(const QWheelEvent& event)
{
    const QPointF notches = QPointF(event.angleDelta()) / 120;
    if (event.modifiers().testFlag(Qt::ControlModifier))
        m_zoom.zoomBy(std::pow(0.75, notches.y()), axis().timeAt(mapFromGlobal(event.globalPosition()).x()));
    else if (std::abs(notches.x()) > std::abs(notches.y()))
        m_zoom.panBy(-0.1 * notches.x());
    else if (event.modifiers().testFlag(Qt::ShiftModifier))
        m_zoom.panBy(-0.1 * notches.y());
    else
        return false;
    return true;
}

bool RunStrip::takeMiddleDrag(const QMouseEvent& event)
{
    if (!event.buttons().testFlag(Qt::MiddleButton))
        return false;
    auto* scrollBar = m_timeline->findChild<QScrollBar*>(QString(), Qt::FindDirectChildrenOnly);
    if (event.button() == Qt::MiddleButton) {
        m_pressPoint = event.globalPosition();
        m_pressRange = m_zoom.range();
        m_pressScroll = scrollBar->value();
    }
    const QPointF moved = event.globalPosition() - m_pressPoint;
    m_zoom.glideTo(shiftRange(m_pressRange, -axis().span(moved.x())));
    scrollBar->setValue(m_pressScroll - qRound(moved.y()));
    return true;
}

} // namespace warpline
