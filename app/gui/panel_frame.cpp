#include "app/gui/panel_frame.h"

#include "app/gui/appearance.h"
#include "views/core/text.h"

#include <QBoxLayout>
#include <QEvent>
#include <QLabel>
#include <QMenu>
#include <QPainter>
#include <QScreen>
#include <QToolButton>

namespace warpline {

namespace {

/// Takes the room that is left, so that a long note never widens its panel.
class NoteLabel : public QLabel {
public:
    NoteLabel()
    {
        setTextFormat(Qt::PlainText);
        setProperty("role", "muted");
        setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
    }

protected:
    void paintEvent(QPaintEvent*) override
    {
        QPainter painter(this);
        drawElided(painter, rect(), text(), Qt::AlignRight);
    }
};

QWidget* createTitleBar(const QString& title, Panel* panel, QDockWidget* dock)
{
    auto* bar = new QFrame;
    bar->setProperty("role", "card");
    auto* note = new NoteLabel;
    note->setText(panel->note());
    QObject::connect(panel, &Panel::noteChanged, note, &QLabel::setText);
    const int line = bar->fontMetrics().height();
    auto* layout = new QHBoxLayout(bar);
    layout->setContentsMargins(line * 2 / 3, line / 5, line / 4, line / 5);
    layout->setSpacing(line / 4);
    layout->addWidget(plainLabel(title, "heading"));
    layout->addWidget(note, 1);
    const auto addButton = [layout](const QString& text, const QString& tip) {
        auto* button = new QToolButton;
        button->setText(text);
        button->setToolTip(tip);
        button->setAccessibleName(tip);
        button->setProperty("role", "flat");
        button->setFocusPolicy(Qt::NoFocus);
        layout->addWidget(button);
        return button;
    };
    if (!panel->actions().isEmpty()) {
        QToolButton* more = addButton("···", "Options and export");
        more->setMenu(new QMenu(more));
        more->menu()->addActions(panel->actions());
        more->setPopupMode(QToolButton::InstantPopup);
    }
    if (dock)
        QObject::connect(addButton("×", "Close"), &QToolButton::clicked, dock, &QWidget::close);
    return bar;
}

QWidget* framed(Panel* panel, const char* role)
{
    auto* frame = new QFrame;
    frame->setProperty("role", role);
    auto* layout = new QVBoxLayout(frame);
    layout->setContentsMargins({});
    layout->addWidget(panel);
    return frame;
}

} // namespace

PanelDock::PanelDock(const QString& title, Panel* panel, QWidget* parent)
    : QDockWidget(title, parent)
    , m_panel(panel)
{
    setTitleBarWidget(createTitleBar(title, panel, this));
    setWidget(framed(panel, "body"));
    // This overrides the panel's own minimum, so that no number of panels can push the window past the screen.
    const int line = fontMetrics().height();
    widget()->setMinimumSize(10 * line, 3 * line);
}

bool PanelDock::isInFront() const
{
    return !isHidden() && (isFloating() || geometry().right() >= 0);
}

void PanelDock::floatOrDock()
{
    const QRect room(parentWidget()->mapToGlobal(QPoint()), parentWidget()->size());
    setFloating(!isFloating());
    if (!isFloating())
        return;
    // Qt leaves it exactly where it was, so that it would pass for the panel that takes its place.
    const int line = fontMetrics().height();
    QRect place({}, QSize(44 * line, 22 * line).boundedTo(screen()->availableSize()));
    place.moveCenter(room.center());
    setGeometry(place);
}

bool PanelDock::event(QEvent* event)
{
    const bool handled = QDockWidget::event(event);
    // Qt moves a covered tab out of sight instead of hiding it, and its panel would go on with its queries.
    if (event->type() == QEvent::Move || event->type() == QEvent::Resize || event->type() == QEvent::Show)
        m_panel->setVisible(isFloating() || geometry().right() >= 0);
    if (event->type() == QEvent::Close && event->isAccepted())
        emit closed();
    return handled;
}

/// Qt leaves room for the frame of a floating dock, but paints none if the title bar is not its own.
void PanelDock::paintEvent(QPaintEvent*)
{
    if (isFloating())
        QPainter(this).fillRect(rect(), palette().placeholderText());
}

QWidget* createPanelCard(const QString& title, Panel* panel)
{
    if (title.isEmpty())
        return framed(panel, "card");
    auto* card = new QWidget;
    auto* layout = new QVBoxLayout(card);
    layout->setContentsMargins({});
    layout->setSpacing(0);
    layout->addWidget(createTitleBar(title, panel, nullptr));
    layout->addWidget(framed(panel, "body"), 1);
    return card;
}

} // namespace warpline
