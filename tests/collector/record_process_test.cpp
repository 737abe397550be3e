// `warpline record` does no harm: the command sees what it would see without it, and so does whoever started it.
#include "tests/collector/recording_fixture.h"
#include "tests/support/suite.h"

#include <QTest>

#include <csignal>
#include <fcntl.h>
#include <unistd.h>

namespace warpline::test {

class RecordProcessTest : public QObject {
    Q_OBJECT

    static QStringList counting(int number) { return {testProgram("launch_probe"), QString::number(number)}; }

    /// What `warpline record` has written to the `alive` file of the only process, or 0.
    static qint64 lastSeen(const RecordingFixture& fixture)
    {
        qint64 time = 0;
        // Not a walk of the whole recording, in which `record` makes and removes folders as it starts.
        std::error_code notYet;
        for (const auto& process : std::filesystem::directory_iterator(fixture.folder() / "journals", notYet)) {
            if (exists(process.path() / "alive", notYet))
                contentOf(process.path() / "alive").copy(reinterpret_cast<char*>(&time), sizeof time);
        }
        return time;
    }

private slots:
    void streamsAndStatusPassThrough()
    {
        RecordingFixture fixture;
        const auto outcome
            = fixture.run(fixture.recordCommand({"sh", "-c", "cat; echo err >&2; exit 7"}, {"--quiet"}), "in");
        QCOMPARE(outcome.status, 7);
        QCOMPARE(outcome.out, "in");
        QCOMPARE(outcome.err, "err\n");
        QCOMPARE(fixture.archiveFaults(), "");
    }

    void argumentsAreNotInterpreted()
    {
        const auto outcome = RecordingFixture().record({"printf", "%s|", "[a,b]", "", "--", "--help", "info", "a b"});
        QCOMPARE(outcome.out, "[a,b]||--|--help|info|a b|");
    }

    void noDescriptorOfOursReachesTheProgram()
    {
        RecordingFixture fixture;
        const QStringList command{"env", "-i", "/bin/ls", "/proc/self/fd"};
        QCOMPARE(fixture.record(command).out, fixture.run(command).out);
    }

    void ignoredAndBlockedSignalsAreInherited()
    {
        RecordingFixture fixture;
        const QStringList starter{"env", "--ignore-signal=HUP,CHLD,PIPE", "--block-signal=USR2"};
        const QStringList command{"grep", "^Sig[BI]", "/proc/self/status"};
        const auto recorded = fixture.run(starter + fixture.recordCommand(command));
        QCOMPARE(recorded.status, 0);
        QCOMPARE(recorded.out, fixture.run(starter + command).out);
    }

    void deathBySignalPassesThrough_data()
    {
        QTest::addColumn<int>("number");
        for (const int number : {SIGINT, SIGTERM, SIGSEGV, SIGKILL})
            QTest::addRow("%d", number) << number;
    }

    void deathBySignalPassesThrough()
    {
        QFETCH(const int, number);
        RecordingFixture fixture;
        const auto outcome = fixture.record({"sh", "-c", QString("ulimit -c 0; kill -%1 $$").arg(number)});
        QVERIFY(outcome.signalled);
        QCOMPARE(outcome.status, 128 + number);
        QCOMPARE(fixture.archiveFaults(), "");
    }

    void signalReachesTheProgramOnce_data()
    {
        QTest::addColumn<int>("number");
        QTest::addColumn<bool>("toGroup");
        // A real-time signal is queued, so a doubled one cannot hide.
        for (const int number : {SIGINT, SIGTERM, SIGHUP, SIGUSR1, SIGRTMIN + 1}) {
            QTest::addRow("%d to record", number) << number << false;
            QTest::addRow("%d to the group", number) << number << true;
        }
    }

