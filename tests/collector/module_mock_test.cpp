// GPU counters and NCCL without a GPU, through the stand-in for CUPTI.
#include "tests/collector/module_reports.h"

namespace warpline::test {

class ModuleMockTest : public QObject {
    Q_OBJECT

    const QString m_program = testProgram("cuda-mock-modules");

private slots:
    void initTestCase() { WARPLINE_NEEDS_PROGRAM("cuda-mock-modules"); }

    void sampledCountersAddUp()
    {
        RecordingFixture run;
        QCOMPARE(
            run.record({m_program},
                       {"--gpu-counters", "dram__bytes_read.sum,sm__cycles_active.avg.pct_of_peak_sustained_elapsed"})
                .status,
            0);
        QCOMPARE(run.archiveFaults(), "");
        QCOMPARE(columnsOf(run.report("counters"), {"unit", "samples", "min", "max"}), "bytes 5 0 4000 | % 4 50 50");
    }

    void kernelCountersAreColumns()
    {
        RecordingFixture run;
        QCOMPARE(run.record({m_program}, {"--kernel-counters", "default"}).status, 0);
        QCOMPARE(run.archiveFaults(), "");
        QCOMPARE(
            columnsOf(run.report("kernels"),
                      {"name", "total_ns", "dram__bytes_read.sum", "sm__throughput.avg.pct_of_peak_sustained_elapsed"}),
            "first 2000 2000 50 | second 1000 1000 50");
    }

    void kernelsThatCuptiMissesAreReported()
    {
        RecordingFixture run;
        run.environment["MOCK_CUPTI_MISSES_KERNELS"] = "1";
        QCOMPARE(run.record({m_program}, {"--kernel-counters", "default"}).status, 0);
        QVERIFY(cudaProblemsOf(run).contains("Kernels have no counters"));
    }

    void refusedCountersAreAbsentWithTheirReason()
    {
        for (const char* option : {"--gpu-counters", "--kernel-counters"}) {
            RecordingFixture run;
            run.environment["MOCK_CUPTI_IS_RESTRICTED"] = "1";
            QCOMPARE(run.record({m_program}, {option, "default"}).status, 0);
            QVERIFY(cudaProblemsOf(run).contains("only administrators"));
            QCOMPARE(run.report("counters").size(), 0);
            QCOMPARE(sumOver(run.report("kernels"), ""), 3);
        }
    }

    void anUnknownMetricIsRefusedBeforeTheProgramStarts()
    {
        RecordingFixture run;
        run.environment["WARPLINE_CUPTI"] = testProgram("cuda/mock/libcupti.so.13");
        const RunOutcome outcome = run.record({"echo", "started"}, {"--kernel-counters", "default,dram_bytes"});
        QCOMPARE(outcome.status, 2);
        QCOMPARE(outcome.out, "");
        QVERIFY(outcome.err.contains("'dram_bytes'"));
        QCOMPARE(run.record({"true"}, {"--kernel-counters", "default", "--gpu-counters", "default"}).status, 2);
    }

    void ncclOperationsBelongToTheirKernels()
    {
        RecordingFixture run;
        QCOMPARE(run.record({m_program, "nccl"}).status, 0);
        QCOMPARE(run.archiveFaults(), "");
        QCOMPARE(cudaProblemsOf(run), "");
        QJsonArray collectives = run.report("collectives");
        QCOMPARE(
            columnsOf({rowWhere(collectives, "operation", "allreduce"), rowWhere(collectives, "operation", "bcast")},
                      {"communicator", "count", "bytes", "total_ns"}),
            "NCCL 0xabc 1 8000 2000000 | NCCL 0xabc 1 200 2000000");
        QCOMPARE(columnsOf(run.report("message-list"), {"communicator", "bytes"}), "NCCL 0xabc 30");
    }
};

WARPLINE_SUITE(module_mock, ModuleMockTest)

} // namespace warpline::test

#include "module_mock_test.moc"
