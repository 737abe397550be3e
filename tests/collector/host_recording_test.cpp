#include "tests/collector/recording_fixture.h"
#include "tests/support/suite.h"

#include <QTest>

#include <csignal>

namespace warpline::test {

class HostRecordingTest : public QObject {
    Q_OBJECT

    static QStringList instrumented(const QStringList& arguments)
    {
        return QStringList{testProgram("host-instrumented")} + arguments;
    }

private slots:
    void threadsOfAPlainProgramGetRows()
    {
        RecordingFixture run;
        QCOMPARE(run.record({testProgram("host-plain"), "threads"}).status, 0);
        QCOMPARE(run.archiveFaults(), "");
        QCOMPARE(run.problemKinds(), QStringList());
        QCOMPARE(run.info()["locations"].toInt(), 5);
        const QJsonArray functions = run.report("functions");
        QCOMPARE(callsOf(functions, "worker (thread)"), 3);
        QCOMPARE(callsOf(functions, "pthread_create"), 4);
        QCOMPARE(callsOf(functions, "pthread_join"), 4);
        QVERIFY(run.run({"otf2-print", "-G", "run/traces.otf2"}).out.contains("Thread 1 (pack)"));
    }

    void functionsAreCountedOnEveryThreadAndHaveTheirSource()
    {
        RecordingFixture run;
        QCOMPARE(run.record(instrumented({"threads"})).status, 0);
        QCOMPARE(run.archiveFaults(), "");
        QCOMPARE(run.problemKinds(), QStringList());
        const QJsonArray functions = run.report("functions");
        QCOMPARE(callsOf(functions, "tiny"), 300);
        QCOMPARE(callsOf(functions, "worker"), 3);
        QCOMPARE(callsOf(functions, "main"), 1);
        QVERIFY(run.run({"otf2-print", "-G", "run/traces.otf2"}).out.contains("tests/programs/host/host_user.c"));
    }

    void forkedAndExecutedChildrenAreProcesses()
    {
        RecordingFixture run;
        QCOMPARE(run.record(instrumented({"children"})).status, 0);
        QCOMPARE(run.archiveFaults(), "");
        QCOMPARE(run.problemKinds(), QStringList());
        QCOMPARE(run.info()["processes"].toInt(), 3);
        QCOMPARE(callsOf(run.report("functions"), "tiny"), 112);
        QCOMPARE(callsOf(run.report("functions", {"--ranks", "0"}), "tiny"), 2);
        QCOMPARE(callsOf(run.report("functions"), "fork"), 2);
    }

    void shellAroundTheProgramIsNoRow()
    {
        RecordingFixture run;
        QCOMPARE(run.record(QStringList{"sh", "-c", "\"$@\"; /bin/true", "sh"} + instrumented({"repeat", "5"})).status,
                 0);
        QCOMPARE(run.info()["processes"].toInt(), 1);
    }

