#include "app/gui/launcher/interface_offer.h"
#include "app/gui/launcher/run_history.h"
#include "tests/app/gui/launcher_driver.h"
#include "tests/support/suite.h"

#include <QCheckBox>
#include <QClipboard>
#include <QComboBox>
#include <QJsonArray>
#include <QJsonDocument>
#include <QLineEdit>
#include <QPlainTextEdit>
#include <QProcess>
#include <QScrollArea>
#include <QTest>

namespace warpline::test {

class LauncherDialogTest : public QObject {
    Q_OBJECT

    /// Deaf to interrupts, with a child in a session of its own whose pid it prints.
    static constexpr const char* stubborn = "trap '' INT TERM; setsid sleep 200 & echo $! ready; wait";

    static bool isAlive(const QString& pid)
    {
        QFile file("/proc/" + pid + "/stat");
        return file.open(QIODevice::ReadOnly) && !file.readAll().contains(") Z ");
    }

private slots:
    void init()
    {
        forgetSettings();
        forgetRuns();
    }

    void recordsOpensTheTraceAndKeepsTheSummaryInSight()
    {
        LauncherDriver driver;
        QVERIFY(!driver.push("Record"));
        driver.type("environment", "GREETING='good day'");
        driver.recordScript("echo \"$GREETING\" | tee said");
        QVERIFY(driver.waitForEnd() && driver.waitForTrace());
        QCOMPARE(driver.headline(), "The run has finished.");
        QVERIFY2(driver.output().startsWith("good day\n") && driver.output().contains("sh-trace"),
                 qPrintable(driver.output()));
        QVERIFY(QFile::exists(driver.folder.filePath("said")));

        QVERIFY(driver.push("Record Again") && driver.waitForEnd() && driver.waitForTrace());
        QVERIFY(QFile::exists(driver.folder.filePath("sh-trace-2/traces.otf2")));
        QVERIFY(driver.push("Show the Trace"));
        QVERIFY(!driver.dialog().isVisible());
    }

    void recordsRanksUnderMpirun()
    {
        const QString program = QCoreApplication::applicationDirPath() + "/launcher-ring";
        if (!QFile::exists(program) || !installedLaunchers().contains("mpirun"))
            QSKIP("Built without MPI");
        LauncherDriver driver;
        driver.type("program", program);
        driver.type("environment",
                    "OMPI_ALLOW_RUN_AS_ROOT=1 OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1 OMPI_MCA_btl=self,vader "
                    "OMPI_MCA_rmaps_base_oversubscribe=1 OMPI_MCA_oob_tcp_if_include=lo");
        QTest::keyClick(&driver.field<QComboBox>("launcher"), Qt::Key_Down);
        driver.type("ranks", "3");
        QVERIFY(driver.push("Record") && driver.waitForEnd());
        QVERIFY2(driver.waitForTrace(), qPrintable(driver.output()));
        QCOMPARE(driver.headline(), "The run has finished.");
        QCOMPARE(driver.state().definitions().processes.size(), 3U);
    }

