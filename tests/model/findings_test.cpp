#include "model/analysis/diagnosis.h"
#include "model/analysis/phases.h"
#include "model/export/findings_writer.h"
#include "tests/support/compare.h"
#include "tests/support/rank_files.h"
#include "tests/support/small_trace.h"
#include "tests/support/suite.h"

#include <sstream>

namespace warpline::test {

class FindingsTest : public QObject {
    Q_OBJECT

    /// Calls of 90 ns, one every 100 ns.
    static std::string rounds(int from, int count)
    {
        std::string script;
        for (int i = 0; i < count; ++i)
            script += fmt::format(" {}+step {}-step ", from + 100 * i, from + 100 * i + 90);
        return script;
    }

    static std::string textOf(TimeRange range) { return fmt::format("{}-{}", range.from.count(), range.to.count()); }
    static std::string steadyOf(const std::string& script)
    {
        return textOf(querySteadyState(SmallTrace().calls(0, script).open()));
    }

    /// Start-up to 2000, steady state to 3000, wind-down to 3100.
    static Trace phased()
    {
        return SmallTrace()
            .calls(0, "0+MPI_Init 2000-MPI_Init" + rounds(2000, 10) + "3000+MPI_Finalize 3100-MPI_Finalize")
            .open();
    }

    template <int Percent>
    static std::vector<Finding> costing(const Trace&, const Scope& scope, const std::stop_token&)
    {
        return {{.kind = "late-rank",
                 .title = std::to_string(Percent),
                 .sentence = "=\x1b[2J " + fmt::format("{:x^60} {:y^60}", "", ""),
                 .advice = "Mend it.",
                 .cost = scope.range.length() * Percent / 100,
                 .evidence = {{"All of it", scope.range}}}};
    }

    static Diagnosis diagnosed(const Trace& trace, std::optional<TimeRange> range = {})
    {
        const std::array<Detector, 3> detectors{costing<4>, costing<6>, costing<20>};
        return diagnoseWith(detectors, trace, {range.value_or(trace.definitions().wholeRange())});
    }

    static std::string listOf(const Diagnosis& diagnosis)
    {
        std::string text;
        for (const Finding& finding : diagnosis.findings)
            text += fmt::format("{} {}; ", phaseName(finding.phase), finding.cost.count());
        return text;
    }

private slots:
    void aTraceWithoutSetUpIsAllSteadyState()
    {
        QCOMPARE(steadyOf("0+main" + rounds(50, 20) + "2100-main"), "0-2101");
        QCOMPARE(steadyOf("0+main 10-main"), "0-11");
    }

    void theSteadyStateLiesBetweenTheLastRankInAndTheLastRankOut()
    {
        SmallTrace trace(2);
        trace.calls(0, "0+MPI_Init 500-MPI_Init 700+MPI_Finalize 1000-MPI_Finalize");
        trace.calls(1, "0+MPI_Init_thread 520-MPI_Init_thread 900+MPI_Finalize 1000-MPI_Finalize");
        QCOMPARE(textOf(querySteadyState(trace.open())), "520-900");
    }

    void aRunThatNeverLeavesMpiInitIsLookedAtWhole() { QCOMPARE(steadyOf("0+MPI_Init 500-MPI_Init"), "0-501"); }

    void largeWorkBeforeAndAfterTheLoopIsNotSteady()
    {
        QCOMPARE(steadyOf("0+read 5000-read" + rounds(5000, 20) + "7000+save 9000-save"), "5000-6990");
    }

    void aFewShortCallsAreNoLoop() { QCOMPARE(steadyOf("0+solve 50000-solve" + rounds(50000, 3)), "0-50291"); }

