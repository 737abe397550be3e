#include "tests/views/input.h"

#include <QApplication>
#include <QLabel>
#include <QTableView>
#include <QTest>
#include <QTextDocumentFragment>
#include <QToolTip>

namespace warpline::test {

void drag(QWidget* widget, QPoint from, QPoint to, Qt::MouseButton button, Qt::KeyboardModifiers modifiers)
{
    QTest::mousePress(widget, button, modifiers, from);
    for (const QPoint at : {(from + to) / 2, to}) {
        QMouseEvent move(QEvent::MouseMove, at, widget->mapToGlobal(at), Qt::NoButton, button, modifiers);
        QApplication::sendEvent(widget, &move);
    }
    QTest::mouseRelease(widget, button, modifiers, to);
}

void turnWheel(QWidget* widget, QPoint at, QPoint angle, Qt::KeyboardModifiers modifiers)
{
    QWheelEvent event(at, widget->mapToGlobal(at), {}, angle, Qt::NoButton, modifiers, Qt::NoScrollPhase, false);
    QApplication::sendEvent(widget, &event);
}

QString toolTipAt(QWidget* widget, QPoint at)
{
    QHelpEvent event(QEvent::ToolTip, at, widget->mapToGlobal(at));
    QApplication::sendEvent(widget, &event);
    return QTextDocumentFragment::fromHtml(QToolTip::text()).toPlainText();
}

bool settle(const TimelinePanel& panel)
{
    return QTest::qWaitFor([&] { return !panel.isBusy() && panel.frame().view == panel.view(); }, 30'000);
}

QPoint pointAt(const TimelinePanel& panel, LocationId location, Nanoseconds time)
{
    const TimelineView view = panel.view();
    const Row& row = *view.layout->rowOf({location});
    const QPoint point(static_cast<int>(view.axis().x(time)), qRound((view.top(row) + view.bottom(row)) / 2));
    return panel.plot().topLeft() + point;
}

QString selectedName(const ViewState& state)
{
    const std::optional<Call>& call = state.selection().call;
    return call ? QString::fromStdString(state.definitions()[call->function].shortName) : QString();
}

QLabel* labelStarting(const QWidget& parent, const QString& text)
{
    for (QLabel* label : parent.findChildren<QLabel*>()) {
        // The selection panel offers line breaks with zero-width spaces.
        if (label->isVisible() && label->text().remove(QChar(0x200b)).startsWith(text))
            return label;
    }
    return nullptr;
}

QStringList columnTexts(const QTableView& view, int column)
{
    QStringList texts;
    for (int row = 0; row < view.model()->rowCount(); ++row)
        texts << view.model()->index(row, column).data().toString();
    return texts;
}

bool isNear(Nanoseconds time, Nanoseconds expected)
{
    return abs(time - expected) <= std::chrono::microseconds(5);
}

} // namespace warpline::test
