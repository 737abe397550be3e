#include "tests/model/counter_trace.h"
#include "tests/support/small_trace.h"
#include "tests/support/suite.h"
#include "tests/views/input.h"
#include "tests/views/sample_trace.h"
#include "views/charts/chart.h"
#include "views/panels/selection_panel.h"
#include "views/tables/table_model.h"
#include "views/tables/table_painter.h"
#include "views/timeline/row_labels.h"

#include <QAbstractItemModelTester>
#include <QApplication>
#include <QContextMenuEvent>
#include <QHeaderView>
#include <QLabel>
#include <QMenu>
#include <QSignalSpy>
#include <QTableView>
#include <QTest>

#include <sstream>

namespace warpline::test {

class PanelsTest : public QObject {
    Q_OBJECT

    void show(Panel* panel)
    {
        m_panel.reset(panel);
        panel->resize(1000, 400);
        panel->show();
        m_view = panel->findChild<QTableView*>();
        if (m_view) {
            new QAbstractItemModelTester(m_view->model(), m_view);
            QTRY_VERIFY(m_view->model()->rowCount() > 0);
        }
    }

    void showChart(std::string_view name, const ChartOptions& options = {})
    {
        show(openChart(findChart(name), *m_state, options));
    }

    int columnTitled(const QString& title) const
    {
        int column = 0;
        while (column < m_view->model()->columnCount() && m_view->model()->headerData(column, Qt::Horizontal) != title)
            ++column;
        return column;
    }

    QStringList textsUnder(const QString& title) const { return columnTexts(*m_view, columnTitled(title)); }
    QRect cellAt(int row, int column = 0) const { return m_view->visualRect(m_view->model()->index(row, column)); }
    int markedRow() const { return m_view->selectionModel()->selectedRows().value(0).row(); }

    void clickHeader(const QString& title)
    {
        QHeaderView* header = m_view->horizontalHeader();
        QTest::mouseClick(header->viewport(), Qt::LeftButton, {},
                          {header->sectionViewportPosition(columnTitled(title)) + 20, 5});
    }

    /// Right-clicks a row and picks an entry, or one of a submenu. False if there is none.
    bool pick(int row, const QStringList& path)
    {
        const QPoint at = cellAt(row).center();
        QContextMenuEvent event(QContextMenuEvent::Mouse, at, m_view->viewport()->mapToGlobal(at));
        QApplication::sendEvent(m_view->viewport(), &event);
        auto* menu = qobject_cast<QMenu*>(QApplication::activePopupWidget());
        for (const QString& text : path) {
            const QList<QAction*> actions = menu->actions();
            const auto action = std::ranges::find(actions, text, &QAction::text);
            if (action == actions.end())
                return !menu->close();
            menu->setActiveAction(*action);
            QMenu* next = (*action)->menu();
            QTest::keyClick(menu, Qt::Key_Return);
            menu = next;
        }
        return true;
    }

    QString csvOf(std::string_view chart, const ChartOptions& options = {}) const
    {
        std::ostringstream out;
        findChart(chart).writeTable(out, m_state->trace(), m_state->scope(), options, {});
        return QString::fromStdString(out.str()).replace("\r\n", "|");
    }

    void select(LocationId location, Nanoseconds time)
    {
        m_state->select(queryCallAt(m_state->trace(), {location}, time)->id);
    }

    void follow(const QString& link)
    {
        QTRY_VERIFY(labelStarting(*m_panel, link));
        QTest::mouseClick(labelStarting(*m_panel, link), Qt::LeftButton);
    }

    QPoint onStrip(Nanoseconds time) const
    {
        const int gutter = gutterWidth(m_state->scene());
        const int width = m_panel->width() - gutter - m_state->scene().line();
        return {gutter + static_cast<int>(width * time / 1000us), m_panel->height() / 2};
    }

