#include "views/core/panel.h"

#include <QClipboard>
#include <QContextMenuEvent>
#include <QGuiApplication>
#include <QMenu>
#include <QPainter>
#include <QToolTip>

namespace warpline {

Panel::Panel(ViewState& state)
    : m_state(state)
{
    connect(&state, &ViewState::sceneChanged, this, qOverload<>(&QWidget::update));
}

void Panel::setNote(const QString& note)
{
    m_note = note;
    emit noteChanged(note);
}

void Panel::showToolTipAt(QPoint position, const QString& text)
{
    QToolTip::showText(mapToGlobal(position), text, this, QRect(position - QPoint(3, 3), QSize(7, 7)));
}

void Panel::setOptions(const ChartOptions& options)
{
    if (options == m_options)
        return;
    m_options = options;
    emit optionsChanged();
}

void Panel::setOption(const std::string& key, const std::string& value)
{
    ChartOptions next = m_options;
    next.set(key, value);
    setOptions(next);
}

void Panel::addActionsAt(QMenu&, QPoint) { }

void Panel::addActionsOnTop(QMenu* menu, const std::function<void()>& add)
{
    if (!menu)
        return;
    const QList<QAction*> earlier = menu->actions();
    add();
    menu->addSeparator();
    menu->addActions(earlier); // Adding an action again moves it to the end.
}

void Panel::addCopyNameAction(QMenu& menu, FunctionId function)
{
    menu.addAction("Copy Full Name", this, [this, function] { copyFullName(function); });
}

void Panel::copyFullName(FunctionId function) const
{
    QGuiApplication::clipboard()->setText(QString::fromStdString(m_state.definitions()[function].name));
}

void Panel::contextMenuEvent(QContextMenuEvent* event)
{
    auto* menu = new QMenu(this);
    menu->setAttribute(Qt::WA_DeleteOnClose);
    addActionsAt(*menu, event->pos());
    menu->addSeparator();
    menu->addActions(actions());
    if (menu->isEmpty())
        delete menu;
    else
        menu->popup(event->globalPos());
}

void paintEmptyReason(QPainter& painter, const Scene& scene, const QRect& area, const QString& reason)
{
    painter.setFont(scene.font);
    painter.setPen(scene.theme.muted());
    painter.drawText(area.adjusted(scene.line(), 0, -scene.line(), 0), Qt::AlignCenter | Qt::TextWordWrap, reason);
}

} // namespace warpline
