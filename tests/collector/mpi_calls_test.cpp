#include "tests/collector/mpi_run.h"
#include "tests/support/suite.h"

#include <QTest>

namespace warpline::test {

class MpiCallsTest : public QObject {
    Q_OBJECT

private slots:
    void initTestCase_data() { MpiRun::addRowForEachMpi(); }

    void init()
    {
        if (!MpiRun().has("messages"))
            QSKIP("This MPI is not installed");
    }

    void everyFormOfMessageIsMatched()
    {
        MpiRun run;
        const RunOutcome outcome = run.recordRanks(2, "messages");
        QVERIFY2(outcome.status == 0, qPrintable(outcome.err));
        QCOMPARE(run.problems(), QStringList());
        const QJsonArray messages = run.report("message-list");
        QCOMPARE(messages.size(), outcome.out.toInt());
        for (const QJsonValue message : messages) {
            QCOMPARE(message["bytes"], message["tag"]);
            QCOMPARE(message["receiver"].toInt(), 1);
        }
        QCOMPARE(run.events(R"(^MPI_I?RECV .*Tag: (\d+), Length: \1\b)").size(), messages.size());
        QCOMPARE(run.events("^MPI_ISEND_COMPLETE").size(), run.events("^MPI_ISEND ").size());
        QCOMPARE(run.events("^MPI_REQUEST_CANCELLED").size(), 2);
        QCOMPARE(run.info()["locations"].toInt(), 2);
    }

    void communicatorsAndCollectivesAreKnownOnAllRanks()
    {
        MpiRun run;
        QCOMPARE(run.recordRanks(3, "collectives").status, 0);
        QCOMPARE(run.problems(), QStringList());
        QStringList names;
        for (const QJsonValue message : run.report("message-list")) {
            QCOMPARE(message["sender"].toInt(), 2);
            QCOMPARE(message["receiver"].toInt(), 0);
            names << message["communicator"].toString();
        }
        QCOMPARE(names.join(' '), "dup idup split create group cart inter merge");
        QCOMPARE(run.calls("MPI_Neighbor_allgather"), 3);
        QCOMPARE(run.events(R"(Operation: REDUCE_SCATTER_BLOCK, .*"inter".*Sent: (\d+))"), QStringList(3, "8"));

        const std::map<QString, int> bytes{{"BARRIER", 0},     {"BCAST", 24},          {"GATHER", 8},
                                           {"GATHERV", 12},    {"SCATTER", 12},        {"SCATTERV", 12},
                                           {"ALLGATHER", 36},  {"ALLGATHERV", 36},     {"ALLTOALL", 36},
                                           {"ALLTOALLV", 36},  {"ALLTOALLW", 36},      {"REDUCE", 12},
                                           {"ALLREDUCE", 108}, {"REDUCE_SCATTER", 36}, {"REDUCE_SCATTER_BLOCK", 36},
                                           {"SCAN", 24},       {"EXSCAN", 12}};
        for (const auto& [operation, expected] : bytes) {
            for (const char* direction : {"Sent", "Received"}) {
                const QStringList parts
                    = run.events("Operation: " + operation + ", .*MPI_COMM_WORLD.*" + direction + R"(: (\d+))");
                QCOMPARE(parts.size(), operation == "BARRIER" ? 6 : 3);
                QCOMPARE(parts[0].toInt() + parts[1].toInt() + parts[2].toInt(), expected);
            }
        }
    }

    void oneSidedAndFileOperationsHaveTheirBytes()
    {
        MpiRun run;
        QCOMPARE(run.recordRanks(2, "windows_and_files").status, 0);
        QCOMPARE(run.problems(), QStringList());
        QCOMPARE(run.events(R"(^RMA_PUT .*Bytes: (\d+))"), QStringList(4, "8"));
        QCOMPARE(run.events(R"(^RMA_GET .*Bytes: (\d+))"), QStringList(2, "12"));
        QCOMPARE(run.events("^RMA_ATOMIC").size(), 6);
        QCOMPARE(run.events("^RMA_OP_COMPLETE").size(), 12);
        QCOMPARE(run.events(R"(^IO_OPERATION_COMPLETE .*data.bin.*Result: (\d+))").join(' '), "16 16 16 16 16 16 8 8");
        QCOMPARE(run.calls("MPI_Barrier"), 2); // Those inside MPI-IO are not the program's.
        QCOMPARE(run.calls("MPI_Allreduce"), 0);
    }

    void fortranIsRecordedOnce_data()
    {
        QTest::addColumn<QString>("binding");
        for (const char* name : {"mpifh", "use_mpi", "f08"})
            QTest::newRow(name) << name;
    }

    void fortranIsRecordedOnce()
    {
        QFETCH(QString, binding);
        MpiRun run;
        if (!run.has(binding))
            QSKIP("There is no Fortran compiler");
        QCOMPARE(run.recordRanks(2, binding).status, 0);
        QCOMPARE(run.problems(), QStringList());
        const QJsonArray functions = run.report("functions");
        for (const QString name :
             {"Init", "Comm_dup", "Sendrecv", "Irecv", "Isend", "Waitall", "Allreduce", "Barrier", "Finalize"})
            QCOMPARE(rowWhere(functions, "name", "MPI_" + name)["calls"].toInt(), 2);
        QCOMPARE(rowWhere(run.report("messages"), "sender", 1)["bytes"].toInt(), 32);
        QCOMPARE(run.events(R"(ALLREDUCE.*Sent: (\d+))"), QStringList(2, "4"));
    }

    void mpi4pyLoadsItsMpiLate()
    {
        MpiRun run;
        const QString python = "/usr/bin/python3";
        RunOutcome vendor
            = run.run({python, "-c",
                       "import mpi4py; mpi4py.rc.initialize = False; from mpi4py import MPI; print(MPI.get_vendor())"});
        if (!vendor.out.remove(' ').contains(run.abi, Qt::CaseInsensitive))
            QSKIP("There is no mpi4py for this MPI");
        QCOMPARE(run.record(run.launcher() << "-n"
                                           << "2" << python << testProgram("mpi_objects.py"))
                     .status,
                 0);
        QCOMPARE(run.problems(), QStringList());
        QCOMPARE(run.calls("MPI_Mprobe"), 5);
        QCOMPARE(run.report("message-list").size(), 5);
    }

    void threadsCommunicateAtOnce()
    {
        MpiRun run;
        QCOMPARE(run.recordRanks(1, "scenarios", {"threads"}).status, 0);
        QCOMPARE(run.problems(), QStringList());
        QCOMPARE(run.report("message-list").size(), 800);
        QCOMPARE(run.info()["locations"].toInt(), 5);
    }

    void deviceBuffersAreMarked()
    {
        MpiRun run;
        const QString driver = QString::fromStdString(run.scratch() / "libcuda.so.mock");
        QVERIFY(QFile::copy(testProgram("mpi_driver.so"), driver));
        QCOMPARE(run.recordRanks(1, "scenarios", {"device", driver}).status, 0);
        QCOMPARE(run.events(R"("buffer".*"device")").size(), 1);
    }
};

WARPLINE_SUITE(mpi_calls, MpiCallsTest);

} // namespace warpline::test

#include "mpi_calls_test.moc"
