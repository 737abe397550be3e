// The whole path of CUDA without a GPU: a stand-in for CUPTI feeds the real library under `warpline record`.
#include "model/query/details.h"
#include "model/query/trace.h"
#include "tests/collector/cuda_reports.h"
#include "tests/support/compare.h"
#include "tests/support/suite.h"

namespace warpline::test {

class CudaMockTest : public QObject {
    Q_OBJECT

    static RunOutcome play(RecordingFixture& run, const QString& scenario, const QStringList& options = {})
    {
        return run.record({testProgram("cuda-mock-13"), scenario}, options);
    }

    static QString kernelsOf(const RecordingFixture& run) { return columnsOf(run.report("launches"), {"name"}); }

    /// "Name: value; " for the first of a function's longest calls.
    QString factsOf(const QString& function) const
    {
        const ScratchCache cache;
        const Trace trace = Trace::open(m_all->folder());
        QString text;
        const Definitions& definitions = trace.definitions();
        std::vector<FunctionId> named;
        for (std::size_t i = 0; i < definitions.functions.size(); ++i) {
            if (definitions.functions[i].name == function.toStdString())
                named.push_back(static_cast<FunctionId>(i));
        }
        const std::optional<Call> call = queryLongestCall(trace, named, {definitions.wholeRange()});
        for (const Fact& fact : call ? queryCallDetails(trace, call->id).facts : std::vector<Fact>{})
            text += QString::fromStdString(fact.name + ": " + fact.value + "; ");
        return text;
    }

    std::unique_ptr<RecordingFixture> m_all;

private slots:
    void initTestCase()
    {
        if (!QFile::exists(testProgram("cuda-mock-13")))
            QSKIP("Built without CUDA");
        m_all = std::make_unique<RecordingFixture>();
        QCOMPARE(play(*m_all, "all").status, 0);
        QCOMPARE(m_all->archiveFaults(), "");
        QCOMPARE(cudaProblemsOf(*m_all), "");
    }

    void overlappingKernelsKeepTheirLengthsOnOneStream()
    {
        QCOMPARE(columnsOf(m_all->report("launches"), {"name", "stream", "duration_ns"}),
                 "solve(float*) 7 1000000 | early 7 1000000 | node 7 50000 | node 7 50000 | node 7 50000");
    }

    void theCuptiOfCuda12GivesTheSameWork()
    {
        RecordingFixture run;
        QCOMPARE(run.record({testProgram("cuda-mock-12"), "all"}).status, 0);
        QCOMPARE(cudaProblemsOf(run), "");
        QCOMPARE(kernelsOf(run), kernelsOf(*m_all));
        QCOMPARE(run.report("transfers"), m_all->report("transfers"));
        QCOMPARE(rowWhere(run.report("functions"), "name", "cudaLaunchKernel")["calls"], 2);
        QVERIFY(rowWhere(run.report("functions"), "name", "cudaGetDevice").isEmpty());
    }

    void theCuptiOfCuda12IsNeverRefusedABuffer()
    {
        RecordingFixture run;
        QCOMPARE(run.record({testProgram("cuda-mock-12"), "flood"}, {"--exclude", "flood"}).status, 0);
        QCOMPARE(cudaProblemsOf(run), "");
    }

    void theSummaryCountsTheEventsOfTheTrace()
    {
        RecordingFixture run;
        const QString summary = play(run, "all").err;
        QVERIFY2(summary.contains(QString(" %1 events").arg(run.info()["events"].toInteger())), qPrintable(summary));
    }

    void kernelsHaveTheirGeometry()
    {
        const QJsonObject solve = m_all->report("launches").first().toObject();
        QCOMPARE(columnsOf({solve}, {"grid", "block", "registers", "shared_bytes"}), "4x3x2 128x1x1 40 1024");
        QCOMPARE(factsOf("solve(float*)"), "Correlation: 1; Launch: cooperative; ");
    }

    void graphNodesShareTheirLaunch()
    {
        QStringList delays;
        for (const auto& row : m_all->report("launches"))
            delays << QString::number(row.toObject()["start_ns"].toInteger() - row.toObject()["launch_ns"].toInteger());
        QCOMPARE(delays.join(' '), "10000 494000 100000 200000 300000");
        QCOMPARE(factsOf("node"), "Correlation: 3; Graph: 5; Graph node: 0; ");
    }

    void copiesHaveDirectionAndMemoryKind()
    {
        QCOMPARE(columnsOf(m_all->report("transfers"), {"direction", "count", "bytes"}),
                 "HtoD 2 5096 | DtoH 1 2000 | DtoD 1 3000 | PtoP 1 4000");
        QCOMPARE(factsOf("Memcpy HtoD"), "Correlation: 4; Source memory: pageable; ");
        const QJsonArray functions = m_all->report("functions");
        QCOMPARE(rowWhere(functions, "name", "Memset")["group"], "Copy");
        QCOMPARE(rowWhere(functions, "name", "Unified memory GPU page faults")["group"], "GPU sync");
    }