    void signalReachesTheProgramOnce()
    {
        QFETCH(const int, number);
        QFETCH(const bool, toGroup);
        RecordingFixture fixture;
        const pid_t recorder = fixture.start(fixture.recordCommand(counting(number))).processId();
        QVERIFY(fixture.waitForOutput("ready"));
        kill(toGroup ? -recorder : recorder, number);
        QVERIFY(fixture.waitForOutput("got"));
        kill(recorder, SIGRTMAX);
        QCOMPARE(fixture.finish().status, 1);
        QCOMPARE(fixture.archiveFaults(), "");
    }

    void ctrlCOnATerminalReachesTheProgramOnce()
    {
        const int terminal = posix_openpt(O_RDWR | O_NOCTTY | O_CLOEXEC);
        QVERIFY(terminal >= 0 && unlockpt(terminal) == 0);
        RecordingFixture fixture;
        // A session's leader makes the first terminal that it opens its own.
        const QStringList onTerminal{"sh", "-c", R"(exec "$@" <"$0")", ptsname(terminal)};
        const QStringList command = QStringList{"sh", "-c", R"(test -t 0 && exec "$@")", "sh"} + counting(SIGINT);
        const pid_t recorder = fixture.start(onTerminal + fixture.recordCommand(command)).processId();
        QVERIFY(fixture.waitForOutput("ready"));
        QCOMPARE(write(terminal, "\x03", 1), 1);
        QVERIFY(fixture.waitForOutput("got"));
        kill(recorder, SIGRTMAX);
        QCOMPARE(fixture.finish().status, 1);
        QCOMPARE(fixture.archiveFaults(), "");
        close(terminal);
    }

    void hungProgramHasALengthWhenAllAreKilled()
    {
        RecordingFixture fixture;
        const pid_t recorder = fixture.start(fixture.recordCommand(counting(SIGUSR1))).processId();
        QTRY_VERIFY_WITH_TIMEOUT(lastSeen(fixture) > 0, 60'000);
        const qint64 first = lastSeen(fixture);
        QTRY_VERIFY_WITH_TIMEOUT(lastSeen(fixture) > first + 300'000'000, 60'000);
        kill(-recorder, SIGKILL);
        fixture.finish();
        QVERIFY(fixture.info()["duration_ns"].toDouble() >= 300e6);
    }

    void programOutlivesAKilledRecorderAndKeepsItsFolder()
    {
        RecordingFixture fixture;
        const pid_t recorder = fixture.start(fixture.recordCommand(counting(SIGUSR1))).processId();
        QVERIFY(fixture.waitForOutput("ready"));
        kill(recorder, SIGKILL);
        const pid_t program = fixture.finish().out.split(' ').last().toInt();
        const auto second = fixture.record({"true"}, {"--force"});
        QCOMPARE(kill(program, SIGKILL), 0);
        QCOMPARE(second.status, 2);
        QVERIFY(!rowWhere(fixture.report("functions"), "name", "count_signals").isEmpty());
    }

    void usersOwnPreloadAndOptionsAreKept()
    {
        RecordingFixture fixture;
        fixture.environment["LD_PRELOAD"] = "libm.so.6";
        fixture.environment["ASAN_OPTIONS"] = "verify_asan_link_order=0:verbosity=0";
        const QString out = fixture.record({"printenv", "LD_PRELOAD", "ASAN_OPTIONS"}).out;
        QVERIFY2(out.contains(":libm.so.6\n") && out.endsWith(":verbosity=0\n"), qPrintable(out));
    }

    void sanitizedProgramStarts() { QCOMPARE(RecordingFixture().record({testProgram("launch_asan")}).status, 0); }

    void staticProgramRunsAndIsExplained()
    {
        RecordingFixture fixture;
        const auto outcome = fixture.record({testProgram("launch_static")});
        QCOMPARE(outcome.status, 0);
        QVERIFY2(outcome.err.contains("statically linked"), qPrintable(outcome.err));
        QVERIFY(!exists(fixture.folder()));
    }
};

WARPLINE_SUITE(record_process, RecordProcessTest)

} // namespace warpline::test

#include "record_process_test.moc"