    void aLongLoopIsFoundFromItsEnds()
    {
        SmallTrace trace;
        trace.calls(0, "0+read 5000000-read" + rounds(5'000'000, 210'000) + "26000000+save 30000000-save");
        QCOMPARE(textOf(querySteadyState(trace.open())), "5000000-25999990");
    }

    void modulesThatLoadEarlyAreStartUpButLaterOnesAreNot()
    {
        RankFiles files;
        files.call(0, "cuCtxCreate_v2", 0, 1000);
        files.kernel(0, "k", 1000, 1002, 1090);
        files.call(0, "cuModuleLoadData", 1100, 1300);
        for (int i = 0; i < 100; ++i)
            files.kernel(0, "k", 1300 + 100 * i, 1302 + 100 * i, 1400 + 100 * i);
        files.call(0, "cuModuleLoadData", 4010, 4090);
        files.call(0, "cudaDeviceReset", 11400, 11500);
        QCOMPARE(textOf(querySteadyState(Trace::open(files.folder()))), "1300000-11400000");
    }

    void aLibraryThatLoadsInsideAnOrdinaryCallIsStartUp()
    {
        std::vector<std::string> events;
        const auto add = [&](const char* category, const char* name, int process, int start, int length) {
            events.push_back(fmt::format(R"({{"ph":"X","cat":"{}","name":"{}","pid":{},"tid":7,"ts":{},"dur":{}}})",
                                         category, name, process, start, length));
        };
        for (int i = 0; i < 20; ++i) {
            const int start = 100 * i + (i > 2 ? 50'000 : 0);
            add("kernel", "k", 0, start, 80);
            add("cuda_runtime", "cudaFree", 100, start + 85, i == 2 ? 50'005 : 5);
        }
        const ScratchFolder folder;
        std::ofstream(folder.path() / "run.json")
            << fmt::format(R"({{"schemaVersion":1,"traceEvents":[{}]}})", fmt::join(events, ","));
        QCOMPARE(querySteadyState(Trace::open(folder.path())).from.count(), 50'290'000);
    }

    void uploadsAndDownloadsAroundTheLoopAreNotSteady()
    {
        std::string script = "0+cudaMemcpy 3000-cudaMemcpy 3000+cudaMemcpy 6000-cudaMemcpy";
        for (int start = 6000; start < 8000; start += 100)
            script += fmt::format("{} {}+cudaMemcpy {}-cudaMemcpy", rounds(start, 1), start + 90, start + 100);
        QCOMPARE(steadyOf(script + " 8000+cudaMemcpy 11000-cudaMemcpy"), "6000-8000");
    }

    void cheapFindingsAreDroppedAndTheRestRanked()
    {
        QCOMPARE(listOf(diagnosed(phased())), "start-up 400; steady state 200; steady state 60; ");
    }

    void aWindowKeepsThePhasesOfTheRun()
    {
        const Trace trace = phased();
        const auto in = [&](int from, int to) { return diagnosed(trace, {{Nanoseconds(from), Nanoseconds(to)}}); };
        QCOMPARE(listOf(in(2200, 2700)), "steady state 100; steady state 30; ");
        QCOMPARE(listOf(in(0, 1000)), "start-up 200; ");
        QCOMPARE(phasesText(trace.definitions(), in(0, 1000)), "The window takes 1.00 µs, all of it start-up.");
        QCOMPARE(textOf(in(1500, 2500).steady), "2000-2500");
        QCOMPARE(listOf(in(5000, 6000)), "");
    }

    void problemsBecomeCaveats()
    {
        QVERIFY(diagnosed(phased()).caveats.empty());
        const Diagnosis diagnosis = diagnosed(SmallTrace(2).receive(1, 0, 10, 8).send(0, 1, 500, 8).open());
        QCOMPARE(diagnosis.caveats.size(), 1U);
        QVERIFY(diagnosis.caveats[0].find("backward-message: 1") != std::string::npos);
        QVERIFY(diagnosis.findings.at(0).caveat.starts_with(diagnosis.caveats[0]));
    }

    void waitsThatCannotBeSeenAreNoAllClear()
    {
        SmallTrace bare(2);
        const Trace trace
            = bare.calls(0, "0+MPI_Barrier 90-MPI_Barrier").calls(1, "89+MPI_Barrier 90-MPI_Barrier").open();
        const Diagnosis diagnosis
            = queryDiagnosis(trace, {trace.definitions().wholeRange(), {.ranks = {ProcessId{1}}}});
        QCOMPARE(diagnosis.caveats.size(), 2U);
        QVERIFY(diagnosis.caveats[0].starts_with("Only the chosen ranks"));
        QVERIFY(diagnosis.caveats[1].ends_with("waits cannot be found."));
    }

    void aRankWhoseRecordingStartsLateIsACaveat()
    {
        const auto caveatWith = [](const std::string& second) {
            return diagnosed(SmallTrace(2).calls(0, "0+main 1000-main").calls(1, second).open()).findings.at(0).caveat;
        };
        QVERIFY(caveatWith("20+main 1000-main").empty());
        QVERIFY(caveatWith("400+main 1000-main").find("Rank 1 begin 400 ns after") != std::string::npos);
    }

    void evidenceIsRoundedOutwardsInTheSyntaxOfTheOptions()
    {
        const Evidence evidence{.range = {Nanoseconds(123'456), Nanoseconds(198'765)}};
        QCOMPARE(evidenceOptions({}, evidence), "--from 123us --to 199us");
    }

    void proseIsWrappedAndCannotSteerTheTerminal()
    {
        const Trace trace = phased();
        std::stringstream prose;
        writeFindings(prose, TableFormat::Text, trace.definitions(), diagnosed(trace));
        QVERIFY(prose.str().find("200 ns, 20% of the steady state (6% of the run)") != std::string::npos);
        for (std::string line; std::getline(prose, line);)
            QVERIFY(QString::fromStdString(line).size() <= 80 && line.find('\x1b') == std::string::npos);
    }

    void rowsGiveTheShareOfThePhase()
    {
        const Trace trace = phased();
        std::ostringstream csv;
        writeFindings(csv, TableFormat::Csv, trace.definitions(), diagnosed(trace));
        QVERIFY(csv.str().find("\r\nlate-rank,20,200,0.2,") != std::string::npos);
        QVERIFY(csv.str().find(",steady state,'=") != std::string::npos);
    }

    void aStoppedDiagnosisThrows()
    {
        const Trace trace = phased();
        std::stop_source source;
        source.request_stop();
        QVERIFY_THROWS_EXCEPTION(Cancelled,
                                 queryDiagnosis(trace, {trace.definitions().wholeRange()}, source.get_token()));
    }
};

WARPLINE_SUITE(findings, FindingsTest)

} // namespace warpline::test

#include "findings_test.moc"