    void theCopiedCommandRecordsTheSame()
    {
        LauncherDriver driver;
        QTRY_VERIFY_WITH_TIMEOUT(driver.dialog().findChild<QCheckBox*>("threads"), 60'000);
        QTest::keyClick(&driver.field<QCheckBox>("threads"), Qt::Key_Space);
        driver.type("program", "printenv");
        driver.type("arguments", "WORD WARPLINE_WITHOUT");
        driver.type("environment", "WORD=\"it's $5\"");
        driver.type("output", "my trace");
        QVERIFY(driver.push("Copy"));
        QProcess shell;
        shell.start("sh", {"-c", QApplication::clipboard()->text()});
        QVERIFY(shell.waitForFinished(60'000));
        QCOMPARE(shell.readAll(), "it's $5\nthreads\n");
        QVERIFY(QFile::exists(driver.folder.filePath("my trace")));
    }

    void showsEveryInterfaceOnASmallScreen()
    {
        QProcess list;
        list.start(recorderPath(), {"record", "--list", "--format", "json"});
        QVERIFY(list.waitForFinished(60'000));
        const auto offers = readInterfaceOffers(QJsonDocument::fromJson(list.readAll()).array());
        QVERIFY(offers.size() >= 16);
        LauncherDriver driver;
        QTRY_VERIFY_WITH_TIMEOUT(driver.dialog().findChild<QCheckBox*>("threads"), 60'000);
        driver.dialog().resize(1256, 680);
        for (const InterfaceOffer& offer : offers) {
            const auto* box = driver.dialog().findChild<QCheckBox*>(offer.name);
            QTRY_VERIFY2(box && box->isVisible(), qPrintable(offer.name));
            QCOMPARE(box->text(), offer.title);
            QCOMPARE(box->isEnabled(), offer.available);
            QCOMPARE(box->isChecked(), offer.available && offer.option.isEmpty());
        }
        const auto& scroller = *driver.dialog().findChild<QScrollArea*>();
        QTRY_COMPARE(scroller.widget()->size(), scroller.viewport()->size());
    }

    void recordsWithSampling()
    {
        LauncherDriver driver;
        QTRY_VERIFY_WITH_TIMEOUT(driver.field<QCheckBox>("sampling").isVisible(), 60'000);
        if (!driver.field<QCheckBox>("sampling").isEnabled())
            QSKIP("Built without sampling");
        driver.field<QCheckBox>("sampling").click();
        driver.type("sampling-value", "250");
        driver.recordScript("env true");
        QVERIFY(driver.field<QPlainTextEdit>("command").toPlainText().contains(" --sample --sample-rate 250 -- "));
        QVERIFY(driver.waitForEnd() && driver.waitForTrace());
        QCOMPARE(driver.headline(), "The run has finished.");
    }

    void aFailureIsShownAndItsTraceOpens()
    {
        LauncherDriver driver;
        driver.recordScript("env true; exit 3");
        QVERIFY(driver.waitForEnd() && driver.waitForTrace());
        QCOMPARE(driver.headline(), "The run failed with status 3.");
        QVERIFY(driver.dialog().isVisible());
    }

    void stopInterruptsFirst()
    {
        LauncherDriver driver;
        driver.recordScript("trap 'echo tidied; exit' INT; env echo ready; while sleep 0.1; do :; done");
        QVERIFY(driver.waitForOutput("ready") && driver.push("Stop"));
        QVERIFY(driver.waitForEnd() && driver.waitForTrace());
        QVERIFY(driver.output().contains("tidied"));
        QCOMPARE(driver.headline(), "The run was stopped.");
    }

    void aSecondStopKillsEverythingAndTheTraceOpens()
    {
        LauncherDriver driver;
        driver.recordScript(stubborn);
        QVERIFY(driver.waitForOutput("ready") && driver.push("Stop"));
        const QString child = driver.output().section(' ', 0, 0);
        QVERIFY(isAlive(child) && driver.push("Kill"));
        QVERIFY(driver.waitForEnd() && driver.waitForTrace());
        QTRY_VERIFY(!isAlive(child));
    }

    void closingDuringARunAsksAndLeavesNoOrphan()
    {
        LauncherDriver driver;
        driver.recordScript(stubborn);
        QVERIFY(driver.waitForOutput("ready"));
        const QString child = driver.output().section(' ', 0, 0);
        QTest::keyClick(&driver.dialog(), Qt::Key_Escape);
        QVERIFY(driver.push("Cancel"));
        QVERIFY(driver.dialog().isVisible() && isAlive(child));
        QVERIFY(!driver.window.close());
        QVERIFY(driver.push("Kill and Close"));
        QTRY_VERIFY(!driver.window.isVisible() && !driver.dialog().isVisible() && !isAlive(child));
    }

    void replacesARecordingOnlyAfterAsking()
    {
        LauncherDriver driver;
        driver.type("output", "run");
        driver.recordScript("env echo once >> count");
        QVERIFY(driver.waitForEnd() && driver.waitForTrace());
        QVERIFY(driver.push("Record Again") && driver.push("Cancel") && driver.waitForEnd());
        QCOMPARE(QFileInfo(driver.folder.filePath("count")).size(), 5);
        QVERIFY(driver.push("Record Again") && driver.push("Replace") && driver.waitForEnd());
        QCOMPARE(QFileInfo(driver.folder.filePath("count")).size(), 10);
        QVERIFY(driver.push("Show the Trace") && driver.waitForTrace());
    }

    void startsWithTheLatestRunAndOffersEarlierOnes()
    {
        rememberRun({.program = "older", .launcher = "gone", .ranks = 12});
        rememberRun({.program = "latest"});
        LauncherDriver driver;
        QCOMPARE(driver.field<QLineEdit>("program").text(), "latest");
        QTest::keyClick(&driver.field<QComboBox>("history"), Qt::Key_Down);
        QTest::keyClick(&driver.field<QComboBox>("history"), Qt::Key_Down);
        QVERIFY(driver.field<QPlainTextEdit>("command").toPlainText().endsWith("-- gone -n 12 older"));
    }
};

WARPLINE_SUITE(launcher_dialog, LauncherDialogTest)

} // namespace warpline::test

#include "launcher_dialog_test.moc"
