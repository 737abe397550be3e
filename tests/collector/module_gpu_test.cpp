// GPU counters, the call paths of launches, NCCL and NVSHMEM. Needs a GPU.
#include "tests/collector/module_reports.h"

namespace warpline::test {

class ModuleGpuTest : public QObject {
    Q_OBJECT

    static constexpr double streamedBytes = 5.0 * (1 << 30);

    static bool hasPackage(const char* name)
    {
        return RecordingFixture()
                   .run({"python3", "-c", QString("import importlib.util as u; exit(not u.find_spec('%1'))").arg(name)})
                   .status
            == 0;
    }

    static QString script(const char* name) { return QString(WARPLINE_PROGRAMS_DIR "/cuda/") + name; }

    const QString m_program = testProgram("cuda-bounds");

private slots:
    void initTestCase()
    {
        if (!QFile::exists(m_program) || RecordingFixture().run({m_program}).status != 0)
            QSKIP("Needs an NVIDIA GPU and nvcc");
    }

    void kernelCountersTellMemoryFromComputation()
    {
        if (!offerOf("kernel-counters")["available"].toBool())
            QSKIP("Needs the right to read counters");
        RecordingFixture run;
        QCOMPARE(run.record({m_program}, {"--kernel-counters", "default"}).status, 0);
        QCOMPARE(run.archiveFaults(), "");
        QCOMPARE(cudaProblemsOf(run), "");
        const QJsonArray kernels = run.report("kernels");
        const QJsonObject stream = rowWhere(kernels, "short_name", "stream");
        const QJsonObject compute = rowWhere(kernels, "short_name", "compute");
        const QString memory = "dram__throughput.avg.pct_of_peak_sustained_elapsed";
        const QString cores = "sm__throughput.avg.pct_of_peak_sustained_elapsed";
        QCOMPARE(columnsOf({stream, compute}, {"calls"}), "5 | 5");
        QVERIFY(std::abs(stream["dram__bytes_read.sum"].toDouble() / streamedBytes - 1) < 0.1);
        QVERIFY(std::abs(stream["dram__bytes_write.sum"].toDouble() / streamedBytes - 1) < 0.1);
        QVERIFY(stream[memory].toDouble() > 2 * stream[cores].toDouble());
        QVERIFY(compute[cores].toDouble() > 10 * compute[memory].toDouble());
    }

    void sampledCountersFallOnTheirKernels()
    {
        if (!offerOf("gpu-counters")["available"].toBool())
            QSKIP("Needs the right to read counters");
        RecordingFixture run;
        QCOMPARE(run.record({m_program}, {"--gpu-counters", "default", "--gpu-power"}).status, 0);
        QCOMPARE(run.archiveFaults(), "");
        QCOMPARE(cudaProblemsOf(run), "");
        const QJsonArray all = run.report("counters");
        QVERIFY(std::abs(rowWhere(all, "counter", "dram__bytes_read.sum")["max"].toDouble() / streamedBytes - 1) < 0.1);
        QVERIFY(rowWhere(all, "counter", "Power")["min"].toDouble() > 1);
        QVERIFY(rowWhere(all, "counter", "SM clock")["max"].toDouble() > 1e8);

        // A millisecond into the last kernel, which only computes, the reading is over.
        const QJsonObject last = run.report("launches").last().toObject();
        const qint64 start = last["start_ns"].toInteger();
        const QJsonArray late = run.report("counters",
                                           {"--from", QString("%1ns").arg(start + 1'000'000), "--to",
                                            QString("%1ns").arg(start + last["duration_ns"].toInteger())});
        const QJsonObject read = rowWhere(late, "counter", "dram__bytes_read.sum");
        QVERIFY(read["max"].toDouble() - read["min"].toDouble() < 1e7);
        QVERIFY(rowWhere(late, "counter", "sm__cycles_active.avg.pct_of_peak_sustained_elapsed")["min"].toDouble()
                > 80);
    }

    void aLaunchKnowsItsLine()
    {
        RecordingFixture run;
        QCOMPARE(run.record({m_program}, {"--sample"}).status, 0);
        QCOMPARE(columnsOf({run.report("launches").first()}, {"source", "path"}),
                 "bounds.cu:24 cuda-bounds (program);main;advance(float*, float*);cudaLaunchKernel");
    }

    void pytorchsCollectivesHaveTheirBytes_data()
    {
        QTest::addColumn<int>("ranks");
        QTest::newRow("alone") << 1;
        QTest::newRow("two ranks") << 2;
    }

    void pytorchsCollectivesHaveTheirBytes()
    {
        QFETCH(int, ranks);
        if (!hasPackage("torch"))
            QSKIP("Needs PyTorch");
        RecordingFixture run;
        const RunOutcome outcome = run.record({"python3", script("collectives.py"), QString::number(ranks)});
        QVERIFY2(outcome.status == 0, qPrintable(outcome.err));
        QCOMPARE(run.archiveFaults(), "");
        const QJsonArray collectives = run.report("collectives");
        QCOMPARE(
            columnsOf({rowWhere(collectives, "operation", "allreduce"), rowWhere(collectives, "operation", "bcast")},
                      {"count", "bytes"}),
            QString("3 %1 | 1 1000").arg(12'000 * ranks));
        QCOMPARE(columnsOf(run.report("messages"), {"sender", "receiver", "bytes"}), ranks == 1 ? "" : "0 1 1000");
        QCOMPARE(rowWhere(run.report("functions"), "name", "NCCL: ncclAllReduce")["group"].toString(), "NCCL");
        if (ranks > 1)
            QCOMPARE(rowWhere(collectives, "operation", "allreduce")["total_ns"].toInteger(),
                     sumOver(run.report("kernels"), "ncclDevKernel_AllReduce", "total_ns"));
    }

    void showsNvshmemsHostCalls()
    {
        if (!hasPackage("nvidia.nvshmem"))
            QSKIP("Needs NVIDIA's package of NVSHMEM");
        RecordingFixture run;
        const RunOutcome outcome = run.record({"python3", script("symmetric.py")});
        QVERIFY2(outcome.status == 0, qPrintable(outcome.err));
        const QJsonArray functions = run.report("functions");
        QCOMPARE(columnsOf({rowWhere(functions, "name", "NVSHMEM: nvshmem_putmem")}, {"group", "calls"}), "NVSHMEM 3");
        QCOMPARE(sumOver(functions, "NVSHMEM: nvshmem_malloc"), 2);
    }
};

WARPLINE_SUITE(module_gpu, ModuleGpuTest)

} // namespace warpline::test

#include "module_gpu_test.moc"