    void trivialCallsAreLeftOutAndPollsFolded()
    {
        const QJsonArray functions = m_all->report("functions");
        QVERIFY(rowWhere(functions, "name", "cudaGetDevice").isEmpty());
        QCOMPARE(rowWhere(functions, "name", "cudaLaunchKernel")["group"], "CUDA API");
        QCOMPARE(rowWhere(functions, "name", "cudaEventQuery")["calls"], 1);
        QCOMPARE(factsOf("cudaEventQuery"), "Correlation: 1099; Polls: 1000; ");
    }

    void aWaitSaysWhatItIsFor()
    {
        QCOMPARE(factsOf("cudaEventRecord"),
                 "Correlation: 20; Dependency: event follows stream; Stream: 9; Event: 1; Event record: 20; ");
        QCOMPARE(factsOf("cudaStreamWaitEvent"),
                 "Correlation: 21; Dependency: stream waits for event; Stream: 7; Event: 1; Event record: 20; ");
    }

    void memoryInUseIsACounter()
    {
        const QJsonObject memory = rowWhere(m_all->report("counters"), "counter", "GPU 0 memory in use");
        QCOMPARE(columnsOf({memory}, {"samples", "min", "max"}), "3 500 1000");
        QVERIFY(memory["location"].toString().contains("Mock GPU"));
    }

    void streamsHaveTheirNames()
    {
        const ScratchCache cache;
        const Trace trace = Trace::open(m_all->folder());
        std::string names;
        for (const Location& location : trace.definitions().locations)
            names += location.kind == LocationKind::Stream ? location.name + "; " : "";
        COMPARE_TEXT(names, "GPU 0 · stream 7 (halo); GPU 0 · unified memory; ");
    }

    void keepsWhatItShould_data()
    {
        QTest::addColumn<QString>("scenario");
        QTest::addColumn<QStringList>("options");
        QTest::addColumn<QString>("kernels");
        QTest::addColumn<QString>("problem");
        const auto row = [](const char* name, const char* scenario, const QStringList& options, const char* kernels,
                            const char* problem) { QTest::newRow(name) << scenario << options << kernels << problem; };
        row("a forked child leaves CUPTI alone", "fork", {}, "first", "");
        row("a device reset flushes", "reset", {}, "first", "");
        row("the profiler range", "range", {"--profiler-range"}, "inside | queued", "");
        row("the range is not asked for", "range", {}, "first | inside | after | queued", "");
        row("a filter", "range", {"--exclude", "after"}, "first | inside | queued", "");
        row("untimed records", "untimed", {}, "first", "untimed");
        row("full buffers", "flood", {"--exclude", "flood"}, "first", "GPU records");
        row("taken over", "taken-after", {}, "first", "took CUPTI over");
        row("taken over with the clock", "taken-after-with-clock", {}, "first", "took CUPTI over");
    }

    void keepsWhatItShould()
    {
        QFETCH(QString, scenario);
        QFETCH(QStringList, options);
        QFETCH(QString, kernels);
        QFETCH(QString, problem);
        RecordingFixture run;
        QCOMPARE(play(run, scenario, options).status, 0);
        QCOMPARE(run.archiveFaults(), "");
        QCOMPARE(kernelsOf(run), kernels);
        const QString problems = cudaProblemsOf(run);
        QVERIFY2(problem.isEmpty() ? problems.isEmpty() : problems.contains(problem), qPrintable(problems));
    }

    void aKilledProcessShowsWhereItHung()
    {
        RecordingFixture run;
        QCOMPARE(play(run, "hang").status, 137);
        QCOMPARE(run.archiveFaults(), "");
        QCOMPARE(kernelsOf(run), "first");
        const QJsonArray functions = run.report("functions");
        QVERIFY(rowWhere(functions, "name", "cudaDeviceSynchronize")["inclusive_ns"].toInteger() > 100'000'000);
        QCOMPARE(rowWhere(functions, "name", "GPU BUFFER FLUSH")["group"], "Overhead");
    }

    void withoutCuptiTheProgramRunsOn_data()
    {
        QTest::addColumn<QString>("scenario");
        QTest::addColumn<QString>("variable");
        QTest::addColumn<QString>("reason");
        const auto row = [](const char* name, const char* scenario, const char* variable, const char* reason) {
            QTest::newRow(name) << scenario << variable << reason;
        };
        row("taken", "taken-before", "UNUSED=1", "another tool (Other profiler)");
        row("missing", "fork", "WARPLINE_CUPTI=/no/such/file", "cannot be loaded");
        row("an earlier version", "fork", "MOCK_CUPTI_VERSION=17", "CUPTI has version 17");
        row("a later version", "fork", "MOCK_CUPTI_VERSION=140000", "needs that of CUDA 12 or 13");
    }

    void withoutCuptiTheProgramRunsOn()
    {
        QFETCH(QString, scenario);
        QFETCH(QString, variable);
        QFETCH(QString, reason);
        RecordingFixture run;
        run.environment[variable.section('=', 0, 0)] = variable.section('=', 1);
        const RunOutcome outcome = play(run, scenario);
        QCOMPARE(outcome.status, 0);
        QVERIFY(outcome.out.endsWith("done\n"));
        QVERIFY2(outcome.err.count(reason) == 1, qPrintable(outcome.err));
    }
};

WARPLINE_SUITE(cuda_mock, CudaMockTest)

} // namespace warpline::test

#include "cuda_mock_test.moc"
