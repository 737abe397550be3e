#include "tests/app/gui/window_driver.h"

#include <QFileDialog>
#include <QLabel>
#include <QLineEdit>
#include <QMenuBar>
#include <QSettings>
#include <QTest>

namespace warpline::test {

void forgetSettings()
{
    QSettings(QSettings::IniFormat, QSettings::UserScope, "warpline", "window").clear();
}

WindowDriver::WindowDriver(KeptViews kept)
{
    static const QByteArray dataFolder = qgetenv("XDG_DATA_HOME");
    static int fresh = 0;
    if (kept == KeptViews::Forget)
        qputenv("XDG_DATA_HOME", dataFolder + '/' + QByteArray::number(++fresh));
    window.resize(1280, 720);
    window.show();
    QVERIFY(QTest::qWaitForWindowActive(&window));
}

bool WindowDriver::open(const QString& path)
{
    window.open(path);
    return waitForTrace();
}

bool WindowDriver::waitForTrace()
{
    return QTest::qWaitFor([&] { return !window.isLoading(); }, 30'000) && window.workspace() && settle(timeline());
}

void WindowDriver::press(Qt::Key key, Qt::KeyboardModifiers modifiers)
{
    window.activateWindow();
    QVERIFY(QTest::qWaitForWindowActive(&window));
    QTest::keyClick(window.windowHandle(), key, modifiers);
}

void WindowDriver::click(LocationId location, Nanoseconds time)
{
    QVERIFY(settle(timeline()));
    QTest::mouseClick(window.windowHandle(), Qt::LeftButton, {},
                      timeline().mapTo(&window, pointAt(timeline(), location, time)));
}

bool WindowDriver::choose(const QStringList& path)
{
    QList<QAction*> actions = window.menuBar()->actions();
    for (const QString& text : path) {
        const auto found = std::find_if(actions.begin(), actions.end(), [&](const QAction* action) {
            return action->text().remove('&').startsWith(text);
        });
        if (found == actions.end() || !(*found)->isEnabled())
            return false;
        QMenu* menu = (*found)->menu();
        if (!menu) {
            (*found)->trigger();
            return true;
        }
        emit menu->aboutToShow();
        actions = menu->actions();
    }
    return false;
}

bool WindowDriver::answerFileDialog(const QString& path)
{
    for (QFileDialog* dialog : window.findChildren<QFileDialog*>()) {
        if (dialog->isVisible()) {
            auto* name = dialog->findChild<QLineEdit*>("fileNameEdit");
            name->setText(path);
            QTest::keyClick(name, Qt::Key_Return);
            return !dialog->isVisible();
        }
    }
    return false;
}

QString WindowDriver::error() const
{
    const auto* label = window.findChild<QLabel*>("error");
    return label->isVisible() ? label->text() : QString();
}

} // namespace warpline::test
