#include "tests/support/suite.h"
#include "tests/views/input.h"
#include "tests/views/sample_trace.h"
#include "views/core/ruler.h"
#include "views/timeline/frame_painter.h"

#include <QTest>

namespace warpline::test {

class TimelinePanelTest : public QObject {
    Q_OBJECT

    void show(const SampleTrace& sample)
    {
        m_panel.reset();
        m_state = std::make_unique<ViewState>(Scene(sample.open(), {}, QFont()));
        m_panel = std::make_unique<TimelinePanel>(*m_state);
        m_panel->resize(1200, 400);
        m_panel->show();
        QVERIFY(settle(*m_panel));
    }

    QPoint at(LocationId location, Nanoseconds time) const { return pointAt(*m_panel, location, time); }
    void click(QPoint point) { QTest::mouseClick(m_panel.get(), Qt::LeftButton, {}, point); }
    QRgb colorAt(QPoint point) const { return m_panel->grab().toImage().pixel(point); }
    QPoint onMessage() const { return (at(hostRow, 510us) * 3 + at(receiverRow, 690us) * 7) / 10; }
    std::size_t rowCount() const { return m_panel->view().layout->rows().size(); }

    SampleTrace m_sample;
    std::unique_ptr<ViewState> m_state;
    std::unique_ptr<TimelinePanel> m_panel;

private slots:
    void init() { show(m_sample); }

    void paintsACallInItsFunctionsColour()
    {
        const QRgb shown = colorAt(at(hostRow, 290us));
        click(at(hostRow, 290us));
        QCOMPARE(selectedName(*m_state), "compute");
        QCOMPARE(shown, m_state->scene().color(m_state->selection().call->function));
    }

    void aKernelFarNarrowerThanAPixelIsSeenAndPicked()
    {
        QVERIFY(colorAt(at(streamRow, 950us) + QPoint(0, 3)) != m_state->scene().theme.base().rgb());
        click(at(streamRow, 950us));
        QCOMPARE(selectedName(*m_state), "tiny");
    }

    void clicksAndStepsPassOverWhatTheFilterHides()
    {
        m_state->setFilter({.match = "compute|MPI_Send|saxpy"});
        QVERIFY(settle(*m_panel));
        click(at(streamRow, 950us));
        QCOMPARE(selectedName(*m_state), "");
        click(at(hostRow, 200us));
        m_state->selectNeighbour(true);
        QTRY_COMPARE(selectedName(*m_state), "MPI_Send");
        m_state->selectNeighbour(true);
        QTRY_COMPARE(selectedName(*m_state), "MPI_Send");
        m_state->selectNeighbour(false);
        QTRY_COMPARE(selectedName(*m_state), "compute");
    }

    void waitingIsHatchedUntilTheSenderComes()
    {
        m_panel->setOption("waits", "on");
        QTRY_COMPARE(m_panel->frame().marks.waiting.size(), 1);
        const QRectF box = m_panel->frame().marks.waiting.front().translated(m_panel->plot().topLeft());
        QVERIFY(box.contains(at(receiverRow, 410us)) && box.contains(at(receiverRow, 490us)));
        QVERIFY(!box.contains(at(receiverRow, 510us)));
        m_panel->setOption("waits", "off");
        QTRY_VERIFY(m_panel->frame().marks.waiting.empty());
    }

    void theCriticalPathIsDrawnAtAnyZoom()
    {
        m_panel->setOption("critical-path", "on");
        QTRY_VERIFY(!m_panel->frame().marks.path.empty());
        m_state->zoomTo({200us, 210us});
        QVERIFY(settle(*m_panel));
        QCOMPARE(m_panel->frame().marks.path.size(), 1);
        QCOMPARE(m_panel->frame().marks.path.front().dx(), m_panel->plot().width());
    }

    void aSelectedWaitLeadsToItsCause()
    {
        click(at(receiverRow, 450us));
        QTRY_VERIFY(m_panel->awaited());
        QCOMPARE(m_panel->awaited()->cause.start, 500us);
        m_state->clearSelection();
        QVERIFY(!m_panel->awaited());
    }

    void aLongCallStaysAtTheDeepestZoom()
    {
        m_state->zoomTo({200us, 200us + 1ns});
        QVERIFY(settle(*m_panel));
        QVERIFY(colorAt(at(hostRow, 200us + 3ns)) != m_state->scene().theme.base().rgb());
    }

    void dragZoomsInEitherDirection()
    {
        drag(m_panel.get(), at(hostRow, 600us), at(hostRow, 200us));
        QVERIFY(isNear(m_state->range().from, 200us) && isNear(m_state->range().to, 600us));
        QVERIFY(!m_state->selection().call);
    }

    void shiftDragMeasuresFromEdgeToEdge()
    {
        drag(m_panel.get(), at(hostRow, 102us), at(hostRow, 298us), Qt::LeftButton, Qt::ShiftModifier);
        QCOMPARE(m_panel->measurement(), (TimeRange{100us, 300us}));
        QCOMPARE(m_state->range(), m_state->definitions().wholeRange());
    }

