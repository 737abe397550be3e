// OpenACC, OpenCL and Kokkos. They run on the host here, and on a GPU where their programs find one.
#include "tests/collector/module_reports.h"

namespace warpline::test {

class OffloadTest : public QObject {
    Q_OBJECT

private slots:
    void countsOpenAccConstructs_data()
    {
        QTest::addColumn<QString>("program");
        QTest::newRow("c") << "openacc-c";
        QTest::newRow("fortran") << "openacc-fortran";
    }

    void countsOpenAccConstructs()
    {
        QFETCH(QString, program);
        WARPLINE_NEEDS_PROGRAM(program);
        RecordingFixture run;
        QCOMPARE(run.record({testProgram(program)}).out, "4\n");
        QCOMPARE(run.archiveFaults(), "");
        QCOMPARE(cudaProblemsOf(run), "");
        const QJsonArray functions = run.report("functions");
        const QString loop = QString("!$acc parallel @constructs.%1:10").arg(program.endsWith('c') ? "c" : "f90");
        QCOMPARE(columnsOf({rowWhere(functions, "name", loop)}, {"group", "calls"}), "OpenACC 4");
        QCOMPARE(sumOver(functions, "!$acc update"), 2);
        QCOMPARE(sumOver(functions, "!$acc data (enter)"), 1);
        QCOMPARE(sumOver(functions, "!$acc data (exit)"), 1);
        if (run.report("kernels").isEmpty())
            return;
        const QJsonArray tree = run.report("call-tree");
        QCOMPARE(sumOver(run.report("kernels"), ""), 4);
        QCOMPARE(onPaths(tree, ".*!.acc parallel[^;]*;cuLaunchKernel"), 4);
        QCOMPARE(onPaths(tree, ".*!.acc update.*;cuMemcpyDtoH"), 2);
    }

    void putsOpenClWorkOnOurClock()
    {
        WARPLINE_NEEDS_PROGRAM("opencl-queues");
        RecordingFixture run;
        run.environment["POCL_CACHE_DIR"] = QString::fromStdString(run.scratch() / "pocl");
        const RunOutcome outcome = run.record({testProgram("opencl-queues")});
        if (outcome.status == 77 || !offerOf("opencl")["available"].toBool())
            QSKIP("Needs an OpenCL device, and a loader that takes layers");
        // The result, the error of a bad read, no profiling flag, and no profiling information.
        QCOMPARE(outcome.out.section('\n', 0, 0), "5 -30 0 -7");
        QCOMPARE(run.archiveFaults(), "");
        QCOMPARE(cudaProblemsOf(run), "");
        QCOMPARE(run.info()["gpu_streams"].toInt(), 2);
        QCOMPARE(columnsOf(run.report("transfers"), {"direction", "bytes"}), "HtoD 4096 | DtoH 1024 | DtoD 2048");
        const QJsonArray functions = run.report("functions");
        QCOMPARE(columnsOf({rowWhere(functions, "name", "clEnqueueNDRangeKernel")}, {"group", "calls"}),
                 "OpenCL API 6");
        QCOMPARE(sumOver(functions, "Memset"), 1);

        const QJsonArray launches = run.report("launches");
        QCOMPARE(launches.size(), 6);
        QCOMPARE(columnsOf({launches.last()}, {"name", "stream", "grid", "block", "registers", "duration_ns"}),
                 "add 1 16x1x1 64x1x1  " + outcome.out.section('\n', 1, 1));
        for (const auto& launch : launches)
            QVERIFY(launch.toObject()["start_ns"].toInteger() >= launch.toObject()["launch_ns"].toInteger(INT64_MAX));
        // The queue was finished before the last launch.
        QVERIFY(launches[4].toObject()["start_ns"].toInteger() < launches[5].toObject()["launch_ns"].toInteger());

        if (!offerOf("sampling")["available"].toBool())
            return;
        QCOMPARE(run.record({testProgram("opencl-queues")}, {"--sample", "--force"}).status, 0);
        QCOMPARE(columnsOf({run.report("launches").first()}, {"source", "path"}),
                 "queues.c:37 opencl-queues (program);main;clEnqueueNDRangeKernel");
    }

    void namesKokkosKernelsAndAddsNoFence()
    {
        WARPLINE_NEEDS_PROGRAM("kokkos-kernels");
        RecordingFixture run;
        const RunOutcome alone = run.run({testProgram("kokkos-kernels")});
        const RunOutcome recorded = run.record({testProgram("kokkos-kernels")}, {"--quiet"});
        QVERIFY(alone.out.startsWith("6000 "));
        QCOMPARE(recorded.out + recorded.err, alone.out + alone.err);
        QCOMPARE(run.archiveFaults(), "");
        const QJsonArray tree = run.report("call-tree");
        QCOMPARE(onPaths(tree, "[^;]*;solve;axpy"), 3);
        QCOMPARE(onPaths(tree, "[^;]*;solve;norm"), 1);
        QCOMPARE(onPaths(tree, "[^;]*;solve;Kokkos::deep_copy"), 3);
        QCOMPARE(onPaths(tree, "[^;]*;Unlabelled"), 1);
        QCOMPARE(rowWhere(run.report("functions"), "name", "axpy")["group"].toString(), "Kokkos");
    }
};

WARPLINE_SUITE(module_offload, OffloadTest)

} // namespace warpline::test

#include "module_offload_test.moc"
