#include "tests/support/small_trace.h"
#include "tests/support/suite.h"
#include "tests/views/input.h"
#include "tests/views/sample_trace.h"
#include "views/charts/chart.h"
#include "views/export/picture.h"

#include <QApplication>
#include <QContextMenuEvent>
#include <QMenu>
#include <QTest>
#include <QToolButton>

#include <fmt/format.h>

namespace warpline::test {

class TimelineRowsTest : public QObject {
    Q_OBJECT

    void show(const Trace& trace, const ChartOptions& options = {})
    {
        m_panel.reset();
        m_state = std::make_unique<ViewState>(Scene(trace, {}, QFont()));
        m_panel.reset(qobject_cast<TimelinePanel*>(openChart(findChart("timeline"), *m_state, options)));
        m_panel->resize(1200, 400);
        m_panel->show();
        QVERIFY(settle(*m_panel));
    }

    void showRanks(std::uint32_t ranks, const ChartOptions& options = {})
    {
        show(SampleTrace({.ranks = ranks}).open(), options);
    }

    /// "Rank 0, Master thread | Rank 1", with the bar after the pinned rows.
    QString rowsText(std::size_t most = 20) const
    {
        const std::shared_ptr<const RowLayout> layout = m_panel->view().layout;
        QString text;
        for (std::size_t i = 0; i < std::min(most, layout->rows().size()); ++i) {
            const Row& row = layout->rows()[i];
            const QString label = row.label.isEmpty() ? row.note : row.label;
            text += (i == 0                          ? ""
                         : i == layout->pinnedRows() ? " | "
                                                     : ", ")
                + (label.endsWith("stream 7")     ? "GPU"
                       : label.endsWith("thread") ? "CPU"
                                                  : label);
        }
        return text;
    }

    QPoint nameAt(std::size_t place, double share = 0.5) const
    {
        const TimelineView view = m_panel->view();
        const Row& row = view.layout->rows().at(place);
        return {40, m_panel->plot().top() + qRound(view.top(row) + share * (view.bottom(row) - view.top(row)))};
    }

    QPoint at(LocationId location, Nanoseconds time) const { return pointAt(*m_panel, location, time); }
    void click(QPoint point) { QTest::mouseClick(m_panel.get(), Qt::LeftButton, {}, point); }
    QRgb colorAt(QPoint point) const { return m_panel->grab().toImage().pixel(point); }

    void chooseIn(QMenu* menu, const QStringList& path)
    {
        for (const QString& text : path) {
            QVERIFY(menu);
            const QList<QAction*> actions = menu->actions();
            const auto found
                = std::ranges::find_if(actions, [&](QAction* one) { return one->text().startsWith(text); });
            QVERIFY2(found != actions.end(), qPrintable(text));
            QMenu* next = (*found)->menu();
            menu->setActiveAction(*found);
            QTest::keyClick(menu, Qt::Key_Return);
            menu = next;
        }
        QVERIFY(settle(*m_panel));
    }

    void choose(QPoint point, const QStringList& path)
    {
        QContextMenuEvent event(QContextMenuEvent::Mouse, point, m_panel->mapToGlobal(point));
        QCoreApplication::sendEvent(m_panel.get(), &event);
        chooseIn(qobject_cast<QMenu*>(QApplication::activePopupWidget()), path);
    }

    std::unique_ptr<ViewState> m_state;
    std::unique_ptr<TimelinePanel> m_panel;

private slots:
    void pinnedRowsStayWhileTheRestScrollsOrIsFitted()
    {
        showRanks(60);
        choose(at(streamRow, 100us), {"Pin"});
        QCOMPARE(rowsText(4), "GPU | node0, Rank 0, Rank 1");
        const QPoint kernel = at(streamRow, 590us);
        const QRgb color = colorAt(kernel);
        turnWheel(m_panel.get(), m_panel->plot().center(), {0, -100});
        QVERIFY(settle(*m_panel) && m_panel->view().scroll > 0);
        QCOMPARE(at(streamRow, 590us), kernel);
        QCOMPARE(colorAt(kernel), color);
        choose(nameAt(0), {"Fit All Rows"});
        QVERIFY(m_panel->view().rowHeight < 5);
        click(kernel);
        QCOMPARE(selectedName(*m_state), "saxpy");
        choose(nameAt(0), {"Unpin"});
        QCOMPARE(m_panel->view().layout->pinnedRows(), 0U);
    }