    void ctrlWheelZoomsAtThePointer()
    {
        const QPoint pointer = at(hostRow, 200us);
        turnWheel(m_panel.get(), pointer, {0, 360}, Qt::ControlModifier);
        QVERIFY(m_state->range().length() < 500us);
        QVERIFY(std::abs(at(hostRow, 200us).x() - pointer.x()) <= 3);
    }

    void pinchZooms()
    {
        const QPointF point = at(hostRow, 200us);
        QNativeGestureEvent pinch(Qt::ZoomNativeGesture, QPointingDevice::primaryPointingDevice(), 2, point, point,
                                  point, 1.0, {});
        QCoreApplication::sendEvent(m_panel.get(), &pinch);
        QVERIFY(m_state->range().length() < 500us && m_state->range().contains(200us));
    }

    void middleDragAndSidewaysWheelPan()
    {
        m_state->zoomTo({200us, 600us});
        drag(m_panel.get(), at(hostRow, 500us), at(hostRow, 400us), Qt::MiddleButton);
        QVERIFY(isNear(m_state->range().from, 300us));
        turnWheel(m_panel.get(), at(hostRow, 500us), {-120, 0});
        QVERIFY(isNear(m_state->range().from, 340us));
        QCOMPARE(m_state->range().length(), 400us);
    }

    void doubleClickZoomsToTheCall()
    {
        QTest::mouseDClick(m_panel.get(), Qt::LeftButton, {}, at(hostRow, 200us));
        QCOMPARE(m_state->range(), (TimeRange{80us, 320us}));
    }

    void clickPicksAMessageLineAndNothingClears()
    {
        QVERIFY(m_panel->note().endsWith("1 message"));
        click(onMessage());
        QVERIFY(m_state->selection().message);
        QCOMPARE(m_state->selection().message->tag, 7U);
        click(at(streamRow, 100us));
        QVERIFY(!m_state->selection().range());
    }

    void aBurstOfMessagesIsThinnedAndCounted()
    {
        show(SampleTrace({.messages = 4000}));
        QVERIFY(m_panel->note().endsWith(" of 4,000 messages"));
        // So many lines are written into the image without QPainter.
        TimelineFrame frame = m_panel->frame();
        const std::vector<MessageLine> sample = frame.messages.lines;
        while (frame.messages.lines.size() < 200)
            frame.messages.lines.insert(frame.messages.lines.end(), sample.begin(), sample.end());
        const QPointF middle = frame.view.line({hostRow}, 510us, {receiverRow}, 690us)->center();
        const QPoint point(static_cast<int>(middle.x()), static_cast<int>(middle.y()));
        const QRgb crossed = renderFrame(m_state->scene(), frame).pixel(point);
        frame.messages = {};
        QVERIFY(crossed != renderFrame(m_state->scene(), frame).pixel(point));
    }

    void linksEachKernelToItsLaunch() { QCOMPARE(m_panel->frame().launches.size(), 3U); }

    void aRankFoldsIntoOneRowAndOpensForItsSelection()
    {
        click(at(streamRow, 450us));
        QCOMPARE(rowCount(), 4U);
        click({20, m_panel->plot().top() + 5});
        QCOMPARE(rowCount(), 2U);
        m_state->revealSelection();
        QCOMPARE(rowCount(), 4U);
    }

    void aNodeFoldsAndTheWheelScrollsRows()
    {
        show(SampleTrace({.ranks = 60}));
        const std::size_t before = rowCount();
        click({20, m_panel->plot().top() + 5});
        QCOMPARE(rowCount(), before - 4);
        turnWheel(m_panel.get(), m_panel->plot().center(), {0, -120});
        QVERIFY(m_panel->view().scroll > 0);
        QCOMPARE(m_state->range(), m_state->definitions().wholeRange());
    }

    void toolTipsShowMarkupAsText()
    {
        const QString text = toolTipAt(m_panel.get(), at(hostRow, 800us));
        QVERIFY2(text.startsWith(markupName) && text.contains("200 µs"), qPrintable(text));
    }

    void aMarkerOfTheTraceIsOnTheRuler()
    {
        QVERIFY(toolTipAt(m_panel.get(), {at(hostRow, 250us).x(), m_panel->plot().top() - 5}).startsWith("warmed up"));
    }

    void theRulerShowsOneOriginAndOffsets()
    {
        const QStringList labels = rulerLabels(m_state->scene(), {{500us, 530us}, 0, 30.0 * m_state->scene().line()});
        QCOMPARE(labels, (QStringList{"500 µs", "+10 µs", "+20 µs"}));
    }
};

WARPLINE_SUITE(timeline_panel, TimelinePanelTest)

} // namespace warpline::test

#include "timeline_panel_test.moc"