    SampleTrace m_sample;
    std::unique_ptr<ViewState> m_state;
    std::unique_ptr<Panel> m_panel;
    QTableView* m_view = nullptr;
    QString m_listTitle;
    Instances m_listed;

private slots:
    void init()
    {
        m_state = std::make_unique<ViewState>(Scene(m_sample.open(), {}, QFont()));
        connect(m_state.get(), &ViewState::instancesRequested,
                [this](const QString& title, const InstanceFinder& find) {
                    m_listTitle = title;
                    m_listed = find(m_state->trace(), {});
                });
    }

    void cleanup() { m_panel.reset(); }

    void theFunctionSummaryFollowsRangeAndFilter()
    {
        showChart("functions");
        m_state->zoomTo({150us, 250us});
        m_state->setFilter({.ranks = {ProcessId{0}}});
        QTRY_COMPARE(columnTexts(*m_view, 2).value(1), "0 ns");
        QCOMPARE(columnTexts(*m_view, 0), (QStringList{"compute", "main"}));
        QCOMPARE(columnTexts(*m_view, 2).front(), "100 µs");
    }

    void theMeasureChoosesWhichFigureOfACounterIsShown()
    {
        SmallTrace run;
        for (const auto& [time, total, call] :
             {std::tuple(0, 0, "0+main"), {10, 1, "10+inner"}, {20, 8, "20-inner"}, {50, 10, "50-main"}}) {
            writeSample(run, 0, "cycles", true, time, total);
            run.calls(0, call);
        }
        m_panel.reset();
        m_state = std::make_unique<ViewState>(Scene(run.open(), {}, {}));
        showChart("functions");
        QCOMPARE(textsUnder("cycles"), (QStringList{"3", "7"}));
        showChart("functions", {{{"metric", "inclusive"}}});
        QCOMPARE(textsUnder("cycles (incl.)"), (QStringList{"10", "7"}));
    }

    void theKernelTableFollowsTheRange()
    {
        showChart("kernels");
        QCOMPARE(columnTexts(*m_view, 0), (QStringList{"saxpy", "tiny"}));
        m_state->zoomTo({620us, 800us});
        QTRY_COMPARE(columnTexts(*m_view, 2), QStringList{"50.0 µs"});
    }

    void columnsSortAsNumbersAndTheOptionsKeepTheOrder()
    {
        showChart("functions");
        clickHeader("Exclusive");
        QTRY_COMPARE(textsUnder("Name").front(), "tiny");
        QCOMPARE(textsUnder("Name").back(), "main");
        const ChartOptions kept = m_panel->options();
        QCOMPARE(kept.get("sort") + " " + kept.get("order"), "exclusive_ns ascending");
        QVERIFY(csvOf("functions", kept).section('|', 1).startsWith("tiny,"));
        showChart("functions", kept);
        QCOMPARE(textsUnder("Name").front(), "tiny");
        showChart("functions", {{{"sort", "nothing"}, {"order", "ascending"}, {"by", "nobody"}}});
        QCOMPARE(textsUnder("Name").front(), "main");
    }

    void aFigureWarnsOfASortColumnThatItsTableLacks()
    {
        const auto warningFor = [this](const std::string& rows, const std::string& column) {
            ChartOptions options;
            options.values = {{"by", rows}, {"sort", column}};
            return findChart("functions").makeFigure(m_state->scene(), m_state->scope(), options, {}).warning;
        };
        QVERIFY(warningFor("function", "").empty());
        QVERIFY(warningFor("function", "name").empty());
        QCOMPARE(QString::fromStdString(warningFor("group", "name")),
                 "sort cannot be 'name', so the table is sorted by exclusive_ns. "
                 "Choose one of: group, exclusive_ns, inclusive_ns, calls.");
    }

