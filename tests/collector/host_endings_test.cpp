// How processes fork and end, and which endings count as a problem.
#include "tests/collector/recording_fixture.h"
#include "tests/support/suite.h"

#include <QTest>

#include <csignal>

namespace warpline::test {

class HostEndingsTest : public QObject {
    Q_OBJECT

    /// -1 if the command failed.
    static int problemsOf(const QStringList& command)
    {
        RecordingFixture run;
        return run.record(command).status == 0 ? static_cast<int>(run.info()["problems"].toArray().size()) : -1;
    }

private slots:
    void childForkedUnderTheLoadersLockRunsOn()
    {
#if !__GLIBC_PREREQ(2, 35)
        QSKIP("this glibc finds a module only under its lock");
#endif
        RecordingFixture run;
        QCOMPARE(run.record({testProgram("host-endings-instrumented"), "locked"}).status, 0);
        QCOMPARE(rowWhere(run.report("functions"), "name", "firstCalledInChild")["calls"].toInt(), 1);
    }

    void exitsInsideLibcAreOrdinary()
    {
        QCOMPARE(problemsOf({testProgram("host-endings"), "quick"}), 0);
        QCOMPARE(problemsOf({"sh", "-c", "\"$0\" daemon | cat", testProgram("host-endings")}), 0);
    }

    void closedPipeAndDismissedWorkerAreOrdinary()
    {
        const QString program = testProgram("host-endings");
        QCOMPARE(problemsOf({"sh", "-c", "\"$0\" raise $1; true", program, QString::number(SIGPIPE)}), 0);
        QCOMPARE(problemsOf({program, "worker", QString::number(SIGTERM)}), 0);
    }

    void killedProcessesLastUntilTheirDeath()
    {
        RecordingFixture run;
        run.record({"sh", "-c", "\"$0\" raise 9; kill -9 $$", testProgram("host-endings")});
        const QJsonArray functions = run.report("functions");
        const double child = rowWhere(functions, "name", "host-endings (program)")["inclusive_ns"].toDouble();
        QVERIFY(child > 0);
        QVERIFY(rowWhere(functions, "name", "sh (program)")["inclusive_ns"].toDouble() > child);
    }

    void otherFatalSignalsAreReported()
    {
        const QString program = testProgram("host-endings");
        QCOMPARE(problemsOf({program, "worker", QString::number(SIGKILL)}), 1);
        QCOMPARE(problemsOf({"sh", "-c", "\"$0\" raise $1; true", program, QString::number(SIGTERM)}), 1);
        QCOMPARE(problemsOf({testProgram("host-endings-instrumented"), "worker", QString::number(SIGTERM)}), 1);
    }
};

WARPLINE_SUITE(host_endings, HostEndingsTest)

} // namespace warpline::test

#include "host_endings_test.moc"