    void draggingANameMovesTheRowAmongItsSiblings()
    {
        showRanks(4);
        drag(m_panel.get(), nameAt(3), nameAt(2, 0.1));
        QCOMPARE(rowsText(), "node0, Rank 0, GPU, CPU, Rank 1, node1, Rank 2, Rank 3");
        drag(m_panel.get(), nameAt(5), nameAt(0, 0.1));
        QCOMPARE(rowsText(), "node1, Rank 2, Rank 3, node0, Rank 0, GPU, CPU, Rank 1");
        drag(m_panel.get(), nameAt(1), nameAt(7, 0.9));
        QCOMPARE(rowsText(), "Rank 3, Rank 0, GPU, CPU, Rank 1, Rank 2");
        choose(nameAt(4), {"Move", "Up"});
        QCOMPARE(rowsText(), "Rank 3, Rank 1, Rank 0, GPU, CPU, Rank 2");
        QCOMPARE(m_state->range(), m_state->definitions().wholeRange());
        choose(nameAt(0), {"Reset Rows"});
        QVERIFY(m_panel->options().values.empty());
    }

    void aSortByTimeFollowsTheRangeButNotTheSelection()
    {
        showRanks(2);
        choose(nameAt(0), {"Sort Rows", "By Time in MPI"});
        QCOMPARE(rowsText(), "Rank 1, Rank 0, CPU, GPU");
        QCOMPARE(m_panel->view().layout->rows().front().note, "300 µs");
        m_state->zoomTo({0us, 300us});
        QVERIFY(settle(*m_panel));
        QCOMPARE(rowsText(1), "Rank 0");
        m_state->undo();
        QVERIFY(settle(*m_panel));
        click(at(hostRow, 200us));
        choose(nameAt(0), {"Sort Rows", "By Time in the Selected"});
        click(at(receiverRow, 420us));
        QVERIFY(settle(*m_panel));
        QCOMPARE(rowsText(1), "Rank 0");
        QVERIFY(m_panel->note().endsWith("by time in compute"));
        choose(at(receiverRow, 420us), {"Sort Ranks by Time"});
        QCOMPARE(rowsText(1), "Rank 1");
    }

    void hiddenRowsComeBackByButtonOrLink()
    {
        showRanks(2);
        click(at(streamRow, 450us));
        choose(nameAt(2), {"Hide"});
        choose(nameAt(1), {"Hide"});
        QCOMPARE(rowsText(), "Rank 0");
        auto* button = m_panel->findChild<QToolButton*>("hiddenRows");
        QVERIFY(button->isVisible() && button->text() == "2 rows hidden");
        m_state->revealSelection();
        QCOMPARE(rowsText(), "Rank 0, CPU, GPU");
        QTimer::singleShot(0, button, [&] { chooseIn(button->menu(), {"Show Rank 1"}); });
        QTest::mouseClick(button, Qt::LeftButton);
        QCOMPARE(rowsText(), "Rank 0, CPU, GPU, Rank 1");
        QVERIFY(!button->isVisible());
    }

    void optionsFitAnotherTraceAndAPicture()
    {
        const ChartOptions options{
            {{"pinned", "Rank 3;Rank 99;;%"}, {"hidden", "Node node0"}, {"sort", "group:None"}, {"counter", "none"}}};
        showRanks(6, options);
        QCOMPARE(rowsText(), "Rank 3 | node1, Rank 2, node2, Rank 4, Rank 5");
        const auto picture = [&](const ChartOptions& chosen) {
            return renderPicture(
                {m_state->trace(), m_state->scope(), "", findChart("timeline").figureWith(chosen), {}, 100, 100});
        };
        QVERIFY(picture(options) != picture({}));
        showRanks(2, options);
        QCOMPARE(m_panel->view().layout->emptyReason(), "All rows are hidden");
        m_panel->grab();
        picture(options);
        const RowOptions odd{.pinned = {"a;b", "100%3B"}};
        QVERIFY(readRowOptions(withRowOptions({}, odd)) == odd);
    }

