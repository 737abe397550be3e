#include "views/time_charts/time_panel.h"

#include "views/core/legend.h"
#include "views/core/ruler.h"
#include "views/core/text.h"
#include "views/timeline/row_labels.h"

#include <QAction>
#include <QScrollBar>
#include <QToolButton>

#include <cmath>

namespace warpline {

TimePanel::TimePanel(ViewState& state, TimePictureMaker make)
    : QueryPanel(state)
    , m_make(make)
    , m_gutter(gutterWidth(state.scene()))
    , m_scrollBar(new QScrollBar(Qt::Vertical, this))
{
    setMouseTracking(true);
    setFocusPolicy(Qt::StrongFocus);
    m_scrollBar->setRange(0, 0);
    m_scrollBar->hide();
    connect(m_scrollBar, &QScrollBar::valueChanged, this, &TimePanel::invalidate);
    connect(&state, &ViewState::rangeChanged, this, [this] {
        if (m_pointer)
            trackPointer(m_pointer);
        update();
    });
    connect(&state, &ViewState::selectionChanged, this, [this] {
        m_drag.clearMeasurement();
        update();
    });
    connect(&state, &ViewState::sceneChanged, this, [this] {
        m_legendStale = true;
        invalidate();
    });
}

QRect TimePanel::plot() const
{
    const int top = rulerHeight(scene());
    const int plotWidth = std::max(width() - m_gutter - scene().line(), 1);
    return {m_gutter, top, plotWidth, std::max(height() - top - legendHeight(scene(), m_legend, plotWidth), 1)};
}

QSize TimePanel::sizeHint() const
{
    return {m_gutter + 40 * scene().line(), 11 * scene().line()};
}

QSize TimePanel::minimumSizeHint() const
{
    return {m_gutter + 12 * scene().line(), rulerHeight(scene()) + 3 * scene().line()};
}

QAction* TimePanel::addQueryAction(const QString& text, const std::function<void()>& run)
{
    return addAction(text, this, [this, run] { state().attempt(run); });
}

void TimePanel::setCornerButton(const QString& text, QAction* action)
{
    const int line = scene().line();
    if (!m_corner) {
        m_corner = new QToolButton(this);
        m_corner->setAutoRaise(true);
        connect(m_corner, &QToolButton::clicked, action, &QAction::trigger);
        m_corner->show();
    }
    m_corner->setText(withoutMnemonics(fontMetrics().elidedText(text, Qt::ElideRight, m_gutter - 2 * line)) + " ▾");
    m_corner->setToolTip(plainToolTip({action->text().remove('&')}));
    m_corner->setGeometry(2, 1, std::min(m_corner->sizeHint().width(), m_gutter - 4), line * 3 / 2);
}

void TimePanel::resizeEvent(QResizeEvent*)
{
    invalidate();
}

void TimePanel::refresh()
{
    if (std::exchange(m_legendStale, false))
        m_legend = legendGroups();
    m_requestedScale = devicePixelRatioF();
    const TimeView view{state().scope(), plot().size(), m_gutter, m_requestedScale, m_scrollBar->value()};
    startQuery(
        [make = m_make, jobScene = scene(), view, chosen = options()](const std::stop_token& stop) {
            TimePicturePointer made = make(jobScene, view, chosen, stop);
            throwIfStopped(stop);
            QImage image(view.size * view.scale, QImage::Format_RGB32);
            if (image.isNull())
                throw std::bad_alloc();
            image.setDevicePixelRatio(view.scale);
            image.fill(jobScene.theme.base());
            if (made->emptyReason.isEmpty()) {
                QPainter painter(&image);
                made->paintWithGrid(painter);
            }
            return std::pair(std::move(made), std::move(image));
        },
        [this](std::pair<TimePicturePointer, QImage> result) {
            present(std::move(result.first), std::move(result.second));
        });
}

void TimePanel::present(TimePicturePointer picture, QImage image)
{
    m_picture = std::move(picture);
    m_image = std::move(image);
    setNote(m_picture->note);
    const QRect area = plot();
    m_scrollBar->setGeometry(area.right() + 2, area.top(), scene().line() - 2, area.height());
    m_scrollBar->setPageStep(std::max(m_picture->rowsInSight, 1));
    m_scrollBar->setMaximum(std::max(m_picture->rows - m_picture->rowsInSight, 0));
    m_scrollBar->setVisible(m_scrollBar->maximum() > 0);
    if (std::exchange(m_revealing, false))
        scrollToSelectedRow();
    update();
}

void TimePanel::revealSelectedRow()
{
    m_revealing = isBusy() || !isVisible() || !m_picture;
    if (!m_revealing)
        scrollToSelectedRow();
}

void TimePanel::scrollToSelectedRow()
{
    const std::optional<Call>& call = state().selection().call;
    const std::optional<int> row = call ? m_picture->rowOf(*call) : std::nullopt;
    if (!row || (*row >= m_scrollBar->value() && *row < m_scrollBar->value() + m_picture->rowsInSight))
        return;
    // The picture may not have looked that deep.
    m_scrollBar->setMaximum(std::max(m_scrollBar->maximum(), *row + 1 - m_picture->rowsInSight));
    m_scrollBar->setValue(*row - m_picture->rowsInSight / 2);
}

void TimePanel::paintEvent(QPaintEvent*)
{
    // Nothing else tells a widget that it has moved to a screen of another scale.
    if (std::exchange(m_requestedScale, devicePixelRatioF()) != devicePixelRatioF())
        invalidate();
    QPainter painter(this);
    painter.fillRect(rect(), scene().theme.base());
    const QRect area = plot();
    paintRuler(painter, scene(), {state().range(), static_cast<double>(area.left()), axis().width}, 0);
    if (!m_picture)
        return;
    if (!m_picture->emptyReason.isEmpty()) {
        paintEmptyReason(painter, scene(), area, m_picture->emptyReason);
        return;
    }
    paintLegend(painter, scene(), m_legend, area.translated(0, area.height()));
    painter.translate(area.topLeft());
    if (m_pointer && m_pointer->x() >= 0 && m_pointer->x() <= area.width()) {
        const double length = scene().line() / 2.0;
        painter.fillRect(QRectF(std::floor(m_pointer->x()), -length, 1, length), scene().theme.accent());
    }
    painter.setClipRect(-m_gutter, 0, m_gutter + area.width(), area.height());
    paintImage(painter);
    painter.save();
    m_picture->paintLabels(painter);
    painter.restore();
    painter.setClipRect(QRect({}, area.size()));
    m_picture->paintSelection(painter, axis(), state().selection());
    if (const auto span = m_drag.span())
        paintSpan(painter, scene(), axis(), area.height(), *span);
}

void TimePanel::paintImage(QPainter& painter) const
{
    const TimeView& old = m_picture->view;
    const TimeAxis now = axis();
    if (old.scope.range == now.range && old.size.width() == plot().width()) {
        painter.drawImage(0, 0, m_image);
        return;
    }
    const TimeRange shared{std::max(old.scope.range.from, now.range.from), std::min(old.scope.range.to, now.range.to)};
    if (shared.from >= shared.to)
        return;
    const TimeAxis source{old.scope.range, 0, static_cast<double>(m_image.width())};
    painter.drawImage(QRectF(QPointF(now.x(shared.from), 0), QPointF(now.x(shared.to), old.size.height())), m_image,
                      QRectF(QPointF(source.x(shared.from), 0), QPointF(source.x(shared.to), m_image.height())));
}

} // namespace warpline
