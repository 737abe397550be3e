#include "tests/app/gui/window_driver.h"
#include "tests/support/suite.h"
#include "tests/views/sample_trace.h"

#include <QApplication>
#include <QClipboard>
#include <QDialog>
#include <QLineEdit>
#include <QMenu>
#include <QTest>
#include <QToolButton>

namespace warpline::test {

class WindowInputTest : public QObject {
    Q_OBJECT

    TimeRange range() const { return m_driver->state().range(); }
    QString selected() const { return selectedName(m_driver->state()); }

    SampleTrace m_sample;
    std::unique_ptr<WindowDriver> m_driver;

private slots:
    void init()
    {
        m_driver = std::make_unique<WindowDriver>();
        QVERIFY(m_driver->open(m_sample.path()));
    }

    void cleanup() { m_driver.reset(); }

    void wasdZoomAtThePointerAndPan()
    {
        const QPoint pointer = pointAt(m_driver->timeline(), hostRow, 200us);
        QTest::mouseMove(m_driver->window.windowHandle(), m_driver->timeline().mapTo(&m_driver->window, pointer));
        m_driver->press(Qt::Key_W);
        QVERIFY(isNear(range().from, 60us) && isNear(range().to, 760us));
        m_driver->press(Qt::Key_D);
        QVERIFY(isNear(range().from, 165us));
        m_driver->press(Qt::Key_A);
        QVERIFY(isNear(range().from, 60us));
        m_driver->press(Qt::Key_S);
        QVERIFY(isNear(range().length(), 1000us));
    }

    void zoomsAreUndoneRedoneAndReset()
    {
        const TimeRange whole = range();
        m_driver->click(hostRow, 200us);
        m_driver->press(Qt::Key_F);
        QCOMPARE(range(), (TimeRange{80us, 320us}));
        m_driver->press(Qt::Key_Z, Qt::ControlModifier);
        QCOMPARE(range(), whole);
        m_driver->press(Qt::Key_Z, Qt::ControlModifier | Qt::ShiftModifier);
        QCOMPARE(range(), (TimeRange{80us, 320us}));
        m_driver->press(Qt::Key_Home);
        QCOMPARE(range(), whole);
    }

    void commaAndFullStopStepAlongTheRow()
    {
        m_driver->click(hostRow, 200us);
        m_driver->press(Qt::Key_F);
        m_driver->press(Qt::Key_Period);
        m_driver->press(Qt::Key_Period);
        QCOMPARE(selected(), "MPI_Send");
        QVERIFY(range().contains(500us));
        m_driver->press(Qt::Key_Comma);
        QCOMPARE(selected(), "cudaLaunchKernel");
        m_driver->press(Qt::Key_Escape);
        QCOMPARE(selected(), "");
    }

    void aKernelsFullNameIsCopiedAndItsLaunchIsOneKeyAway()
    {
        m_driver->click(streamRow, 450us);
        m_driver->press(Qt::Key_C, Qt::ControlModifier);
        QCOMPARE(QApplication::clipboard()->text(), saxpyName);
        QTRY_VERIFY(m_driver->state().selection().details);
        m_driver->press(Qt::Key_G);
        QCOMPARE(m_driver->state().selection().range(), (TimeRange{320us, 360us}));
    }

    void keysSwitchLinesAndFoldRanks()
    {
        for (const Qt::Key key : {Qt::Key_L, Qt::Key_K, Qt::Key_BracketLeft})
            m_driver->press(key);
        QVERIFY(settle(m_driver->timeline()));
        const TimelineFrame& frame = m_driver->timeline().frame();
        QVERIFY(frame.messages.lines.empty() && frame.launches.empty());
        QCOMPARE(frame.view.layout->rows().size(), 2U);
    }

    void aFilterIsCheckedShownAndRemovedWithOneClick()
    {
        m_driver->press(Qt::Key_L, Qt::ControlModifier);
        const QPointer<QDialog> dialog = m_driver->window.findChild<QDialog*>();
        auto* ranks = dialog->findChild<QLineEdit*>();
        QTest::keyClicks(ranks, "1x");
        QTest::keyClick(ranks, Qt::Key_Return);
        QVERIFY(dialog->isVisible());
        QTest::keyClick(ranks, Qt::Key_Backspace);
        QTest::keyClick(ranks, Qt::Key_Return);
        QCOMPARE(m_driver->timeline().view().layout->rows().size(), 1U);
        for (QToolButton* chip : m_driver->window.findChildren<QToolButton*>()) {
            if (chip->isVisible() && chip->text().startsWith("Rank 1 of 2"))
                QTest::mouseClick(chip, Qt::LeftButton);
        }
        QCOMPARE(m_driver->state().filter(), Filter{});
    }

    void rightClickOffersTheCallTheOptionsAndExport()
    {
        const QPoint point = pointAt(m_driver->timeline(), hostRow, 200us);
        QContextMenuEvent event(QContextMenuEvent::Mouse, point, m_driver->timeline().mapToGlobal(point));
        QCoreApplication::sendEvent(&m_driver->timeline(), &event);
        auto* menu = qobject_cast<QMenu*>(QApplication::activePopupWidget());
        QVERIFY(menu);
        QStringList texts;
        for (const QAction* action : menu->actions())
            texts << action->text();
        QVERIFY(texts.contains("Message Lines") && texts.contains("Export Picture…"));
        QTest::mouseClick(menu, Qt::LeftButton, {}, menu->actionGeometry(menu->actions().front()).center());
        QCOMPARE(range(), (TimeRange{80us, 320us}));
    }

    void theOverviewAndTheTimelineShareTheirEdges()
    {
        const Panel* overview = m_driver->panel("overview");
        QCOMPARE(overview->width(), m_driver->timeline().width());
        QCOMPARE(overview->mapToGlobal(QPoint()).x(), m_driver->timeline().mapToGlobal(QPoint()).x());
    }
};

WARPLINE_SUITE(window_input, WindowInputTest)

} // namespace warpline::test

#include "window_input_test.moc"
