// Records real CUDA programs. Needs a GPU.
#include "tests/collector/cuda_reports.h"
#include "tests/support/compare.h"
#include "tests/support/suite.h"

namespace warpline::test {

class CudaGpuTest : public QObject {
    Q_OBJECT

    const QString m_program = testProgram("cuda-features");

private slots:
    void initTestCase()
    {
        if (!QFile::exists(m_program) || RecordingFixture().run({m_program, "probe"}).status != 0)
            QSKIP("Needs an NVIDIA GPU and nvcc");
    }

    void recordsEveryKindOfWork()
    {
        RecordingFixture run;
        QCOMPARE(run.record({m_program}).status, 0);
        QCOMPARE(run.archiveFaults(), "");
        QCOMPARE(cudaProblemsOf(run), "");
        const QJsonArray kernels = run.report("kernels");
        QCOMPARE(callsOf(kernels, "graphNode()"), 12);
        QCOMPARE(callsOf(kernels, "together()"), 1);
        QCOMPARE(callsOf(kernels, "overlapping()"), 3);
        QVERIFY(rowWhere(kernels, "name", "overlapping()")["min_ns"].toInteger() > 990'000);
        const QJsonArray launches = run.report("launches");
        QCOMPARE(columnsOf({launches.first()}, {"grid", "block", "shared_bytes"}), "4x3x2 8x4x2 256");
        for (const auto& launch : launches)
            QVERIFY(!launch.toObject()["launch_ns"].isNull());
        QCOMPARE(columnsOf(run.report("transfers"), {"direction", "bytes"}),
                 "HtoD 1048576 | DtoH 1048576 | DtoD 1048576");
    }

    void followsTheProfilerRange()
    {
        RecordingFixture run;
        QCOMPARE(run.record({m_program, "range"}, {"--profiler-range"}).status, 0);
        QCOMPARE(callsOf(run.report("kernels"), "work(long)"), 3);
    }

    void survivesADeviceReset()
    {
        RecordingFixture run;
        QCOMPARE(run.record({m_program, "reset"}).status, 0);
        QCOMPARE(callsOf(run.report("kernels"), "work(long)"), 2);
    }

    void aKillLosesAboutASecondAtMost()
    {
        RecordingFixture run;
        QCOMPARE(run.record({m_program, "kill"}).status, 137);
        QCOMPARE(run.archiveFaults(), "");
        QVERIFY(callsOf(run.report("kernels"), "work(long)") >= 90);
        QCOMPARE(callsOf(run.report("functions"), "cudaDeviceSynchronize"), 1);
    }
};

WARPLINE_SUITE(cuda_gpu, CudaGpuTest)

} // namespace warpline::test

#include "cuda_gpu_test.moc"
