#include "tests/app/gui/window_driver.h"
#include "tests/support/rank_files.h"
#include "tests/support/suite.h"

#include <QApplication>
#include <QClipboard>
#include <QDropEvent>
#include <QLabel>
#include <QMimeData>
#include <QTest>
#include <QToolButton>

namespace warpline::test {

class WindowFollowingTest : public QObject {
    Q_OBJECT

    /// Each rank has a thread and a stream, and joins 100 microseconds after the one before.
    static void writeSteps(RankFiles& files)
    {
        for (int rank = 0; rank < 3; ++rank) {
            for (const int begin : {0, 1000}) {
                files.call(rank, "reduce_gradients", begin, begin + 300);
                files.kernel(rank, "ncclDevKernel_AllReduce", begin + 20, begin + 400 + 100 * rank, begin + 900);
            }
        }
    }

    static bool follow(const WindowDriver& driver, const QString& text)
    {
        QLabel* link = nullptr;
        const auto find = [&] {
            for (QLabel* label : driver.panel("selection")->findChildren<QLabel*>()) {
                if (label->isVisible() && label->property("role") == "link"
                    && label->text().remove(u'\x200b').startsWith(text))
                    link = label;
            }
            return link != nullptr;
        };
        // Until the details come, the panel shows the call that was selected before.
        if (!QTest::qWaitFor([&] { return driver.state().selection().details && find(); }))
            return false;
        QTest::mouseClick(link, Qt::LeftButton);
        return true;
    }

    static QToolButton* offer(const WindowDriver& driver, const QString& text)
    {
        for (QToolButton* button : driver.window.findChildren<QToolButton*>()) {
            if (button->isVisible() && button->text() == text)
                return button;
        }
        return nullptr;
    }

private slots:
    void init() { forgetSettings(); }

    void linksLeadFromAnOperatorToItsKernelToTheLastRankAndItsOperator()
    {
        RankFiles files;
        writeSteps(files);
        WindowDriver driver;
        QVERIFY(driver.open(QString::fromStdString(files.folder())));
        QVERIFY(!offer(driver, "Align ranks"));
        driver.click(LocationId{0}, Nanoseconds(200'000));
        QTRY_COMPARE(driver.timeline().launchedWork().count, 1U);
        QVERIFY(follow(driver, "ncclDevKernel_AllReduce"));
        QTRY_COMPARE(driver.timeline().collectives().size(), 1U);
        QCOMPARE(driver.timeline().collectives().front().participants.size(), 3U);
        QVERIFY(follow(driver, "Rank 2, 200"));
        QCOMPARE(driver.state().selection().call.value().start, Nanoseconds(600'000));
        QVERIFY(follow(driver, "reduce_gradients"));
        QCOMPARE(selectedName(driver.state()), "reduce_gradients");
        QCOMPARE(driver.state().selection().call.value().id.lane.location, LocationId{4});
    }

    void disagreeingClocksBringAnOfferThatTheMenuUndoes()
    {
        RankFiles files;
        files.setClock(1, 5'000'000);
        writeSteps(files);
        WindowDriver driver;
        QVERIFY(driver.open(QString::fromStdString(files.folder())));
        QVERIFY(offer(driver, "Align ranks") && driver.error().isEmpty());
        QTest::mouseClick(offer(driver, "Align ranks"), Qt::LeftButton);
        QVERIFY(driver.waitForTrace());
        QCOMPARE(driver.state().definitions().duration, Nanoseconds(1'900'000));
        QVERIFY(!offer(driver, "Align ranks"));
        QVERIFY(driver.choose({"View", "Align Ranks"}) && driver.waitForTrace());
        QCOMPARE(driver.state().definitions().duration, Nanoseconds(5'001'900'000));
        QCOMPARE(driver.state().range(), driver.state().definitions().wholeRange());
    }

    void droppedRankFilesAreOneTraceWithoutRowsForTheOthers()
    {
        RankFiles files;
        writeSteps(files);
        WindowDriver driver;
        QMimeData data;
        data.setUrls({QUrl::fromLocalFile(files.file(1).c_str()), QUrl::fromLocalFile(files.file(2).c_str())});
        QDragEnterEvent enter({50, 50}, Qt::CopyAction, &data, Qt::LeftButton, {});
        QCoreApplication::sendEvent(&driver.window, &enter);
        QDropEvent drop({50, 50}, Qt::CopyAction, &data, Qt::LeftButton, {});
        QCoreApplication::sendEvent(&driver.window, &drop);
        QVERIFY(driver.waitForTrace());
        QCOMPARE(driver.timeline().view().layout->rankOrder(), (std::vector{ProcessId{1}, ProcessId{2}}));
    }

    void aRefusalCanBeCopied()
    {
        const ScratchFolder folder;
        setContent(folder / "notes.txt", "no trace");
        WindowDriver driver;
        QVERIFY(!driver.open(QString::fromStdString(folder / "notes.txt")));
        QVERIFY(offer(driver, "Copy"));
        QTest::mouseClick(offer(driver, "Copy"), Qt::LeftButton);
        QVERIFY(QApplication::clipboard()->text().contains("notes.txt"));
    }
};

WARPLINE_SUITE(window_following, WindowFollowingTest)

} // namespace warpline::test

#include "window_following_test.moc"
