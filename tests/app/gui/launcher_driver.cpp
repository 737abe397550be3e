#include "tests/app/gui/launcher_driver.h"

#include "app/gui/launcher/shell_words.h"

#include <QLabel>
#include <QLineEdit>
#include <QMessageBox>
#include <QPlainTextEdit>
#include <QPushButton>
#include <QTest>

namespace warpline::test {

LauncherDriver::LauncherDriver()
{
    press(Qt::Key_R, Qt::ControlModifier);
    QVERIFY(QTest::qWaitForWindowActive(&dialog()));
    type("folder", folder.path());
}

void LauncherDriver::type(const char* name, const QString& text)
{
    auto& edit = field<QWidget>(name);
    QTest::keyClick(&edit, Qt::Key_A, Qt::ControlModifier);
    QTest::keyClicks(&edit, text);
}

bool LauncherDriver::push(const QString& text)
{
    QCoreApplication::processEvents();
    const QWidget* top = QApplication::activeModalWidget() ? QApplication::activeModalWidget() : &dialog();
    for (QPushButton* button : top->findChildren<QPushButton*>()) {
        if (button->isVisible() && button->isEnabled() && button->text().remove('&') == text) {
            QTest::mouseClick(button, Qt::LeftButton);
            QCoreApplication::processEvents();
            return true;
        }
    }
    return false;
}

void LauncherDriver::recordScript(const QString& script)
{
    type("program", "sh");
    type("arguments", shellJoined({"-c", script}));
    QTest::keyClick(&field<QLineEdit>("arguments"), Qt::Key_Return);
}

bool LauncherDriver::waitForOutput(const QString& text) const
{
    return QTest::qWaitFor([&] { return output().contains(text); }, 60'000);
}

bool LauncherDriver::waitForEnd() const
{
    return QTest::qWaitFor([&] { return !dialog().isRunning(); }, 60'000);
}

QString LauncherDriver::output() const
{
    // Less the command that heads it.
    return field<QPlainTextEdit>("live-output").toPlainText().section("\n\n", 1);
}

QString LauncherDriver::headline() const
{
    return field<QLabel>("headline").text();
}

} // namespace warpline::test
