// The findings, the analysis charts and a waiting call's links.
#include "tests/app/gui/window_driver.h"
#include "tests/support/rank_files.h"
#include "tests/support/suite.h"

#include <QCheckBox>
#include <QLabel>
#include <QTableView>
#include <QTest>
#include <QToolButton>

namespace warpline::test {

class WindowAnalysisTest : public QObject {
    Q_OBJECT

    /// In each of ten steps of 10 ms, rank 2 computes 6 ms longer, and the others wait for it in the allreduce.
    static QString writeLateRank(RankFiles& files)
    {
        for (int rank = 0; rank < 3; ++rank) {
            for (int begin = 0; begin < 100'000; begin += 10'000) {
                const int joins = begin + (rank == 2 ? 9000 : 3000);
                files.kernel(rank, "solve", begin, begin + 10, joins);
                files.kernel(rank, "ncclDevKernel_AllReduce", begin + 5, joins, begin + 9990);
            }
        }
        return QString::fromStdString(files.folder());
    }

    static QLabel* firstLink(const WindowDriver& driver)
    {
        for (QLabel* label : driver.panel("findings")->findChildren<QLabel*>()) {
            if (label->isVisible() && label->property("role") == "link")
                return label;
        }
        return nullptr;
    }

    static QLabel* selectionLine(const WindowDriver& driver, const QString& name)
    {
        for (QLabel* label : driver.panel("selection")->findChildren<QLabel*>()) {
            if (label->isVisible() && label->accessibleName() == name)
                return label;
        }
        return nullptr;
    }

private slots:
    void init() { forgetSettings(); }

    void oneClickOnEvidenceShowsItAndLeavesTheFindings()
    {
        RankFiles files;
        WindowDriver driver;
        QVERIFY(driver.open(writeLateRank(files)));
        QVERIFY(!driver.panel("findings")->isVisible());
        driver.press(Qt::Key_I, Qt::ControlModifier);
        QTRY_VERIFY(firstLink(driver));
        QLabel* link = firstLink(driver);
        driver.state().setFilter({.match = "nothing"});
        const Scope before = driver.state().scope();
        QTest::mouseClick(link, Qt::LeftButton);
        const Call call = driver.state().selection().call.value();
        const TimeRange range = driver.state().range();
        QVERIFY(range != before.range && call.start < range.to && call.end > range.from);
        QVERIFY(driver.state().filter() != before.filter);
        QCOMPARE(firstLink(driver), link);
        driver.press(Qt::Key_Z, Qt::ControlModifier);
        QVERIFY(driver.state().scope() == before);
    }

    void theVisibleRangeIsAnalysedOnRequestAndCanBeCancelled()
    {
        RankFiles files;
        WindowDriver driver;
        QVERIFY(driver.open(writeLateRank(files)));
        driver.press(Qt::Key_I, Qt::ControlModifier);
        QTRY_VERIFY(firstLink(driver));
        const Panel& findings = *driver.panel("findings");
        driver.state().zoomTo({Nanoseconds(1'000'000), Nanoseconds(2'000'000)});
        QTest::keyClick(findings.findChild<QCheckBox*>(), Qt::Key_Space);
        QTest::mouseClick(findings.findChild<QToolButton*>(), Qt::LeftButton);
        QVERIFY(!firstLink(driver) && labelStarting(findings, "The analysis was stopped"));
        QTest::mouseClick(findings.findChild<QToolButton*>(), Qt::LeftButton);
        QTRY_VERIFY(labelStarting(findings, "Nothing stands out"));
    }

    void aRowOfWaitsLeadsToTheWaitingCallAndThatToTheLateOne()
    {
        RankFiles files;
        WindowDriver driver;
        QVERIFY(driver.open(writeLateRank(files)));
        QVERIFY(driver.choose({"Analyse", "Waits"}));
        auto* view = driver.panel("waits")->findChild<QTableView*>();
        QTRY_COMPARE(view->model()->rowCount(), 2);
        QCOMPARE(columnTexts(*view, 1), (QStringList{"Rank 0", "Rank 1"}));
        QCOMPARE(columnTexts(*view, 3), (QStringList{"60.0 ms", "60.0 ms"}));
        QTest::mouseClick(view->viewport(), Qt::LeftButton, {}, view->visualRect(view->model()->index(0, 0)).center());
        QTRY_VERIFY(selectionLine(driver, "Waits for"));
        QVERIFY(selectionLine(driver, "Waits")->text().startsWith("6.00 ms"));
        QTest::mouseClick(selectionLine(driver, "Waits for"), Qt::LeftButton);
        const LocationId late = driver.state().selection().call.value().id.lane.location;
        QCOMPARE(driver.state().definitions()[late].process, ProcessId{2});
    }
};

WARPLINE_SUITE(window_analysis, WindowAnalysisTest)

} // namespace warpline::test

#include "window_analysis_test.moc"
