// Seeded random use of the window, for the sanitizers. WARPLINE_ACTIONS says how many actions, WARPLINE_SEED which.
#include "app/gui/launcher/launcher_dialog.h"
#include "tests/app/gui/window_driver.h"
#include "tests/support/suite.h"

#include <QApplication>
#include <QContextMenuEvent>
#include <QFileDialog>
#include <QLineEdit>
#include <QMenuBar>
#include <QTest>
#include <QWindow>

#include <random>

namespace warpline::test {

constexpr const char* randomlyUsedTrace = WARPLINE_BINARY_DIR "/share/warpline/example";

class RandomUser {
public:
    RandomUser(MainWindow& window, unsigned seed)
        : m_window(window)
        , m_random(seed)
    {
    }

    void act()
    {
        // These would write files and start programs.
        for (QWidget* top : QApplication::topLevelWidgets()) {
            if (top->isVisible() && (qobject_cast<QFileDialog*>(top) || qobject_cast<LauncherDialog*>(top)))
                top->close();
        }
        QWidget* front
            = QApplication::activePopupWidget() ? QApplication::activePopupWidget() : QApplication::activeModalWidget();
        if (front && below(qobject_cast<QMenu*>(front) ? 1 : 6) == 0)
            return leave(*front);
        if (!front && !m_window.workspace() && !m_window.isLoading())
            return m_window.open(randomlyUsedTrace);
        if (!front && below(5) == 0)
            return trigger(m_window.menuBar()->actions());
        QList<QWidget*> widgets = (front ? front : &m_window)->findChildren<QWidget*>();
        widgets.removeIf([](const QWidget* widget) {
            return !widget->isVisible() || !widget->isEnabled() || widget->size().isEmpty()
                || qobject_cast<const QMenuBar*>(widget);
        });
        QList<QWidget*> large = widgets;
        large.removeIf([](const QWidget* widget) { return widget->width() < 150 || widget->height() < 60; });
        if (!widgets.isEmpty())
            use(*anyOf(large.isEmpty() || below(3) == 0 ? widgets : large));
    }

private:
    int below(qsizetype limit) { return static_cast<int>(m_random() % limit); }

    template <class List>
    typename List::value_type anyOf(const List& list)
    {
        return list[below(std::ssize(list))];
    }

    void leave(QWidget& front)
    {
        const QList<QAction*> actions = qobject_cast<QMenu*>(&front) ? front.actions() : QList<QAction*>();
        front.close();
        trigger(actions);
    }

    void trigger(QList<QAction*> actions)
    {
        actions.removeIf([](const QAction* action) {
            return !action->isEnabled() || !action->isVisible() || action->isSeparator() || action->text() == "&Quit";
        });
        QAction* action = actions.isEmpty() ? nullptr : anyOf(actions);
        if (action && action->menu()) {
            emit action->menu()->aboutToShow();
            trigger(action->menu()->actions());
        } else if (action) {
            action->trigger();
        }
    }

    /// Through its window where Qt Test can, so that a widget which an event deletes gets no more.
    void use(QWidget& widget)
    {
        static constexpr std::array keys{
            Qt::Key_W,        Qt::Key_W,      Qt::Key_S,      Qt::Key_A,           Qt::Key_D,
            Qt::Key_F,        Qt::Key_G,      Qt::Key_M,      Qt::Key_Home,        Qt::Key_Comma,
            Qt::Key_Period,   Qt::Key_Up,     Qt::Key_Down,   Qt::Key_Left,        Qt::Key_Right,
            Qt::Key_PageDown, Qt::Key_Return, Qt::Key_Delete, Qt::Key_Backspace,   Qt::Key_Tab,
            Qt::Key_F3,       Qt::Key_F4,     Qt::Key_Escape, Qt::Key_BracketLeft, Qt::Key_BracketRight};
        static constexpr std::array texts{"",     "MPI",          "(",  "0-2", "1ms", "-5", "1e99s",
                                          "<b>é", "share(MPI)/0", ".*", "4KiB"};
        const auto anyPoint = [&] { return QPoint(below(widget.width()), below(widget.height())); };
        const QPoint point = anyPoint();
        const QPoint from = widget.mapTo(widget.window(), point);
        const QPoint to = widget.mapTo(widget.window(), anyPoint());
        const Qt::KeyboardModifiers held
            = anyOf(std::array{Qt::NoModifier, Qt::NoModifier, Qt::ShiftModifier, Qt::ControlModifier});
        const QPointer<QWindow> window = widget.window()->windowHandle();
        if (auto* edit = qobject_cast<QLineEdit*>(&widget); edit && !edit->isReadOnly()) {
            edit->selectAll();
            return edit->insert(anyOf(texts));
        }
        switch (below(9)) {
        case 0:
            return turnWheel(&widget, point, {0, 120 * (below(9) - 4)}, held);
        case 1:
            return void(toolTipAt(&widget, point));
        case 2:
            return QCoreApplication::postEvent(
                widget.childAt(point) ? widget.childAt(point) : &widget,
                new QContextMenuEvent(QContextMenuEvent::Mouse, point, widget.mapToGlobal(point)));
        case 3:
            return QTest::mouseDClick(window, Qt::LeftButton, {}, from);
        case 4:
        case 5:
            return QTest::mouseClick(window, Qt::LeftButton, {}, from);
        case 6: {
            const Qt::MouseButton button = below(4) == 0 ? Qt::MiddleButton : Qt::LeftButton;
            QTest::mousePress(window, button, held, from);
            if (window)
                QTest::mouseMove(window, to);
            return window ? QTest::mouseRelease(window, button, held, to) : void();
        }
        default:
            widget.window()->activateWindow();
            widget.setFocus();
            return QTest::keyClick(window, anyOf(keys));
        }
    }

    MainWindow& m_window;
    std::mt19937 m_random;
};

class WindowRandomTest : public QObject {
    Q_OBJECT

private slots:
    void theWindowOutlastsAnyUse()
    {
        forgetSettings();
        qputenv("WARPLINE_SSH", "false");
        WindowDriver driver;
        QVERIFY(driver.open(randomlyUsedTrace));
        RandomUser user(driver.window, qEnvironmentVariableIntValue("WARPLINE_SEED"));
        int left = std::max(qEnvironmentVariableIntValue("WARPLINE_ACTIONS"), 300);
        QEventLoop loop;
        // The next is queued first, since an action may enter an event loop of its own.
        std::function<void()> next = [&] {
            if (--left > 0) {
                QTimer::singleShot(3, &loop, next);
                return user.act();
            }
            for (QWidget* top : QApplication::topLevelWidgets()) {
                if (top != &driver.window)
                    top->hide();
            }
            loop.quit();
        };
        QTimer::singleShot(0, &loop, next);
        loop.exec();

        QVERIFY(driver.open(randomlyUsedTrace));
        QCOMPARE(driver.state().definitions().processes.size(), 4);
    }
};

WARPLINE_SUITE(window_random, WindowRandomTest)

} // namespace warpline::test

#include "window_random_test.moc"
