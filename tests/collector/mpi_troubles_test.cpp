#include "tests/collector/mpi_run.h"
#include "tests/support/suite.h"

#include <QTest>

namespace warpline::test {

class MpiTroublesTest : public QObject {
    Q_OBJECT

private slots:
    void initTestCase_data() { MpiRun::addRowForEachMpi(); }

    void init()
    {
        if (!MpiRun().has("scenarios"))
            QSKIP("This MPI is not installed");
    }

    void aRankWithAnotherClockIsAligned()
    {
        MpiRun run;
        const QStringList shifted{"unshare", "--time", "--monotonic", "5000", "--fork"};
        if (run.run(shifted + QStringList{"true"}).status != 0)
            QSKIP("Time namespaces are not permitted");
        const QStringList rank{run.program("scenarios"), "ping"};
        QCOMPARE(run.record(run.launcher() << "-n"
                                           << "1" << rank << ":"
                                           << "-n"
                                           << "1" << shifted << rank)
                     .status,
                 0);
        QVERIFY(!run.problems().contains("not-recorded"));
        QCOMPARE(run.archiveFaults(), "");
        const QJsonArray messages = run.report("message-list");
        QCOMPARE(messages.size(), 20);
        for (const QJsonValue message : messages)
            QVERIFY(message["receive_ns"].toDouble() > message["send_ns"].toDouble() - 5e6);
    }

    void theSurvivorIsShownWhereItHung_data()
    {
        QTest::addColumn<QString>("death");
        for (const char* name : {"abort", "kill"})
            QTest::newRow(name) << name;
    }

    void theSurvivorIsShownWhereItHung()
    {
        QFETCH(QString, death);
        MpiRun run;
        run.environment["OMPI_MCA_odls_base_sigkill_timeout"] = "0";
        QVERIFY(run.recordRanks(2, "scenarios", {death}).status > 0);
        QCOMPARE(run.archiveFaults(), "");
        QVERIFY(run.problems().contains("unmatched-send"));
        QCOMPARE(run.report("message-list").size(), 20);
        QCOMPARE(run.events(R"re(^ENTER +0 .*Region: "(\w+)")re").last(), "MPI_Ssend");
        QCOMPARE(run.calls("MPI_Abort"), death == "abort" ? 1 : 0);
    }

    void aRankWithoutTheCollectorHangsNobody()
    {
        MpiRun run;
        const QStringList rank{run.program("scenarios"), "ping"};
        const QStringList bare{"env", "-u", "LD_PRELOAD"};
        QCOMPARE(run.record(run.launcher() << "-n"
                                           << "2" << rank << ":"
                                           << "-n"
                                           << "1" << bare << rank)
                     .status,
                 0);
        QCOMPARE(run.problems(), QStringList{"not-recorded"});
        QCOMPARE(run.report("message-list").size(), 20);
        QCOMPARE(run.calls("MPI_Barrier"), 2);
        QCOMPARE(run.events("^MPI_COLLECTIVE"), QStringList());
    }

    void aDelayPairsOnlyEndsThatBelongTogether()
    {
        MpiRun run;
        const RunOutcome outcome
            = run.recordRanks(2, "scenarios", {"straddle"}, {"--delay", "2s", "--duration", "600ms"});
        QCOMPARE(outcome.status, 0);
        if (outcome.out.contains("late"))
            QSKIP("The machine is too busy to keep the schedule");
        QCOMPARE(run.problems(), QStringList());
        QCOMPARE(run.events(R"(^MPI_SEND .*Length: (\d+))").join(' '), "6 7 9");
        QCOMPARE(run.events(R"(^MPI_I?RECV .*Length: (\d+))").join(' '), "6 7 9");
        QCOMPARE(run.events(R"(COLLECTIVE.*Operation: (\w+))"), QStringList(2, "BCAST"));
    }

    void aSizeCapLeavesNoUnmatchedEnds()
    {
        MpiRun run;
        QCOMPARE(run.recordRanks(2, "scenarios", {"flood"}, {"--max-size", "2MB"}).status, 0);
        QCOMPARE(run.problems(), QStringList{"recording-stopped"});
        const QStringList sent = run.events(R"(^MPI_SEND .*Length: (\d+))");
        QVERIFY(!sent.isEmpty() && sent.size() < 61'000);
        QCOMPARE(run.events(R"(^MPI_RECV .*Length: (\d+))"), sent);
    }

    void callsPassThroughWhenMpiIsOff()
    {
        MpiRun run;
        const RunOutcome outcome = run.recordRanks(2, "scenarios", {"ping"}, {"--without", "mpi"});
        QCOMPARE(outcome.status, 0);
        QCOMPARE(run.events("^MPI_|MPI_Init"), QStringList());
    }

    void aProgramThatOnlyProbesForMpiRuns()
    {
        MpiRun run;
        const RunOutcome outcome = run.record({testProgram("mpi_probing")});
        QCOMPARE(outcome.status, 0);
        QCOMPARE(outcome.out, "initialised 0\n");
    }

    void anUnknownMpiGetsEveryArgument()
    {
        MpiRun run;
        const RunOutcome outcome = run.record({testProgram("mpi_probing"), testProgram("mpi_unknown.so")});
        QCOMPARE(outcome.status, 0);
        QCOMPARE(outcome.out, "initialised 0\nresult 6612\n");
        QVERIFY2(outcome.err.contains("mpi_unknown.so is neither Open MPI nor MPICH"), qPrintable(outcome.err));
    }
};

WARPLINE_SUITE(mpi_troubles, MpiTroublesTest);

} // namespace warpline::test

#include "mpi_troubles_test.moc"