    void theMenuChoosesRowsAndMeasure()
    {
        showChart("functions");
        QVERIFY(pick(0, {"Measure", "Calls"}));
        QTRY_COMPARE(textsUnder("Name").front(), "cudaLaunchKernel");
        QVERIFY(pick(0, {"Rows", "Groups"}));
        QTRY_COMPARE(columnTexts(*m_view, 0).front(), "Application");
        QCOMPARE(textsUnder("Inclusive").front(), "2.00 ms");
        QVERIFY(toolTipAt(m_view->viewport(), cellAt(0).center()).contains("Exclusive: 1.58 ms (1,580,000 ns)"));
    }

    void aRowIsHiddenOrShownAloneAndTheRestOfTheFilterStays()
    {
        m_state->setFilter({.ranks = {ProcessId{0}}});
        showChart("functions");
        QVERIFY(pick(0, {"Hide This Function"}));
        QTRY_COMPARE(textsUnder("Name").front(), "saxpy");
        QVERIFY(pick(0, {"Show Only This Function"}));
        QTRY_COMPARE(textsUnder("Name"), QStringList{"saxpy"});
        QVERIFY(m_state->filter().ranks.size() == 1 && m_state->filter().hiddenFunctions.size() == 1);

        m_state->setFilter({});
        showChart("functions", {{{"by", "group"}}});
        QVERIFY(pick(0, {"Hide This Group"}));
        QTRY_COMPARE(columnTexts(*m_view, 0), (QStringList{"MPI", "Kernel", "CUDA API"}));
        QVERIFY(pick(1, {"Show Only This Group"}));
        QTRY_COMPARE(columnTexts(*m_view, 0), QStringList{"Kernel"});
    }

    void aFunctionWithAFileLeadsToItsSource()
    {
        SmallTrace run;
        run.writer().region("solve", OTF2_PARADIGM_USER, OTF2_REGION_ROLE_FUNCTION, "solve.c", 12);
        m_state = std::make_unique<ViewState>(Scene(run.calls(0, "0+main 10+solve 20-solve 99-main").open(), {}, {}));
        const QSignalSpy requests(m_state.get(), &ViewState::panelRequested);
        showChart("functions");
        QVERIFY(!pick(0, {"Show Source"}));
        QVERIFY(pick(1, {"Show Source"}));
        QTRY_COMPARE(requests.size(), 1);
        QCOMPARE(selectedName(*m_state), "solve");
    }

    void aRowAndAHistogramsBarListTheirInstances()
    {
        showChart("kernels");
        QCOMPARE(textsUnder("Mean queue"), (QStringList{"55.0 µs", "30.0 µs"}));
        QVERIFY(pick(0, {"List Instances"}));
        QCOMPARE(m_listed.total, 2U);
        const QPoint bar = histogramBinArea(m_state->scene(), cellAt(0, columnTitled("Durations")), 0).center();
        QVERIFY(toolTipAt(m_view->viewport(), bar).startsWith("50.0 µs to 56.2 µs\n1 launch"));
        QTest::mouseClick(m_view->viewport(), Qt::LeftButton, {}, bar);
        QCOMPARE(m_listTitle, "saxpy · 50.0 µs to 56.2 µs");
        QCOMPARE(m_listed.total, 1U);
        QCOMPARE(queryCall(m_state->trace(), std::get<CallId>(m_listed.first[0])).start, 650us);
    }

    void aNarrowKernelTableKeepsItsHistogram()
    {
        showChart("kernels");
        m_panel->resize(22 * m_state->scene().line(), 200);
        QTRY_VERIFY(m_view->isColumnHidden(columnTitled("Calls")));
        QVERIFY(!m_view->isColumnHidden(columnTitled("Durations")));
    }

    void aTableIsQueriedAgainForAGroupButNotForAMarker()
    {
        showChart("functions", {{{"by", "group"}}});
        const auto* model = static_cast<TableModel*>(m_view->model());
        const std::shared_ptr<const SummaryTable> before = model->sorted().table;
        const QSignalSpy resets(model, &TableModel::modelReset);
        m_state->setAnnotations({.markers = {Marker{}}});
        QTRY_VERIFY(!resets.isEmpty());
        QVERIFY(model->sorted().table == before);
        m_state->setAnnotations({.groups = {{"Mine", "^main$"}}});
        QTRY_COMPARE(columnTexts(*m_view, 0).front(), "Mine");
    }

