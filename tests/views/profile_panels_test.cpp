#include "tests/support/small_trace.h"
#include "tests/support/suite.h"
#include "tests/views/input.h"
#include "tests/views/sample_trace.h"
#include "views/call_tree/call_tree_panel.h"
#include "views/charts/chart.h"
#include "views/core/text.h"
#include "views/matrix/matrix_panel.h"
#include "views/profiles/processes_panel.h"

#include <QContextMenuEvent>
#include <QMenu>
#include <QPainter>
#include <QSignalSpy>
#include <QTest>
#include <QToolButton>

#include <sstream>

namespace warpline::test {

class ProfilePanelsTest : public QObject {
    Q_OBJECT

    template <class Kind>
    Kind& show(std::string_view name, const ChartOptions& options = {})
    {
        m_panel.reset(static_cast<CanvasPanel*>(openChart(findChart(name), *m_state, options)));
        m_panel->resize(900, 400);
        m_panel->show();
        settlePanel();
        return static_cast<Kind&>(*m_panel);
    }

    void use(const SampleTrace& sample)
    {
        m_panel.reset();
        m_state = std::make_unique<ViewState>(Scene(sample.open(), {}, QFont()));
        connect(m_state.get(), &ViewState::instancesRequested, this,
                [this](const QString&, const InstanceFinder& find) { m_listed = find(m_state->trace(), {}); });
        m_listed = {};
    }

    void settlePanel()
    {
        QCoreApplication::processEvents();
        QTRY_VERIFY(!m_panel->isBusy());
    }

    void click(const QRect& target)
    {
        QTest::mouseClick(m_panel.get(), Qt::LeftButton, {}, target.center());
        settlePanel();
    }

    void type(Qt::Key key)
    {
        QTest::keyClick(m_panel.get(), key);
        settlePanel();
    }

    void chooseInMenu(const QRect& target, const QString& text)
    {
        QContextMenuEvent event(QContextMenuEvent::Mouse, target.center(), m_panel->mapToGlobal(target.center()));
        QCoreApplication::sendEvent(m_panel.get(), &event);
        auto* menu = m_panel->findChildren<QMenu*>(Qt::FindDirectChildrenOnly).back();
        for (QAction* action : menu->actions()) {
            if (action->text() == text)
                QTest::mouseClick(menu, Qt::LeftButton, {}, menu->actionGeometry(action).center());
        }
        settlePanel();
    }

    /// Each row's name, after a dot for each level.
    QString rowsOf(const CallTreePanel& panel) const
    {
        QStringList names;
        for (const TreeRow& row : panel.picture().rows.rows)
            names << QString(row.depth, '.') + functionLabel(m_state->definitions()[row.step.function]).left(7);
        return names.join(' ');
    }

    QString csvOf(std::string_view name) const
    {
        std::ostringstream out;
        findChart(name).writeTable(out, m_state->trace(), m_state->scope(), m_panel->options(), {});
        return QString::fromStdString(out.str());
    }

    SampleTrace m_sample{{.ranks = 4}};
    std::unique_ptr<ViewState> m_state;
    std::unique_ptr<CanvasPanel> m_panel;
    Instances m_listed;

private slots:
    void init() { use(m_sample); }
    void cleanup() { m_panel.reset(); }

    void kernelsHangUnderTheirLaunchWithoutAddingToHostTime()
    {
        const auto& panel = show<CallTreePanel>("call-tree");
        QCOMPARE(rowsOf(panel), "main .MPI_Rec .compute .<b>bold .cudaLau ..saxpy ..tiny .MPI_Sen");
        const QString tip = toolTipAt(m_panel.get(), panel.treeLayout().rowRect(4).center());
        QVERIFY2(tip.contains("Inclusive: 70.0 µs") && tip.contains("Launched from here: 250 µs"), qPrintable(tip));
        QVERIFY(toolTipAt(m_panel.get(), panel.treeLayout().rowRect(3).center()).contains(markupName));
        QVERIFY(csvOf("call-tree").contains("main;cudaLaunchKernel,3,70000,70000,250002"));
    }

    void foldsSurviveAZoomAndColumnsSort()
    {
        const auto& panel = show<CallTreePanel>("call-tree");
        click(panel.treeLayout().arrowRect(4));
        m_state->zoomTo({310us, 390us});
        settlePanel();
        m_state->zoomTo({310us, 450us});
        settlePanel();
        QCOMPARE(rowsOf(panel), "main .MPI_Rec .cudaLau");
        click(panel.treeLayout().headingRect(TreeColumn::Name));
        QCOMPARE(rowsOf(panel), "main .cudaLau .MPI_Rec");
        click(panel.treeLayout().headingRect(TreeColumn::Name));
        QCOMPARE(rowsOf(panel), "main .MPI_Rec .cudaLau");
        chooseInMenu(panel.canvas(), "Expand All");
        QCOMPARE(rowsOf(panel), "main .MPI_Rec .cudaLau ..saxpy");
    }

