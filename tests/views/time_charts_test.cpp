#include "tests/model/counter_trace.h"
#include "tests/support/suite.h"
#include "tests/views/input.h"
#include "tests/views/sample_trace.h"
#include "views/charts/chart.h"
#include "views/time_charts/time_panel.h"

#include <QAction>
#include <QDialog>
#include <QLabel>
#include <QLineEdit>
#include <QListView>
#include <QScrollBar>
#include <QTest>
#include <QToolButton>

#include <sstream>

namespace warpline::test {

class TimeChartsTest : public QObject {
    Q_OBJECT

    void openTrace(const Trace& trace) { m_state = std::make_unique<ViewState>(Scene(trace, {}, QFont())); }
    bool settled() const
    {
        return QTest::qWaitFor([&] { return m_panel->picture() && !m_panel->isBusy(); }, 30'000);
    }

    bool showChart(std::string_view name, const ChartOptions& options = {})
    {
        m_panel.reset(static_cast<TimePanel*>(openChart(findChart(name), *m_state, options)));
        m_panel->resize(1000, 300);
        m_panel->show();
        return settled();
    }

    /// `lines` of text below the top of the plot.
    QPoint at(Nanoseconds time, double lines) const
    {
        const QRect plot = m_panel->plot();
        const TimeAxis axis{m_state->range(), 0, static_cast<double>(plot.width())};
        return plot.topLeft() + QPoint(static_cast<int>(axis.x(time)), qRound(lines * m_state->scene().line()));
    }

    void click(QPoint point) { QTest::mouseClick(m_panel.get(), Qt::LeftButton, {}, point); }
    QString tipAt(Nanoseconds time, double lines) const { return toolTipAt(m_panel.get(), at(time, lines)); }

    QDialog* dialog() const
    {
        const auto all = m_panel->findChildren<QDialog*>();
        return !all.isEmpty() && all.back()->isVisible() ? all.back() : nullptr;
    }

    void typeInDialog(const QString& text) const
    {
        auto* edit = dialog()->findChild<QLineEdit*>();
        QTest::keyClick(edit, Qt::Key_A, Qt::ControlModifier);
        QTest::keyClicks(edit, text);
        QTest::keyClick(edit, Qt::Key_Return);
    }

    void trigger(const QString& text) const
    {
        const QList<QAction*> all = m_panel->actions();
        (*std::ranges::find(all, text, &QAction::text))->trigger();
    }

    /// In 1,000 ns, rank r runs 1,000 × (r + 1) cycles, and its memory doubles half way.
    void openCounterTrace()
    {
        SmallTrace run(2);
        for (const std::uint64_t rank : {0, 1}) {
            writeSample(run, rank, "cycles", true, 0, 0);
            writeSample(run, rank, "memory", false, 0, 2000);
            run.calls(rank, "0+main");
            writeSample(run, rank, "memory", false, 500, 4000);
            writeSample(run, rank, "cycles", true, 1000, 1000 * (rank + 1));
            run.calls(rank, "1000-main");
        }
        openTrace(run.open());
    }

    SampleTrace m_sample;
    std::unique_ptr<ViewState> m_state;
    std::unique_ptr<TimePanel> m_panel;

private slots:
    void init() { openTrace(m_sample.open()); }
    void cleanup() { m_panel.reset(); }

    void theSelectionDoesNotStrikeThroughTheNamesOfCounters()
    {
        QVERIFY(showChart("counters", {{{"counters", "Time in MPI"}}}));
        const QRect heading(m_panel->plot().topLeft(), QSize(m_panel->plot().width(), m_state->scene().line()));
        const QImage before = m_panel->grab().toImage();
        m_state->select(queryCallAt(m_state->trace(), {hostRow}, 200us).value().id);
        const QImage after = m_panel->grab().toImage();
        QVERIFY(after != before && after.copy(heading) == before.copy(heading));
    }

    void theAxisAndTheGesturesAreTheTimelines()
    {
        QVERIFY(showChart("summary-timeline"));
        const std::unique_ptr<Panel> timeline(openChart(findChart("timeline"), *m_state));
        timeline->resize(m_panel->size());
        QCOMPARE(m_panel->plot().left(), static_cast<TimelinePanel&>(*timeline).plot().left());
        QCOMPARE(m_panel->plot().right(), static_cast<TimelinePanel&>(*timeline).plot().right());

        const TimeRange whole = m_state->range();
        drag(m_panel.get(), at(200us, 3), at(600us, 3), Qt::LeftButton, Qt::ShiftModifier);
        QVERIFY(m_state->range() == whole);
        drag(m_panel.get(), at(200us, 3), at(600us, 3));
        QVERIFY(isNear(m_state->range().from, 200us) && isNear(m_state->range().to, 600us));
        drag(m_panel.get(), at(400us, 3), at(300us, 3), Qt::MiddleButton);
        QVERIFY(isNear(m_state->range().from, 300us));
        turnWheel(m_panel.get(), at(500us, 3), {-120, 0});
        QVERIFY(isNear(m_state->range().from, 340us));
        turnWheel(m_panel.get(), at(m_state->range().from, 3), {0, 120}, Qt::ControlModifier);
        QVERIFY(isNear(m_state->range().from, 340us) && isNear(m_state->range().length(), 300us));
    }

    void theSummaryCountsLocationsAndListsTheirCalls()
    {
        QVERIFY(showChart("summary-timeline"));
        const QString tip = tipAt(520us, 3);
        QVERIFY2(tip.contains("MPI: 2 ") && tip.contains("Kernel: 1 ") && !tip.contains("Application"),
                 qPrintable(tip));
        std::uint64_t listed = 0;
        connect(m_state.get(), &ViewState::instancesRequested, this,
                [&](const QString&, const InstanceFinder& find) { listed = find(m_state->trace(), {}).total; });
        click({at(520us, 0).x(), m_panel->plot().bottom() - 2 * m_state->scene().line()});
        QCOMPARE(listed, 2U);
        m_state->setFilter({.ranks = {ProcessId{1}}});
        QVERIFY(settled() && tipAt(520us, 3).contains("MPI: 1 "));
    }

    void theStackSelectsCallsAtAnyDepthAndMessages()
    {
        QVERIFY(showChart("call-stack"));
        click(at(200us, 2.1));
        QCOMPARE(selectedName(*m_state), "main");
        click(at(200us, 3.3));
        QCOMPARE(selectedName(*m_state), "compute");
        QVERIFY(tipAt(800us, 3.3).contains(markupName));
        click(at(510us, 0.4));
        QVERIFY(m_state->selection().message);
        QTest::mouseDClick(m_panel.get(), Qt::LeftButton, {}, at(200us, 3.3));
        QVERIFY(m_state->range() == (TimeRange{80us, 320us}));
    }

    void theStackFollowsTheSelectionUntilALocationIsChosen()
    {
        QVERIFY(showChart("call-stack"));
        m_state->select(queryCallAt(m_state->trace(), {receiverRow}, 500us)->id);
        QVERIFY(settled() && m_panel->note().startsWith("Rank 1") && m_panel->note().endsWith("0 sent, 1 received"));
        QCOMPARE(m_panel->options().get("location"), m_state->definitions().fullName(receiverRow));
        QTest::mouseClick(m_panel->findChild<QToolButton*>(), Qt::LeftButton);
        typeInDialog("nowhere");
        QVERIFY(dialog());
        typeInDialog("stream");
        m_state->select(queryCallAt(m_state->trace(), {hostRow}, 200us)->id);
        QVERIFY(settled() && m_panel->note().contains("stream"));
        m_state->setFilter({.ranks = {ProcessId{1}}});
        QVERIFY(settled() && m_panel->picture()->emptyReason.startsWith("The filter hides"));
    }

    void aDeepStackScrollsToTheSelection()
    {
        SmallTrace run;
        for (int i = 0; i < 200; ++i)
            run.calls(0, std::to_string(i) + "+f" + std::to_string(i));
        for (int i = 200; i-- > 0;)
            run.calls(0, std::to_string(1000 - i) + "-f" + std::to_string(i));
        openTrace(run.open());
        QVERIFY(showChart("call-stack"));
        turnWheel(m_panel.get(), at(500ns, 1), {0, -120});
        QVERIFY(settled());
        click(at(500ns, 0.6));
        QCOMPARE(selectedName(*m_state), "f3");
        m_state->select(queryCallAt(m_state->trace(), {hostRow}, 500ns)->id);
        QVERIFY(settled());
        QCOMPARE(m_panel->picture()->view.firstRow + m_panel->picture()->rowsInSight, 200);
    }

    void countersShowRatesAndValuesOfTheChosenLocations()
    {
        openCounterTrace();
        QVERIFY(showChart("counters"));
        QVERIFY2(tipAt(300ns, 3).endsWith("Maximum 2 G/s\nMean 1.5 G/s\nMinimum 1 G/s"), qPrintable(tipAt(300ns, 3)));
        trigger("Choose Location…");
        typeInDialog("Rank 1");
        QVERIFY(settled() && tipAt(300ns, 3).contains("\n2 G/s"));
        trigger("Choose Counters…");
        auto* list = dialog()->findChild<QListView*>();
        QTest::mouseClick(list->viewport(), Qt::LeftButton, {}, list->visualRect(list->model()->index(0, 0)).center());
        typeInDialog("x");
        QCOMPARE(m_panel->options().get("counters"), "memory");
        QVERIFY(settled() && tipAt(700ns, 3).contains("\n4 kB"));

        std::ostringstream table;
        findChart("counters").writeTable(table, m_state->trace(), {{700ns, 701ns}}, m_panel->options(), {});
        QVERIFY2(table.str().find(",bytes,700,701,4000,4000,4000") != std::string::npos, table.str().c_str());
    }

    void theRadarTakesOnlyASoundExpression()
    {
        openCounterTrace();
        QVERIFY(showChart("radar"));
        trigger("Derived Counter…");
        typeInDialog("cycles / memroy");
        QVERIFY(dialog() && labelStarting(*dialog(), "Column 10 of the expression"));
        QVERIFY(m_panel->options().values.empty());
        typeInDialog("cycles / memory");
        QVERIFY(!dialog() && settled() && tipAt(700ns, 1).contains("\n250 k"));
        click({at(700ns, 0).x(), m_panel->plot().center().y() + 10});
        QVERIFY(m_state->selection().call && m_state->selection().call->id.lane.location == LocationId{1});

        const ChartOptions bad{{{"expression", "cycles +"}}};
        for (const char* name : {"radar", "counters"})
            QVERIFY_THROWS_EXCEPTION(Error, findChart(name).makeFigure(m_state->scene(), m_state->scope(), bad, {}));
        m_panel->setOptions(bad);
        QVERIFY(settled() && m_panel->picture()->emptyReason.startsWith("Column 9"));
    }

    void withoutCountersTheRadarShowsTheTimeInMpi()
    {
        QVERIFY(showChart("radar", {{{"counter", "of another trace"}}}));
        QCOMPARE(m_panel->note(), "Time in MPI · 2 locations");
        QVERIFY(tipAt(520us, 1).contains("\n100 %") && tipAt(200us, 1).contains("\n0 %"));
        QVERIFY(showChart("counters") && m_panel->picture()->emptyReason.startsWith("This trace has no counters"));
    }

    void figuresPaintAtAnySizeAndZoom()
    {
        openCounterTrace();
        for (const char* name : {"call-stack", "summary-timeline", "counters", "radar"}) {
            for (const TimeRange range : {m_state->range(), {500ns, 501ns}, {5000ns, 6000ns}}) {
                const Figure figure = findChart(name).makeFigure(m_state->scene(), {range}, {}, {});
                for (const QSize size : {QSize(100, 20), QSize(100, 100), QSize(800, figure.height)}) {
                    QImage image(size, QImage::Format_RGB32);
                    image.fill(Qt::white);
                    const QImage blank = image.copy();
                    QPainter painter(&image);
                    figure.paint(painter, image.rect());
                    // The narrow ones may have no room beside the gutter.
                    QVERIFY2(size.width() == 100 || image != blank, name);
                }
            }
        }
    }
};

WARPLINE_SUITE(time_charts, TimeChartsTest)

} // namespace warpline::test

#include "time_charts_test.moc"
