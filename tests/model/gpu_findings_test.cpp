// The recordings are of tests/programs/cuda/faults.cu on an H100.
#include "model/analysis/findings.h"
#include "tests/model/chrome_trace.h"
#include "tests/support/suite.h"

#include <QProcess>
#include <QTest>

#include <map>

namespace warpline {
std::vector<Finding> findGpuFaults(const Trace& trace, const Scope& scope, const std::stop_token& stop);
}

namespace warpline::test {
namespace {

/// "kind cost" of each finding, in microseconds, for 20 steps of 1 ms on the GPU, a wait in `call`, and host work.
std::string findingsOfSteps(std::string_view call, int hostWork, bool readsBack)
{
    spelled::Events events;
    for (int step = 0; step < 20; ++step) {
        const int now = step * (1000 + hostWork);
        const auto onGpu = [](int id) { return fmt::format("'device':0,'stream':7,'bytes':8,'correlation':{}", id); };
        const auto onHost = [](int id) { return fmt::format("'correlation':{}", id); };
        events.push_back(spelled::span("cuda_runtime", "cudaLaunchKernel", "9/9", now, 1, onHost(2 * step + 1)));
        events.push_back(spelled::span("kernel", "solve", "0/7", now, readsBack ? 999 : 1000, onGpu(2 * step + 1)));
        events.push_back(spelled::span("cuda_runtime", call, "9/9", now + 1, 999, onHost(2 * step + 2)));
        if (readsBack) {
            events.push_back(spelled::span("gpu_memcpy", "Memcpy DtoH (Device -> Pinned)", "0/7", now + 999, 1,
                                           onGpu(2 * step + 2)));
        }
        if (step < 19)
            events.push_back(spelled::span("cpu_op", "decide", "9/9", now + 1000, hostWork));
    }
    const Trace trace = spelled::open(events);
    std::map<std::string_view, std::int64_t> costs;
    for (const Finding& finding : queryDiagnosis(trace, {trace.definitions().wholeRange()}).findings)
        costs[finding.kind] += finding.cost.count() / 1000;
    std::string text;
    for (const auto& [kind, cost] : costs)
        text += fmt::format("{} {};", kind, cost);
    return text;
}

/// The findings for kernels of `kernel` microseconds, with a gap for each of the host's calls between them.
std::vector<Finding> findingsOfGaps(int kernel, const std::vector<std::pair<std::string, int>>& calls)
{
    spelled::Events events;
    int now = 0;
    for (std::size_t i = 0; i <= calls.size(); ++i) {
        events.push_back(spelled::span("kernel", "solve", "0/7", now, kernel, "'device':0,'stream':7"));
        if (i == calls.size())
            break;
        const auto& [name, length] = calls[i];
        events.push_back(
            spelled::span(name.starts_with("cuda") ? "cuda_runtime" : "cpu_op", name, "9/9", now + kernel, length));
        now += kernel + length;
    }
    const Trace trace = spelled::open(events);
    return findGpuFaults(trace, {trace.definitions().wholeRange()}, {});
}

} // namespace

class GpuFindingsTest : public QObject {
    Q_OBJECT

    ScratchFolder m_folder;

    std::vector<Finding> findingsOf(const std::string& recording) const
    {
        const Trace trace = Trace::open(m_folder / recording);
        return queryDiagnosis(trace, {trace.definitions().wholeRange()}).findings;
    }

private Q_SLOTS:
    void initTestCase()
    {
        const std::filesystem::path archive = std::filesystem::path(WARPLINE_STORED_DIR) / "gpu-faults.tar.gz";
        QCOMPARE(QProcess::execute("tar", {"-xzf", archive.c_str(), "-C", m_folder.path().c_str()}), 0);
    }

    void thePlantedFaultComesFirstAndGoesWhenMended_data()
    {
        // What mending saved by the program's own clock, in milliseconds.
        QTest::addColumn<double>("saved");
        QTest::newRow("starved-gpu") << 177.8;
        QTest::newRow("launch-bound") << 94.9;
        QTest::newRow("pageable-copies") << 269.9;
        QTest::newRow("blocking-copies") << 131.8;
        QTest::newRow("tiny-copies") << 31.6;
        QTest::newRow("needless-sync") << 94.9;
        QTest::newRow("exposed-communication") << 263.0;
        QTest::newRow("unified-memory-thrashing") << 112.7;
    }

    void thePlantedFaultComesFirstAndGoesWhenMended()
    {
        QFETCH(const double, saved);
        const std::string kind = QTest::currentDataTag();
        const std::vector<Finding> planted = findingsOf(kind + "-planted");
        QVERIFY(!planted.empty());
        QCOMPARE(std::string(planted[0].kind), kind);
        const double cost = std::chrono::duration<double, std::milli>(planted[0].cost).count();
        // The gain of pinned memory is a cautious guess, since the planted run has no pinned copy to go by.
        QVERIFY2(cost > (kind == "pageable-copies" ? 0.6 : 0.8) * saved && cost < 1.1 * saved,
                 planted[0].sentence.c_str());
        QVERIFY(planted[0].evidence.at(0).call);
        for (const Finding& finding : findingsOf(kind + "-mended"))
            QVERIFY2(finding.kind != kind, finding.sentence.c_str());
    }

    void aStarvedGpuNamesTheHostFunction()
    {
        QCOMPARE(findingsOf("starved-gpu-planted").at(0).title, "The GPU waits for prepare_batch");
    }