    void theSelectionMarksItsRow()
    {
        showChart("kernels", {{{"split", "stream"}}});
        select(hostRow, 925us);
        QTRY_COMPARE(markedRow(), 1);
        select(streamRow, 450us);
        QTRY_COMPARE(markedRow(), 0);
        m_state->clearSelection();
        QCOMPARE(markedRow(), -1);
        QTest::mouseClick(m_view->viewport(), Qt::RightButton, {}, cellAt(1).center());
        QVERIFY(pick(1, {"List Instances"}));
        QCOMPARE(markedRow(), -1);
    }

    void aRowOfMessagesLeadsToItsSlowest()
    {
        showChart("messages");
        QCOMPARE(textsUnder("Size"), QStringList{"2 KiB to < 4 KiB"});
        QCOMPARE(textsUnder("Rate"), QStringList{"22.2 MB/s"});
        QTest::mouseClick(m_view->viewport(), Qt::LeftButton, {}, cellAt(0).center());
        QTRY_VERIFY(m_state->selection().message);
        QCOMPARE(markedRow(), 0);
    }

    void filesAddUpTheirOperationsAndLeadToTheirCalls()
    {
        SmallTrace run;
        const OTF2_StringRef file = run.writer().string("field.dat");
        run.writer().define([file](OTF2_GlobalDefWriter* out) {
            OTF2_GlobalDefWriter_WriteIoParadigm(out, 0, file, file, OTF2_IO_PARADIGM_CLASS_SERIAL,
                                                 OTF2_IO_PARADIGM_FLAG_OS, 0, nullptr, nullptr, nullptr);
            OTF2_GlobalDefWriter_WriteIoRegularFile(out, 0, file, 0);
            OTF2_GlobalDefWriter_WriteIoHandle(out, 0, file, 0, 0, OTF2_IO_HANDLE_FLAG_NONE, OTF2_UNDEFINED_COMM,
                                               OTF2_UNDEFINED_IO_HANDLE);
        });
        const auto operate = [&](const std::string& name, OTF2_IoOperationMode mode, int from, int to, int bytes) {
            run.calls(0, std::to_string(from) + "+" + name);
            OTF2_EvtWriter_IoOperationBegin(run.events(0), nullptr, from, 0, mode, OTF2_IO_OPERATION_FLAG_NONE, 999, 1);
            OTF2_EvtWriter_IoOperationComplete(run.events(0), nullptr, to, 0, bytes, 1);
            run.calls(0, std::to_string(to) + "-" + name);
        };
        operate("fread", OTF2_IO_OPERATION_MODE_READ, 0, 100, 500);
        operate("fwrite", OTF2_IO_OPERATION_MODE_WRITE, 200, 600, 300);
        m_state = std::make_unique<ViewState>(Scene(run.open(), {}, {}));
        showChart("io");
        QCOMPARE(textsUnder("Bandwidth"), QStringList{"1.60 GB/s"});
        QVERIFY(pick(0, {"Rows", "Files and Operations"}));
        QTRY_COMPARE(textsUnder("Operation"), (QStringList{"write", "read"}));
        QTest::mouseClick(m_view->viewport(), Qt::LeftButton, {}, cellAt(1).center());
        QTRY_VERIFY(m_state->selection().details);
        QCOMPARE(selectedName(*m_state), "fread");
        QCOMPARE(markedRow(), 1);
    }