    void theTreeFollowsTheSelectionAndLeadsToCalls()
    {
        const auto& panel = show<CallTreePanel>("call-tree");
        chooseInMenu(panel.canvas(), "Collapse All");
        QCOMPARE(rowsOf(panel), "main");
        m_state->select(queryCallAt(m_state->trace(), {streamRow}, 660us)->id);
        QTRY_COMPARE(panel.markedRow().value_or(-1), 5);
        click(panel.treeLayout().rowRect(5));
        QCOMPARE(m_state->selection().range(), (TimeRange{400us, 600us}));
        chooseInMenu(panel.treeLayout().rowRect(5), "List Instances");
        QCOMPARE(m_listed.total, 2U);
        type(Qt::Key_Left);
        QCOMPARE(selectedName(*m_state), "cudaLaunchKernel");
        type(Qt::Key_Left);
        type(Qt::Key_Down);
        QCOMPARE(selectedName(*m_state), "MPI_Send");
        type(Qt::Key_Return);
        QCOMPARE(m_state->range(), (TimeRange{495us, 555us}));
    }

    void aPathLeadsToItsSourceAndLongNamesDisplaceLesserColumns()
    {
        const std::string name = "advection_of_momentum_in_two_sweeps";
        SmallTrace run;
        run.writer().region(name, OTF2_PARADIGM_USER, OTF2_REGION_ROLE_FUNCTION, "solve.c", 12);
        run.calls(0, "0+main 10+" + name + " 20-" + name + " 99-main");
        m_state = std::make_unique<ViewState>(Scene(run.open(), {}, {}));
        const QSignalSpy requests(m_state.get(), &ViewState::panelRequested);
        const auto& panel = show<CallTreePanel>("call-tree");
        chooseInMenu(panel.treeLayout().rowRect(1), "Show Source");
        QCOMPARE(requests.size(), 1);
        QCOMPARE(selectedName(*m_state).toStdString(), name);
        const int line = m_state->scene().line();
        m_panel->resize(28 * line, 200);
        QVERIFY(panel.treeLayout().headingRect(TreeColumn::Name).width() >= 16 * line);
    }

    void aMarkerNeitherRescansTheTreeNorBlanksTheProcesses()
    {
        m_state->setFilter({.hiddenGroups = {"MPI"}});
        const auto& panel = show<CallTreePanel>("call-tree");
        const std::shared_ptr<const CallTree> before = panel.picture().tree;
        m_state->setAnnotations({.markers = {Marker{}}});
        settlePanel();
        QVERIFY(panel.picture().tree == before);
        m_state->setAnnotations({.groups = {{"Mine", "MPI_Recv"}}});
        settlePanel();
        QVERIFY(rowsOf(panel).contains("MPI_Rec"));

        const auto& processes = show<ProcessesPanel>("processes");
        m_state->setAnnotations({.groups = m_state->annotations().groups, .markers = {Marker{}}});
        QVERIFY(!processes.bars().clusters.empty());
        m_state->setAnnotations({});
        QVERIFY(processes.bars().clusters.empty());
    }

    void bottomUpListsCallers()
    {
        const auto& panel = show<CallTreePanel>("call-tree");
        m_state->setFilter({.match = "saxpy"});
        click(panel.tabRect(1));
        type(Qt::Key_Down);
        type(Qt::Key_Right);
        click(panel.treeLayout().arrowRect(1));
        QCOMPARE(rowsOf(panel), "saxpy .cudaLau ..main");
        QVERIFY(toolTipAt(m_panel.get(), panel.treeLayout().rowRect(2).center()).contains("On the GPU: 250 µs"));
    }

    void aFlameIsFocusedAndLeftAgain()
    {
        const auto& panel = show<CallTreePanel>("call-tree", {{{"view", "flame"}}});
        const auto box = [&](int row) { return panel.flameLayout().boxRect(row, panel.picture().flame.rows[row][0]); };
        QVERIFY(toolTipAt(m_panel.get(), box(2).center()).startsWith("MPI_Recv"));
        click(box(2));
        QCOMPARE(panel.options().get("focus"), "main;MPI_Recv");
        QCOMPARE(selectedName(*m_state), "MPI_Recv");
        QCOMPARE(box(2).width(), panel.canvas().width());
        type(Qt::Key_Backspace);
        QCOMPARE(panel.options().get("focus"), "main");
        click(box(0));
        QCOMPARE(panel.picture().flame.focus, 0U);
        QVERIFY(toolTipAt(m_panel.get(), box(6).center()).contains("On the GPU: 250 µs"));
    }