    void theMenuNarrowsTheFilterAndKeepsTheRestOfIt()
    {
        showRanks(2);
        choose(at(hostRow, 200us), {"Hide This Function"});
        choose(nameAt(0), {"Show Only"});
        QVERIFY(m_state->filter() == (Filter{.ranks = {ProcessId{0}}, .hiddenFunctions = {"compute"}}));
    }

    void aFoldedRowStacksItsGroups()
    {
        showRanks(2, {{{"fold", "ranks"}, {"messages", "off"}}});
        const int x = at(hostRow, 530us).x();
        QCOMPARE(colorAt({x, nameAt(0, 0.3).y()}), m_state->scene().color(Group::Kernel).rgb());
        QCOMPARE(colorAt({x, nameAt(0, 0.7).y()}), m_state->scene().color(Group::Mpi).rgb());
        QVERIFY(toolTipAt(m_panel.get(), {x, nameAt(0, 0.3).y()}).contains("50% MPI"));
        click({x, nameAt(0, 0.3).y()});
        QCOMPARE(selectedName(*m_state), "saxpy");
        click({x, nameAt(0, 0.7).y()});
        QCOMPARE(selectedName(*m_state), "MPI_Send");
    }

    void fittedRowsLeaveNoLineOfPixelsEmpty()
    {
        showRanks(600, {{{"fit", "on"}, {"messages", "off"}}});
        const QImage image = m_panel->grab().toImage();
        const QRect plot = m_panel->plot();
        for (int y = plot.top() + 2; y < plot.bottom(); ++y)
            QCOMPARE(image.pixel(plot.left() + 30, y), image.pixel(plot.left() + 30, plot.top() + 2));
    }

    void aMarkerRunsThroughTheRows()
    {
        showRanks(2);
        const QPoint point = at(streamRow, 130us);
        m_state->setAnnotations({.markers = {{.range = {130us, 130us}, .own = true}}});
        QTRY_COMPARE(colorAt(point), m_state->scene().theme.accent().rgb());
    }

    void aCollectiveMarksItsMembers()
    {
        SmallTrace small(3);
        for (const OTF2_LocationRef rank : {0, 1, 2}) {
            small.calls(rank, fmt::format("0+main {}+MPI_Barrier", 100 + 200 * rank));
            OTF2_EvtWriter_MpiCollectiveBegin(small.events(rank), nullptr, 100 + 200 * rank);
            OTF2_EvtWriter_MpiCollectiveEnd(small.events(rank), nullptr, 800, OTF2_COLLECTIVE_OP_BARRIER, 0,
                                            OTF2_COLLECTIVE_ROOT_NONE, 0, 0);
            small.calls(rank, "800-MPI_Barrier 1000-main");
        }
        show(small.open());
        click(at(LocationId{0}, 700ns));
        QVERIFY(settle(*m_panel));
        QVERIFY2(m_panel->note().startsWith("barrier of 3 ranks on world, Rank 2 joins last, 400 ns after the first"),
                 qPrintable(m_panel->note()));
        QCOMPARE(colorAt(at(LocationId{2}, 800ns)), m_state->scene().theme.accent().rgb());
        std::uint64_t listed = 0;
        connect(m_state.get(), &ViewState::instancesRequested, m_panel.get(),
                [&](const QString&, const InstanceFinder& find) { listed = find(m_state->trace(), {}).total; });
        choose(at(LocationId{0}, 700ns), {"List the Collective"});
        QCOMPARE(listed, 3U);
        click(at(LocationId{0}, 900ns));
        QVERIFY(m_panel->collectives().empty());
    }

