#include "views/profiles/canvas_panel.h"

#include "views/core/text.h"

#include <QCoreApplication>
#include <QMouseEvent>
#include <QPainter>
#include <QScrollBar>
#include <QToolTip>

#include <algorithm>

namespace warpline {

QString shareText(double part, double whole)
{
    const double percent = whole > 0 ? 100 * part / whole : 0;
    return percent > 0 && percent < 0.05 ? "<0.1%" : QString::number(percent, 'f', 1) + "%";
}

CanvasPanel::CanvasPanel(ViewState& state, OptionSpec tabs)
    : QueryPanel(state)
    , m_tabs(std::move(tabs))
    , m_scrollBar(new QScrollBar(Qt::Vertical, this))
{
    setFocusPolicy(Qt::StrongFocus);
    m_scrollBar->setRange(0, 0);
    m_scrollBar->hide();
    connect(m_scrollBar, &QScrollBar::valueChanged, this, qOverload<>(&QWidget::update));
    connect(this, &Panel::optionsChanged, this, qOverload<>(&QWidget::update));
    connect(&state, &ViewState::selectionChanged, this, qOverload<>(&QWidget::update));
}

QRect CanvasPanel::canvas() const
{
    const int margin = scene().line() / 2;
    return rect().adjusted(margin, scene().line() * 7 / 4, m_scrollBar->isHidden() ? -margin : -m_scrollBar->width(),
                           -2);
}

QRect CanvasPanel::tabRect(std::size_t place) const
{
    const QFontMetrics metrics(scene().font);
    const int line = scene().line();
    int wanted = 0;
    int before = 0;
    int own = 0;
    for (std::size_t i = 0; i < m_tabs.choices.size(); ++i) {
        const int size = metrics.horizontalAdvance(m_tabs.choices[i].label) + line;
        wanted += size;
        before += i < place ? size : 0;
        own += i == place ? size : 0;
    }
    const int room = std::min(wanted, width() - line);
    return {line / 2 + before * room / wanted, line / 4, own * room / wanted, line * 4 / 3};
}

QSize CanvasPanel::sizeHint() const
{
    return {28 * scene().line(), 15 * scene().line()};
}

void CanvasPanel::setScrollRange(std::size_t rows, int visibleRows)
{
    const int page = std::max(visibleRows, 1);
    m_scrollBar->setRange(0, std::max(static_cast<int>(rows) - page, 0));
    m_scrollBar->setPageStep(page);
    m_scrollBar->setVisible(m_scrollBar->maximum() > 0);
    const int barWidth = m_scrollBar->sizeHint().width();
    m_scrollBar->setGeometry(width() - barWidth, canvas().top(), barWidth, canvas().height());
    update();
}

int CanvasPanel::firstRow() const
{
    return m_scrollBar->value();
}

void CanvasPanel::scrollTo(int row)
{
    m_scrollBar->setValue(std::clamp(firstRow(), row + 1 - m_scrollBar->pageStep(), row));
}

void CanvasPanel::goToCall(CallId id, bool zoom)
{
    state().select(id);
    if (zoom)
        state().zoomToSelection();
    else
        state().revealSelection();
}

bool CanvasPanel::event(QEvent* event)
{
    if (event->type() != QEvent::ToolTip)
        return QueryPanel::event(event);
    const auto* help = static_cast<QHelpEvent*>(event);
    const QStringList lines = canvas().contains(help->pos()) ? tipAt(help->pos()) : QStringList();
    QToolTip::showText(help->globalPos(), plainToolTip(lines), this, QRect(help->pos() - QPoint(2, 2), QSize(5, 5)));
    return true;
}

void CanvasPanel::paintEvent(QPaintEvent*)
{
    const Theme& theme = scene().theme;
    QPainter painter(this);
    painter.fillRect(rect(), theme.base());
    painter.setFont(scene().font);
    painter.save();
    painter.setRenderHint(QPainter::Antialiasing);
    painter.setPen(Qt::NoPen);
    painter.setBrush(theme.highlight());
    const std::size_t chosen = chosenPlace(m_tabs, options());
    painter.drawRoundedRect(tabRect(chosen), 4, 4);
    for (std::size_t i = 0; i < m_tabs.choices.size(); ++i) {
        painter.setPen(i == chosen ? theme.accent() : theme.muted());
        drawElided(painter, tabRect(i), m_tabs.choices[i].label, Qt::AlignHCenter);
    }
    painter.restore();
    painter.setClipRect(canvas().adjusted(-2, -2, 2, 2));
    paintCanvas(painter);
}

void CanvasPanel::resizeEvent(QResizeEvent*)
{
    fit();
}

void CanvasPanel::mousePressEvent(QMouseEvent* event)
{
    if (event->button() != Qt::LeftButton)
        return;
    for (std::size_t i = 0; i < m_tabs.choices.size(); ++i) {
        if (tabRect(i).contains(event->pos()))
            setOption(m_tabs.key, m_tabs.choices[i].value);
    }
    if (canvas().contains(event->pos()))
        press(event->pos(), event->type() == QEvent::MouseButtonDblClick);
}

void CanvasPanel::wheelEvent(QWheelEvent* event)
{
    // Through QObject, so that a turn which the bar ignores does not come back here.
    static_cast<QObject*>(m_scrollBar)->event(event);
}

} // namespace warpline