    void aSynchronisationIsChargedOnlyWhatItsWaitCouldHaveHidden()
    {
        QCOMPARE(findingsOfSteps("cudaDeviceSynchronize", 500, false), "needless-sync 9500;");
        QCOMPARE(findingsOfSteps("cudaDeviceSynchronize", 3000, false), "needless-sync 18981;starved-gpu 38019;");
    }

    void communicationCostsAtMostTheComputationThatCouldHideIt()
    {
        spelled::Events events;
        for (int now = 0; now < 80'000; now += 4000) {
            events.push_back(spelled::span("kernel", "solve", "0/7", now, 1500, "'device':0,'stream':7"));
            events.push_back(
                spelled::span("kernel", "ncclDevKernel_SendRecv", "0/8", now + 1000, 3000, "'device':0,'stream':8"));
        }
        const Trace trace = spelled::open(events);
        const Finding first = queryDiagnosis(trace, {trace.definitions().wholeRange()}).findings.at(0);
        QCOMPARE(std::string(first.kind), "exposed-communication");
        QCOMPARE(first.cost.count(), 20'000'000);
    }

    void aHandfulOfGapsIsNoStarvationUnlessItIsMuchOfALongRun()
    {
        QVERIFY(findingsOfGaps(1000, {4, {"load", 2000}}).empty());
        QCOMPARE(findingsOfGaps(1000, {5, {"load", 2000}}).at(0).cost.count(), 10'000'000);
        QCOMPARE(findingsOfGaps(100'000, {1, {"load", 200'000}}).at(0).cost.count(), 200'000'000);
        QVERIFY(findingsOfGaps(300'000, {1, {"load", 200'000}}).empty());
    }

    void oneLongGapAmongShortOnesIsNoStarvation()
    {
        std::vector<std::pair<std::string, int>> calls(10, {"load", 200});
        calls[3].second = 5000;
        QVERIFY(findingsOfGaps(1000, calls).empty());
    }

    void starvationThatIsSpreadOverManyFunctionsMustCostMore()
    {
        std::vector<std::pair<std::string, int>> calls;
        calls.reserve(10);
        for (int i = 0; i < 10; ++i)
            calls.emplace_back(fmt::format("step{}", i), 200);
        QVERIFY(findingsOfGaps(2500, calls).empty());
        QCOMPARE(findingsOfGaps(1000, calls).at(0).title, "The GPU waits for the host");
        QCOMPARE(findingsOfGaps(2500, {10, {"load", 200}}).at(0).title, "The GPU waits for load");
    }

    void namesLoseTheirVersionsAndSerialNumbers()
    {
        QCOMPARE(findingsOfGaps(1000, {6, {"cudaMalloc_v3020", 500}}).at(0).title, "The GPU waits for cudaMalloc");
        QCOMPARE(findingsOfGaps(1000, {6, {"load_v2", 500}}).at(0).title, "The GPU waits for load_v2");
        std::vector<std::pair<std::string, int>> calls;
        calls.reserve(6);
        for (int i = 0; i < 6; ++i)
            calls.emplace_back(fmt::format("norm, seq = {0}, op_id = {0}", i), 500);
        QCOMPARE(findingsOfGaps(1000, calls).at(0).title, "The GPU waits for norm");
    }

    void theLongestCommunicationIsTheCallAndNotItsGap()
    {
        SmallTrace run(1, 1'000'000);
        const OTF2_LocationRef stream = run.writer().addStream(0, 0, "CUDA[0:7]");
        for (int now = 0; now < 12'000; now += 4000) {
            run.calls(stream, fmt::format("{}+solve {}-solve", now, now + 1000));
            run.calls(0, fmt::format("{}+MPI_Send {}-MPI_Send", now + 2000, now + 2500));
        }
        const Trace trace = run.open();
        const Finding finding = findGpuFaults(trace, {trace.definitions().wholeRange()}, {}).at(0);
        QVERIFY2(finding.evidence.at(0).label.starts_with("The longest communication: 500 µs"),
                 finding.evidence[0].label.c_str());
    }

    void aTinyCopyIsNotChargedItsWaitForAKernel()
    {
        spelled::Events events;
        for (int now = 0; now < 60'000; now += 1500) {
            const std::string_view onGpu = "'device':0,'stream':7,'bytes':8";
            events.push_back(spelled::span("kernel", "solve", "0/7", now, 999, onGpu));
            events.push_back(spelled::span("cuda_runtime", "cudaMemcpy", "9/9", now + 1, 999));
            events.push_back(spelled::span("gpu_memcpy", "Memcpy HtoD (Pinned -> Device)", "0/7", now + 999, 1, onGpu));
            events.push_back(spelled::span("cpu_op", "decide", "9/9", now + 1000, 500));
        }
        const Trace trace = spelled::open(events);
        const std::vector<Finding> findings = queryDiagnosis(trace, {trace.definitions().wholeRange()}).findings;
        QCOMPARE(findings.size(), 1U);
        QCOMPARE(findings[0].title, "The GPU waits for decide");
    }

    void aWaitForAResultIsNotNeedless() { QCOMPARE(findingsOfSteps("cudaMemcpy", 500, true), "starved-gpu 9500;"); }
};

WARPLINE_SUITE(gpu_findings, GpuFindingsTest)

} // namespace warpline::test

#include "gpu_findings_test.moc"