    void aProjectedRangeLeadsToTheHostAndACounterLiesOverItsRow()
    {
        SmallTrace small;
        Otf2Writer& writer = small.writer();
        const OTF2_LocationRef stream = writer.addStream(0, 0, "CUDA[0:7]");
        const auto region = [&](const char* name, const char* file) {
            return writer.region(name, OTF2_PARADIGM_CUDA, OTF2_REGION_ROLE_FUNCTION, file);
        };
        const auto sample = [&](OTF2_TimeStamp time, std::uint64_t amount) {
            const OTF2_Type type = OTF2_TYPE_UINT64;
            const OTF2_MetricValue value{.unsigned_int = amount};
            OTF2_EvtWriter_Metric(small.events(0), nullptr, time,
                                  writer.counter("heap", "B", OTF2_METRIC_ABSOLUTE_POINT), 1, &type, &value);
        };
        OTF2_AttributeList* attributes = OTF2_AttributeList_New();
        OTF2_AttributeList_AddLocationRef(attributes, writer.attribute("CUDA_STREAM_REF", OTF2_TYPE_LOCATION), stream);
        small.calls(0, "0+main");
        sample(0, 200);
        OTF2_EvtWriter_Enter(small.events(0), nullptr, 100, region("step", "NVTX"));
        OTF2_EvtWriter_Enter(small.events(0), attributes, 110, region("cudaLaunchKernel", "CUDART"));
        OTF2_EvtWriter_Leave(small.events(0), nullptr, 120, region("cudaLaunchKernel", "CUDART"));
        OTF2_EvtWriter_Leave(small.events(0), nullptr, 200, region("step", "NVTX"));
        OTF2_AttributeList_Delete(attributes);
        sample(500, 800);
        small.calls(0, "1000-main");
        OTF2_EvtWriter_Enter(small.events(stream), nullptr, 400, region("kernel", "CUDA_KERNEL"));
        OTF2_EvtWriter_Leave(small.events(stream), nullptr, 700, region("kernel", "CUDA_KERNEL"));
        show(small.open());

        choose(nameAt(0), {"Ranges on Streams"});
        QCOMPARE(rowsText(), "Rank 0, CPU, GPU, NVTX");
        const QPoint span(at(streamRow, 650ns).x(), nameAt(3).y());
        const QRgb color = colorAt(span);
        QVERIFY(toolTipAt(m_panel.get(), span).contains("300 ns on this stream"));
        click(span);
        QCOMPARE(m_state->selection().range(), (TimeRange{100ns, 200ns}));
        QCOMPARE(color, m_state->scene().color(m_state->selection().call->function));

        choose(nameAt(0), {"Counter Overlay", "heap"});
        QVERIFY2(m_panel->note().endsWith("heap from 0 to 800 B"), qPrintable(m_panel->note()));
        QVERIFY(toolTipAt(m_panel.get(), at(hostRow, 300ns)).startsWith("heap: 200 B"));
    }

    void furtherLanesSayWhatTheyHoldAndAnUnknownHostIsNotNamed()
    {
        const ScratchFolder folder;
        setContent(folder / "run.json", R"({"schemaVersion": 1, "distributedInfo": {"rank": 0}, "traceEvents": [
            {"ph": "X", "cat": "cpu_op", "name": "op", "pid": 50, "tid": 50, "ts": 0, "dur": 90},
            {"ph": "X", "cat": "kernel", "name": "a", "pid": 0, "tid": 7, "ts": 20, "dur": 10,
             "args": {"device": 0, "stream": 7}},
            {"ph": "X", "cat": "gpu_user_annotation", "name": "step", "pid": 0, "tid": 7, "ts": 10, "dur": 40},
            {"ph": "X", "cat": "kernel", "name": "b", "pid": 0, "tid": 8, "ts": 20, "dur": 10,
             "args": {"device": 0, "stream": 8}},
            {"ph": "X", "cat": "kernel", "name": "c", "pid": 0, "tid": 8, "ts": 25, "dur": 10,
             "args": {"device": 0, "stream": 8}}]})");
        show(Trace::open(folder / "run.json"));
        QTRY_VERIFY2(rowsText().endsWith("GPU, annotations, GPU 0 · stream 8, overlapping"), qPrintable(rowsText()));
        QCOMPARE(m_panel->view().layout->rows().front().note, "");
    }
};

WARPLINE_SUITE(timeline_rows, TimelineRowsTest)

} // namespace warpline::test

#include "timeline_rows_test.moc"
