#include "views/matrix/matrix_panel.h"

#include "views/core/text.h"

#include <QApplication>
#include <QMenu>
#include <QMouseEvent>
#include <QPainter>
#include <QToolButton>

#include <algorithm>
#include <cmath>

namespace warpline {

MatrixPanel::MatrixPanel(ViewState& state)
    : CanvasPanel(state, matrixValueOption())
    , m_showAll(new QToolButton(this))
{
    QAction* showAll = addAction("Whole Matrix", this, [this] { showBlock({}, {}); });
    showAll->setIconText("‹ All");
    m_showAll->setDefaultAction(showAll);
    m_showAll->setAutoRaise(true);
    m_showAll->hide();
}

void MatrixPanel::refresh()
{
    m_mostBins = matrixBinsFor(scene(), canvas());
    startQuery([jobScene = scene(), scope = state().scope(), chosen = options(), bins = m_mostBins](
                   const std::stop_token& stop) { return makeMatrixData(jobScene, scope, chosen, bins, stop); },
               [this](MatrixData result) {
                   m_data = std::move(result);
                   setNote(m_data.note);
                   m_showAll->setVisible(m_data.senders.isZoomed() || m_data.receivers.isZoomed());
                   fit();
                   update();
               });
}

void MatrixPanel::fit()
{
    m_showAll->resize(m_showAll->sizeHint().width(), scene().line() * 4 / 3);
    m_showAll->move(canvas().right() - m_showAll->width(), canvas().top() - 1);
    const std::size_t bins = matrixBinsFor(scene(), canvas());
    const std::size_t before = std::exchange(m_mostBins, bins);
    if (before != 0 && before != bins && std::min(before, bins) < state().definitions().processes.size())
        invalidate();
}

std::optional<QPoint> MatrixPanel::selectedCell() const
{
    const Selection& selection = state().selection();
    std::optional<Message> message = selection.message;
    if (selection.details && selection.details->messages.size() == 1)
        message = selection.details->messages.front();
    if (!message || !m_data.emptyReason.isEmpty())
        return std::nullopt;
    const std::uint32_t x = m_data.receivers.bins().binOf(message->receiver);
    const std::uint32_t y = m_data.senders.bins().binOf(message->sender);
    return x == RankBins::outside || y == RankBins::outside ? std::nullopt : std::optional(QPoint(x, y));
}

void MatrixPanel::paintCanvas(QPainter& painter)
{
    const MatrixLayout layout = matrixLayout();
    layout.paint(painter);
    const Theme& theme = scene().theme;
    painter.setBrush(Qt::NoBrush);
    if (const std::optional<QPoint> cell = selectedCell()) {
        const QRect rect = layout.cellRect(*cell);
        const int grown = rect.width() < scene().line() / 2 ? 3 : 0;
        for (const auto& [color, width] : {std::pair(theme.base(), 4), std::pair(theme.text(), 2)}) {
            painter.setPen(QPen(color, width, Qt::SolidLine, Qt::SquareCap, Qt::MiterJoin));
            painter.drawRect(rect.adjusted(-grown, -grown, grown - 1, grown - 1));
        }
    }
    if (m_dragged) {
        QColor veil = theme.accent();
        veil.setAlpha(60);
        painter.setBrush(veil);
        painter.setPen(theme.accent());
        painter.drawRect(layout.cellRect(draggedCells().topLeft()) | layout.cellRect(draggedCells().bottomRight()));
    }
}

QString MatrixPanel::cellTitle(QPoint cell) const
{
    return m_data.senders.title(state().definitions(), cell.y()) + " → "
        + m_data.receivers.title(state().definitions(), cell.x());
}

QStringList MatrixPanel::tipAt(QPoint position) const
{
    const std::optional<QPoint> cell = matrixLayout().cellAt(position);
    if (!cell)
        return {};
    const Traffic& traffic = m_data.at(*cell);
    QStringList lines{cellTitle(*cell), countText(traffic.count, "message") + ", " + countText(traffic.bytes, "byte")};
    const OptionSpec values = matrixValueOption();
    for (std::size_t i = indexOf(MatrixValue::MeanSize); i < values.choices.size(); ++i) {
        const auto value = static_cast<MatrixValue>(i);
        if (const std::optional<double> amount = trafficValue(traffic, value))
            lines << values.choices[i].label + ": " + trafficValueText(*amount, value);
    }
    if (traffic.timed < traffic.count)
        lines << countText(traffic.count - traffic.timed, "message") + " without a time: unmatched or backward";
    return lines;
}

InstanceFinder MatrixPanel::finderOf(QPoint cell) const
{
    return [scope = m_data.scope, senders = m_data.senders.bins(), receivers = m_data.receivers.bins(),
            cell](const Trace& trace, const std::stop_token& stop) {
        return queryTrafficInstances(trace, scope, senders, receivers, cell.y() * receivers.count + cell.x(), stop);
    };
}

void MatrixPanel::addActionsAt(QMenu& menu, QPoint position)
{
    const std::optional<QPoint> cell = matrixLayout().cellAt(position);
    if (cell && m_data.at(*cell).count > 0) {
        menu.addAction("List Messages", this, [this, title = cellTitle(*cell), find = finderOf(*cell)] {
            state().showInstances(title, find);
        });
    }
}

void MatrixPanel::press(QPoint position, bool again)
{
    if (!again && matrixLayout().cellAt(position))
        m_pressed = position;
}

QRect MatrixPanel::draggedCells() const
{
    const MatrixLayout layout = matrixLayout();
    return QRect::span(layout.nearestCell(m_pressed.value_or(QPoint())),
                       layout.nearestCell(m_dragged.value_or(QPoint())));
}

void MatrixPanel::mouseMoveEvent(QMouseEvent* event)
{
    if (m_pressed
        && (m_dragged || (event->pos() - *m_pressed).manhattanLength() >= QApplication::startDragDistance())) {
        m_dragged = event->pos();
        update();
    }
}

void MatrixPanel::mouseReleaseEvent(QMouseEvent* event)
{
    if (event->button() != Qt::LeftButton || !m_pressed)
        return;
    const QRect block = m_dragged ? draggedCells() : QRect();
    const std::optional<QPoint> cell = matrixLayout().cellAt(*m_pressed);
    m_pressed = m_dragged = std::nullopt;
    update();
    if (!block.isEmpty())
        showBlock(m_data.senders.stretchOf(block.top(), block.bottom()),
                  m_data.receivers.stretchOf(block.left(), block.right()));
    else if (cell && m_data.at(*cell).count > 0)
        state().showInstances(cellTitle(*cell), finderOf(*cell));
}

void MatrixPanel::wheelEvent(QWheelEvent* event)
{
    if (!event->modifiers().testFlag(Qt::ControlModifier))
        return event->ignore();
    // A touchpad sends a notch in many small steps.
    m_wheelAngle += event->angleDelta().y();
    const int notches = m_wheelAngle / QWheelEvent::DefaultDeltasPerStep;
    m_wheelAngle %= QWheelEvent::DefaultDeltasPerStep;
    const QRectF plot = matrixLayout().plot();
    const QPointF offset = event->position() - plot.topLeft();
    if (notches != 0 && !plot.isEmpty())
        zoomAround(std::pow(0.7, notches), {offset.x() / plot.width(), offset.y() / plot.height()});
}

void MatrixPanel::keyPressEvent(QKeyEvent* event)
{
    if (event->key() == Qt::Key_Backspace)
        zoomAround(4, {0.5, 0.5});
    else
        CanvasPanel::keyPressEvent(event);
}

void MatrixPanel::zoomAround(double factor, QPointF share)
{
    // From the options, since the cells on show may be some turns of the wheel behind.
    const auto zoomed = [&](const char* key, double at) {
        return MatrixAxis(state().definitions(), state().filter(), options(), key, 1)
            .zoomed(factor, std::clamp(at, 0.0, 1.0));
    };
    showBlock(zoomed("senders", share.y()), zoomed("receivers", share.x()));
}

void MatrixPanel::showBlock(const std::string& senders, const std::string& receivers)
{
    ChartOptions next = options();
    next.set("senders", senders);
    next.set("receivers", receivers);
    setOptions(next);
}

} // namespace warpline
