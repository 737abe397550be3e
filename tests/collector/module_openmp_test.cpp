// OpenMP, with GCC's runtime and through OMPT.
#include "tests/collector/module_reports.h"

namespace warpline::test {

class OpenMpTest : public QObject {
    Q_OBJECT

    static void addCompilers()
    {
        QTest::addColumn<QString>("program");
        QTest::newRow("gcc") << "openmp-gcc";
        QTest::newRow("clang") << "openmp-clang";
    }

private slots:
    void countsEveryConstruct_data() { addCompilers(); }
    void countsEveryConstruct()
    {
        QFETCH(QString, program);
        WARPLINE_NEEDS_PROGRAM(program);
        RecordingFixture run;
        QCOMPARE(run.record({testProgram(program)}).out, "110\n");
        QCOMPARE(run.archiveFaults(), "");
        QCOMPARE(cudaProblemsOf(run), "");
        QCOMPARE(run.info()["locations"].toInt(), 3);
        const QJsonArray functions = run.report("functions");
        QCOMPARE(columnsOf({rowWhere(functions, "name", "!$omp parallel @constructs.c:20")}, {"group", "calls"}),
                 "OpenMP 15");
        QCOMPARE(sumOver(functions, "!$omp implicit barrier @constructs.c:20"), 15);
        QCOMPARE(sumOver(functions, "!$omp parallel"), 17);
        QCOMPARE(sumOver(functions, "!$omp critical"), 30);
        QCOMPARE(sumOver(functions, "!$omp task @"), 20);
        QCOMPARE(sumOver(functions, "!$omp taskwait"), 5);
        if (program == "openmp-clang") {
            QCOMPARE(sumOver(functions, "!$omp barrier @constructs.c:30"), 15);
            QCOMPARE(sumOver(functions, "!$omp for"), 15);
            QCOMPARE(sumOver(functions, "!$omp single"), 5);
            QCOMPARE(sumOver(functions, "omp_set_lock"), 16);
        } else {
            QCOMPARE(sumOver(functions, "!$omp barrier"), 15);
        }
    }

    void workersLeaveTheBarrierWithTheirTeam_data() { addCompilers(); }
    void workersLeaveTheBarrierWithTheirTeam()
    {
        QFETCH(QString, program);
        WARPLINE_NEEDS_PROGRAM(program);
        RecordingFixture run;
        QCOMPARE(run.record({testProgram(program), "wait"}).status, 0);
        QVERIFY(sumOver(run.report("functions"), "!$omp implicit barrier", "inclusive_ns") > 60'000'000);
        const QString serial = QString("%1ns").arg(run.info()["duration_ns"].toInteger() - 300'000'000);
        QCOMPARE(sumOver(run.report("functions", {"--from", serial}), "!$omp"), 0);
    }

    void nestsTeams_data() { addCompilers(); }
    void nestsTeams()
    {
        QFETCH(QString, program);
        WARPLINE_NEEDS_PROGRAM(program);
        RecordingFixture run;
        run.environment = {{"OMP_MAX_ACTIVE_LEVELS", "2"}, {"OMP_WAIT_POLICY", "passive"}};
        QCOMPARE(run.record({testProgram(program), "nest"}).status, 0);
        QCOMPARE(cudaProblemsOf(run), "");
        QCOMPARE(sumOver(run.report("functions"), "!$omp parallel"), 82);
        QCOMPARE(onPaths(run.report("call-tree"), ".*barrier[^;]*;!.omp parallel.*"), 0);
    }

    void aRangeAroundARegionStaysOnItsThread()
    {
        WARPLINE_NEEDS_PROGRAM("openmp-ranges");
        RecordingFixture run;
        QCOMPARE(run.record({testProgram("openmp-ranges")}).status, 0);
        QCOMPARE(run.archiveFaults(), "");
        QCOMPARE(run.info()["locations"].toInt(), 2);
        QCOMPARE(onPaths(run.report("call-tree"), "[^;]*;step;!.omp parallel[^;]*;share"), 1);
    }

    void throttlesTinyTasks_data() { addCompilers(); }
    void throttlesTinyTasks()
    {
        QFETCH(QString, program);
        WARPLINE_NEEDS_PROGRAM(program);
        RecordingFixture run;
        QCOMPARE(run.record({testProgram(program), "spawn"}, {"--throttle", "100,1s"}).out, "1000\n");
        const QJsonArray functions = run.report("functions");
        QVERIFY(sumOver(functions, "!$omp task") > 100 && sumOver(functions, "!$omp task") < 200);
        QVERIFY(sumOver(functions, "!$omp task", "inclusive_ns") > 20'000'000);
        QVERIFY(cudaProblemsOf(run).contains("!$omp task"));
    }

    void eachLibraryKeepsItsOwnRuntime()
    {
        WARPLINE_NEEDS_PROGRAM("openmp-loader");
        RecordingFixture run;
        const QStringList command{testProgram("openmp-loader"), testProgram("libopenmp-other-plugin.so"),
                                  testProgram("libopenmp-plugin.so")};
        QCOMPARE(run.run(command).out, "100\n3\n");
        QCOMPARE(run.record(command).out, "100\n3\n");
        QCOMPARE(sumOver(run.report("functions"), "!$omp parallel"), 8);
    }

    void showsTargetRegions()
    {
        WARPLINE_NEEDS_PROGRAM("openmp-target");
        RecordingFixture run;
        QCOMPARE(run.record({testProgram("openmp-target")}).status, 0);
        const QJsonArray functions = run.report("functions");
        QCOMPARE(sumOver(functions, "!$omp target @"), 3);
        QCOMPARE(sumOver(functions, "!$omp target enter data"), 1);
        QCOMPARE(sumOver(functions, "!$omp target update"), 1);
    }

    void yieldsToTheUsersTool()
    {
        WARPLINE_NEEDS_PROGRAM("openmp-clang");
        RecordingFixture run;
        run.environment["OMP_TOOL_LIBRARIES"] = "libtheirs.so";
        QVERIFY(run.record({testProgram("openmp-clang")}).err.contains("another tool is using OMPT"));
    }

    void canBeLeftOut()
    {
        WARPLINE_NEEDS_PROGRAM("openmp-gcc");
        RecordingFixture run;
        QCOMPARE(run.record({testProgram("openmp-gcc")}, {"--without", "openmp"}).out, "110\n");
        QCOMPARE(sumOver(run.report("functions"), "!$omp"), 0);
    }
};

WARPLINE_SUITE(module_openmp, OpenMpTest)

} // namespace warpline::test

#include "module_openmp_test.moc"