    void csvHasPlainFiguresAndLeavesTheUnknownEmpty()
    {
        SmallTrace run(2);
        run.send(0, 1, 0, 100).receive(1, 0, 20, 100).send(0, 1, 50, 8);
        m_state = std::make_unique<ViewState>(Scene(run.open(), {}, {}));
        QCOMPARE(csvOf("messages"),
                 "size_from_bytes,share_percent,total_ns,count,bytes,bytes_per_s,mean_ns,min_ns,max_ns,untimed_count|"
                 "8,,,1,8,,,,,1|64,100,20,1,100,5000000000,20,20,20,0|");
        QCOMPARE(csvOf("io"), "file,share_percent,total_ns,count,bytes,bytes_per_s,mean_ns|");
    }

    void csvTakesAnyNumberOfColumns()
    {
        const auto table = std::make_shared<SummaryTable>(m_state->trace(), m_state->scope());
        table->columns.push_back({"name", "Name"});
        table->rows.emplace_back().cells.push_back({std::string_view("row"), "row"});
        for (std::uint64_t i = 1; i <= 40; ++i) {
            table->columns.push_back({table->keep("counter" + std::to_string(i)), "Counter", ColumnKind::Count});
            table->rows.front().cells.push_back({i});
        }
        table->finish("counter1");
        std::ostringstream out;
        writeTableAsCsv(out, sortTable(table, {}));
        QVERIFY(QString::fromStdString(out.str()).trimmed().endsWith(",38,39,40"));
    }

    void aRowLeadsToItsLongestInstance()
    {
        showChart("kernels");
        QTest::mouseClick(m_view->viewport(), Qt::LeftButton, {}, {30, 5});
        QTRY_COMPARE(m_state->selection().range(), (TimeRange{400us, 600us}));
        QTest::keyClick(m_view, Qt::Key_Return);
        QTRY_COMPARE(m_state->range(), (TimeRange{380us, 620us}));
    }

    void aKernelLeadsToItsLaunchCallAndBack()
    {
        show(new SelectionPanel(*m_state));
        select(streamRow, 450us);
        follow("cudaLaunchKernel, 80.0 µs before");
        QCOMPARE(m_state->selection().range(), (TimeRange{320us, 360us}));
        follow("saxpy, 80.0 µs later");
        QCOMPARE(m_state->selection().range(), (TimeRange{400us, 600us}));
    }

    void aSendLeadsToItsMessageAndOnToTheReceive()
    {
        show(new SelectionPanel(*m_state));
        m_state->setFilter({.ranks = {ProcessId{0}}});
        select(hostRow, 520us);
        follow("4.00 kB to Rank 1");
        follow("MPI_Recv on Rank 1");
        QCOMPARE(selectedName(*m_state), "MPI_Recv");
        QVERIFY(m_state->filter().hasRank(ProcessId{1}));
    }

    void theSelectionShowsMarkupAsText()
    {
        show(new SelectionPanel(*m_state));
        select(hostRow, 800us);
        QTRY_VERIFY(labelStarting(*m_panel, markupName));
        for (const QLabel* label : m_panel->findChildren<QLabel*>())
            QCOMPARE(label->textFormat(), Qt::PlainText);
    }

    void theOverviewsBoxIsDrawnMovedResizedAndReset()
    {
        showChart("overview");
        const auto shows = [&](Nanoseconds from, Nanoseconds to) {
            return isNear(m_state->range().from, from) && isNear(m_state->range().to, to);
        };
        drag(m_panel.get(), onStrip(200us), onStrip(400us));
        QVERIFY(shows(200us, 400us));
        drag(m_panel.get(), onStrip(300us), onStrip(600us));
        QVERIFY(shows(500us, 700us));
        drag(m_panel.get(), onStrip(700us), onStrip(900us));
        QVERIFY(shows(500us, 900us));
        QTest::mouseDClick(m_panel.get(), Qt::LeftButton, {}, onStrip(600us));
        QCOMPARE(m_state->range(), m_state->definitions().wholeRange());
    }
};

WARPLINE_SUITE(panels, PanelsTest)

} // namespace warpline::test

#include "panels_test.moc"