    void signalHandlersLeaveTheCallsWhole()
    {
        RecordingFixture run;
        QCOMPARE(run.record(instrumented({"signals"}), {"--no-throttle"}).status, 0);
        QCOMPARE(run.problemKinds(), QStringList());
        QCOMPARE(callsOf(run.report("functions"), "tiny"), 300'000);
    }

    void callsLeftByLongjmpDoNotPileUp()
    {
        RecordingFixture run;
        QCOMPARE(run.record(instrumented({"jumps"})).status, 0);
        QCOMPARE(callsOf(run.report("functions"), "approach"), 50);
        int depth = 0;
        int deepest = 0;
        for (const QString& line : run.run({"otf2-print", "run/traces.otf2"}).out.split('\n'))
            deepest = std::max(deepest, depth += int{line.startsWith("ENTER")} - int{line.startsWith("LEAVE")});
        QVERIFY2(deepest >= 5 && deepest <= 7, qPrintable(QString::number(deepest)));
    }

    void exceptionsPassAndNamesAreFilteredAsUsersWriteThem()
    {
        RecordingFixture run;
        QCOMPARE(
            run.record({testProgram("host-throwing")}, {"--exclude", "solver::*", "--include", "solver::fail"}).status,
            0);
        const QJsonArray functions = run.report("functions");
        QCOMPARE(callsOf(functions, "solver::fail(int)"), 10);
        QCOMPARE(callsOf(functions, "solver::advance(int)"), 0);
    }

    void reusedAddressGetsTheNewLibrarysName()
    {
        RecordingFixture run;
        QCOMPARE(
            run.record(instrumented({"plugins", testProgram("libhost-first.so"), testProgram("libhost-second.so")}))
                .status,
            0);
        const QJsonArray functions = run.report("functions");
        QCOMPARE(callsOf(functions, "first_plugin"), 1);
        QCOMPARE(callsOf(functions, "second_plugin"), 1);
    }

    void closedDescriptorsAndAChangedFolderLoseNothing()
    {
        RecordingFixture run;
        QCOMPARE(run.record(instrumented({"hostile", "90000"})).status, 0);
        QCOMPARE(callsOf(run.report("functions"), "tiny"), 90'000);
    }

    void tinyFunctionIsThrottledAndSaidToBe()
    {
        RecordingFixture run;
        const RunOutcome outcome = run.record(instrumented({"repeat", "5000"}), {"--throttle", "1000,1s"});
        QVERIFY2(outcome.err.contains("tiny"), qPrintable(outcome.err));
        QCOMPARE(callsOf(run.report("functions"), "tiny"), 1000);
        QCOMPARE(run.problemKinds(), QStringList{"throttled-function"});
    }

    void sizeCapStopsTheRecordingAndNotTheProgram()
    {
        RecordingFixture run;
        const RunOutcome outcome = run.record(instrumented({"repeat", "1000000"}),
                                              {"--no-throttle", "--max-size", "1MB", "--keep-journals"});
        QCOMPARE(outcome.status, 0);
        QCOMPARE(outcome.out, "done\n");
        QCOMPARE(run.problemKinds(), QStringList{"recording-stopped"});
        std::uintmax_t bytes = 0;
        for (const auto& file : filesUnder(run.folder() / "journals"))
            bytes += std::filesystem::file_size(file);
        QVERIFY2(bytes > 900'000 && bytes < 1'010'000, qPrintable(QString::number(bytes)));
    }

    void fileSizeLimitRaisesNoSignal()
    {
        RecordingFixture run;
        QCOMPARE(run.record(instrumented({"limited", "50000"})).status, 0);
        QCOMPARE(run.problemKinds(), QStringList{"recording-stopped"});
    }

    void fullDiskLeavesTheProgramRunningAndTheJournalsReadable()
    {
        RecordingFixture run;
        const QStringList isolated{"unshare", "--map-root-user", "--mount", "sh", "-c"};
        const QString mount = "mkdir -p small && mount -t tmpfs -o size=24m none small";
        if (run.run(isolated + QStringList{mount}).status != 0)
            QSKIP("a small file system cannot be mounted here");
        const QString script = mount + " && cd small && \"$@\" && cp -r run ..";
        const RunOutcome outcome
            = run.run(isolated + QStringList{script, "sh"}
                      + RecordingFixture::recordCommand(instrumented({"repeat", "1000000"}), {"--no-throttle"}));
        QCOMPARE(outcome.status, 0);
        QVERIFY2(outcome.err.contains("The journals are kept"), qPrintable(outcome.err));
        QCOMPARE(outcome.out, "done\n");
        QCOMPARE(run.problemKinds(), QStringList{"recording-stopped"});
        QVERIFY(callsOf(run.report("functions"), "tiny") > 10'000);
    }

    void windowKeepsTheCallsThatWereOpenAtItsStart()
    {
        RecordingFixture run;
        QCOMPARE(run.record(instrumented({"naps", "100"}), {"--delay", "1s", "--duration", "200ms"}).status, 0);
        QCOMPARE(run.archiveFaults(), "");
        QCOMPARE(run.problemKinds(), QStringList());
        QVERIFY(std::abs(run.info()["duration_ns"].toDouble() - 200e6) < 1e6);
        const QJsonArray functions = run.report("functions");
        QCOMPARE(callsOf(functions, "main"), 1);
        QVERIFY(callsOf(functions, "nap") >= 1 && callsOf(functions, "nap") <= 11);
    }

    void delayPastTheEndIsExplained()
    {
        RecordingFixture run;
        QVERIFY(run.record(instrumented({"repeat", "5"}), {"--delay", "1000s"}).err.contains("never came on"));
        QCOMPARE(run.archiveFaults(), "");
        QCOMPARE(run.problemKinds(), QStringList{"not-recorded"});
    }

    void killedRecordingOpensFromItsJournalsAlone()
    {
        RecordingFixture run;
        const auto leader = static_cast<pid_t>(
            run.start(RecordingFixture::recordCommand(instrumented({"hang", "1234"}))).processId());
        QVERIFY(run.waitForOutput("done"));
        kill(-leader, SIGKILL);
        run.finish();
        const auto before = filesUnder(run.folder());
        QVERIFY(!std::filesystem::exists(run.folder() / "traces.otf2"));
        QCOMPARE(callsOf(run.report("functions"), "tiny"), 1234);
        QCOMPARE(run.problemKinds(), QStringList{"interrupted-process"});
        QCOMPARE(filesUnder(run.folder()), before);
    }
};

WARPLINE_SUITE(host_recording, HostRecordingTest)

} // namespace warpline::test

#include "host_recording_test.moc"
