#include "tests/support/suite.h"
#include "tests/views/input.h"
#include "tests/views/sample_trace.h"
#include "views/charts/chart.h"
#include "views/panels/selection_panel.h"
#include "views/timeline/row_labels.h"

#include <QAbstractItemModelTester>
#include <QHeaderView>
#include <QLabel>
#include <QTableView>
#include <QTest>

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

    void showChart(std::string_view name) { show(openChart(findChart(name), *m_state)); }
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

private slots:
    void init() { m_state = std::make_unique<ViewState>(Scene(m_sample.open(), {}, QFont())); }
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

    void theKernelTableFollowsTheRange()
    {
        showChart("kernels");
        QCOMPARE(columnTexts(*m_view, 0), (QStringList{"saxpy", "tiny"}));
        m_state->zoomTo({620us, 800us});
        QTRY_COMPARE(columnTexts(*m_view, 2), QStringList{"50.0 µs"});
    }

    void columnsSortAsNumbers()
    {
        showChart("functions");
        QHeaderView* header = m_view->horizontalHeader();
        QTest::mouseClick(header->viewport(), Qt::LeftButton, {}, {header->sectionViewportPosition(2) + 20, 5});
        QCOMPARE(columnTexts(*m_view, 0).front(), "tiny");
        QCOMPARE(columnTexts(*m_view, 0).back(), "main");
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