    void aClusterLeadsToItsRanksAndASegmentToItsCalls()
    {
        const auto& panel = show<ProcessesPanel>("processes", {{{"clusters", "3"}}});
        QCOMPARE(panel.note(), "exclusive time · 4 ranks in 3 clusters");
        QVERIFY(csvOf("processes").contains("2-3,2,main thread,Application,,1"));
        const QRect mpi = panel.barLayout().segmentRects(1)[1];
        QVERIFY(toolTipAt(m_panel.get(), mpi.center()).contains("300 µs, 30.0%"));
        click(mpi);
        QTRY_COMPARE(selectedName(*m_state), "MPI_Recv");
        QCOMPARE(panel.selectedSpot().value().segment.value(), 1U);
        click(panel.tabRect(1));
        chooseInMenu(panel.barLayout().segmentRects(0).back(), "List Instances");
        QVERIFY(m_listed.total > 0);
        click(panel.barLayout().labelRect(2));
        QCOMPARE(formatRanks(m_state->filter().ranks), "2-3");
        m_panel->setOption("clusters", "off");
        settlePanel();
        QCOMPARE(panel.bars().clusters.size(), 2U);
    }

    void theLegendShowsWhereItCostsNoRow()
    {
        m_state->setFilter({.ranks = {ProcessId{0}}});
        const auto& panel = show<ProcessesPanel>("processes");
        const int line = m_state->scene().line();
        m_panel->resize(8 * line, 14 * line);
        const QImage image = m_panel->grab(panel.canvas().adjusted(0, 4 * line, 0, 0)).toImage();
        QImage blank = image;
        blank.fill(m_state->scene().theme.base());
        QVERIFY(image != blank);
    }

    void aCellLeadsToItsMessagesAndFollowsTheSelection()
    {
        const auto& panel = show<MatrixPanel>("matrix");
        const QRect cell = panel.matrixLayout().cellRect({1, 0});
        const QString tip = toolTipAt(m_panel.get(), cell.center());
        QVERIFY2(tip.contains("Rank 0 → Rank 1") && tip.contains("Rate: 22.2 MB/s"), qPrintable(tip));
        click(cell);
        QCOMPARE(m_listed.total, 1U);
        m_state->select(std::get<MessageId>(m_listed.first.at(0)));
        QCOMPARE(panel.selectedCell().value(), QPoint(1, 0));
        m_state->select(queryCallAt(m_state->trace(), {hostRow}, 520us)->id);
        QTRY_COMPARE(panel.selectedCell().value_or(QPoint()), QPoint(1, 0));
        click(panel.tabRect(1));
        QCOMPARE(panel.matrix().high, 4000);
        m_panel->setOption("by", "node");
        settlePanel();
        QCOMPARE(panel.selectedCell().value(), QPoint(0, 0));
        QVERIFY(csvOf("matrix").contains("node0,node0,1,4000,1,180000"));
        m_state->zoomTo({0us, 100us});
        QTRY_COMPARE(panel.matrix().emptyReason, "No messages in this range");
    }

    void aLargeMatrixIsBinnedAndZoomed()
    {
        const SampleTrace large({.ranks = 300});
        use(large);
        const auto& panel = show<MatrixPanel>("matrix");
        QVERIFY(panel.matrix().senders.perBin() > 1);
        QCOMPARE(panel.matrix().at({}).count, 1U);
        const QRect plot = panel.matrixLayout().plot();
        drag(m_panel.get(), plot.topLeft(), plot.topLeft() + QPoint(30, 30));
        settlePanel();
        QCOMPARE(panel.matrix().at({1, 0}).count, 1U);
        const int before = panel.matrix().senders.size();
        turnWheel(m_panel.get(), panel.matrixLayout().plot().topLeft(), {0, 120}, Qt::ControlModifier);
        settlePanel();
        QCOMPARE(panel.matrix().senders.size(), before * 7 / 10);
        QTest::mouseClick(panel.findChild<QToolButton*>(), Qt::LeftButton);
        QVERIFY(panel.options().values.empty());
    }

    void figuresPaintAtAnySizeWithAnyOptions()
    {
        const ChartOptions odd{{{"view", "flame"},
                                {"focus", "main;gone"},
                                {"open", "x,,1"},
                                {"clusters", "-1"},
                                {"senders", "9-2"},
                                {"receivers", "4294967295"},
                                {"scale", "log"},
                                {"value", "rate"}}};
        for (const char* name : {"processes", "matrix", "call-tree"}) {
            for (const ChartOptions& options : {ChartOptions{}, odd}) {
                const Figure figure = findChart(name).makeFigure(m_state->scene(), m_state->scope(), options, {});
                for (const QSize size : {QSize(100, 100), QSize(100, 900), QSize(900, 100)}) {
                    QImage image(size, QImage::Format_RGB32);
                    image.fill(Qt::white);
                    const QImage blank = image.copy();
                    QPainter painter(&image);
                    QVERIFY(!figure.paint(painter, image.rect()).isEmpty());
                    QVERIFY(image != blank);
                }
            }
        }
    }
};

WARPLINE_SUITE(profile_panels, ProfilePanelsTest)

} // namespace warpline::test

#include "profile_panels_test.moc"
