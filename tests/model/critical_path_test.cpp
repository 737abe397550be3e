// The critical path of traces worked by hand, and what must hold of the path of any trace.
#include "model/analysis/awaited.h"
#include "model/analysis/critical_path.h"
#include "model/analysis/waits.h"
#include "tests/model/chrome_trace.h"
#include "tests/model/random_trace.h"
#include "tests/support/compare.h"
#include "tests/support/suite.h"

namespace warpline::test::spelled {
namespace {

/// "name time" in the order of names.
std::string pathShares(const Trace& trace, std::int64_t unit, const std::optional<Scope>& scope = {})
{
    std::set<std::string> lines;
    for (const PathShare& share :
         queryCriticalPathShares(trace, scope.value_or(Scope{trace.definitions().wholeRange()})))
        lines.insert(fmt::format("{} {}", trace.definitions()[share.function].rawName, share.onPath.count() / unit));
    return fmt::to_string(fmt::join(lines, ", "));
}

std::string pathApiCall(std::string_view name, double from, double to, int correlation)
{
    return span("cuda_runtime", name, "50/50", from, to - from, fmt::format("'correlation':{}", correlation));
}

std::string pathWork(std::string_view name, int stream, double from, double to, int correlation)
{
    return span(name.starts_with("Memcpy") ? "gpu_memcpy" : "kernel", name, fmt::format("0/{}", stream), from,
                to - from, fmt::format("'device':0,'stream':{},'correlation':{}", stream, correlation));
}

/// Kernel "a" on stream 7 ends at 50, and "b" on stream 8 at 58. The host then waits from 20 to 60 in `name`.
Events twoStreamsAndAWait(std::string_view name)
{
    return {
        pathApiCall("cudaLaunchKernel", 0, 2, 1), pathWork("a", 7, 2, 50, 1), pathApiCall("cudaEventRecord", 2, 3, 2),
        pathApiCall("cudaLaunchKernel", 3, 5, 3), pathWork("b", 8, 5, 58, 3), pathApiCall(name, 20, 60, 4)};
}

void receiveBetween(SmallTrace& trace, std::uint32_t to, std::uint32_t from, OTF2_TimeStamp start, OTF2_TimeStamp end)
{
    trace.calls(to, fmt::format("{}+MPI_Recv", start));
    OTF2_EvtWriter_MpiRecv(trace.events(to), nullptr, end, from, 0, 0, 8);
    trace.calls(to, fmt::format("{}-MPI_Recv", end));
}

Trace traceWithLateSender()
{
    SmallTrace small(2);
    small.calls(0, "0+slow 50-slow").send(0, 1, 50, 8);
    receiveBetween(small.calls(1, "0+quick 10-quick"), 1, 0, 10, 53);
    return small.calls(1, "53+after 70-after").open();
}

} // namespace

class CriticalPathTest : public QObject {
    Q_OBJECT

private slots:
    void leadsFromAWaitToTheLateSender()
    {
        const Trace trace = traceWithLateSender();
        COMPARE_TEXT(pathShares(trace, 1), "MPI_Recv 3, after 17, slow 50");
        VERIFY_CONTAINS(reportText(trace, "critical-path"), "slow,slow,50,Application | after,after,17");
    }

    void aWindowThatEndsInAWaitLeadsToWhatIsAwaited()
    {
        COMPARE_TEXT(pathShares(traceWithLateSender(), 1, Scope{{Nanoseconds{5}, Nanoseconds{30}}}), "slow 25");
    }

    void aFilterChoosesPartsButKeepsThePath()
    {
        const Trace trace = traceWithLateSender();
        const TimeRange whole = trace.definitions().wholeRange();
        COMPARE_TEXT(pathShares(trace, 1, Scope{whole, {.ranks = {ProcessId{1}}}}), "MPI_Recv 3, after 17");
        COMPARE_TEXT(pathShares(trace, 1, Scope{whole, {.duration = {Nanoseconds{40}}}}), "MPI_Recv 3, slow 50");
    }

    void endsWhereWaitsFormACircle()
    {
        SmallTrace small(2);
        for (const std::uint32_t rank : {0U, 1U}) {
            receiveBetween(small.calls(rank, "0+before 10-before"), rank, 1 - rank, 10, 20);
            small.send(rank, 1 - rank, 30, 8);
        }
        COMPARE_TEXT(pathShares(small.open(), 1), "MPI_Send 1, before 10");
    }

    void holdsTheUploadAndTheLongerKernel()
    {
        const Trace trace = open({pathApiCall("cudaMemcpy", 0, 10, 1), pathWork("Memcpy HtoD", 7, 0, 10, 1),
                                  pathApiCall("cudaLaunchKernel", 10, 11, 2), pathWork("A", 7, 11, 31, 2),
                                  pathApiCall("cudaLaunchKernel", 11, 12, 3), pathWork("B", 8, 12, 27, 3),
                                  pathApiCall("cudaDeviceSynchronize", 12, 32, 4)});
        COMPARE_TEXT(pathShares(trace, 1000), "A 20, Memcpy HtoD 10, cudaDeviceSynchronize 1, cudaLaunchKernel 1");
    }

    void aBlockingCopyLeadsToTheKernelAheadOfIt()
    {
        const Trace trace = open({pathApiCall("cudaLaunchKernel", 0, 2, 1), pathWork("a", 7, 3, 40, 1),
                                  pathApiCall("cudaMemcpy", 5, 52, 2), pathWork("Memcpy DtoH", 7, 41, 50, 2)});
        COMPARE_TEXT(pathShares(trace, 1000), "Memcpy DtoH 9, a 37, cudaLaunchKernel 2, cudaMemcpy 2");
        COMPARE_TEXT(pathShares(trace, 1000, Scope{{{}, Nanoseconds{30'000}}}), "a 27, cudaLaunchKernel 2");
    }

    void aLateLaunchLeadsToTheHost()
    {
        const Trace trace = open({pathApiCall("cudaLaunchKernel", 0, 1, 1), pathWork("a", 7, 1, 5, 1),
                                  span("cpu_op", "prepare", "50/50", 1, 19), pathApiCall("cudaLaunchKernel", 20, 21, 2),
                                  pathWork("b", 7, 22, 30, 2)});
        COMPARE_TEXT(pathShares(trace, 1000), "b 8, cudaLaunchKernel 2, prepare 19");
    }

    void aWaitWithoutFactsLeadsToWhatEndedLastInIt()
    {
        for (const char* name : {"cudaStreamSynchronize", "cudaFree", "hipEventSynchronize"}) {
            const std::string shares = pathShares(open(twoStreamsAndAWait(name)), 1000);
            VERIFY_CONTAINS(shares, "b 53,");
            VERIFY_CONTAINS(shares, fmt::format("{} 2", name));
        }
    }

    void aStatedStreamOrEventIsFollowedInstead()
    {
        Events events = twoStreamsAndAWait("cudaStreamSynchronize");
        events.push_back(span("cuda_sync", "Stream Sync", "0/7", 21, 38, "'device':0,'stream':7,'correlation':4"));
        COMPARE_TEXT(pathShares(open(events), 1000), "a 48, cudaLaunchKernel 2, cudaStreamSynchronize 10");

        events = twoStreamsAndAWait("cudaEventSynchronize");
        events.push_back(span("cuda_sync", "Event Sync", "0/-1", 21, 38,
                              "'device':0,'stream':-1,'correlation':4,'wait_on_stream':7,"
                              "'wait_on_cuda_event_record_corr_id':2"));
        COMPARE_TEXT(pathShares(open(events), 1000), "a 48, cudaEventSynchronize 10, cudaLaunchKernel 2");
    }

    void aWaitIsSeenThoughItsLastWorkStartsAfterIt()
    {
        const Trace trace
            = open({pathApiCall("cudaLaunchKernel", 0, 2, 1), pathWork("a", 7, 2, 61, 1),
                    pathApiCall("cudaMemcpyAsync", 2, 3, 2), pathWork("Memcpy DtoH", 7, 61, 62, 2),
                    pathApiCall("cudaStreamSynchronize", 3, 60, 3),
                    span("cuda_sync", "Stream Sync", "0/7", 4, 55, "'device':0,'stream':7,'correlation':3"),
                    span("cpu_op", "tail", "50/50", 60, 10)});
        COMPARE_TEXT(pathShares(trace, 1000), "a 58, cudaLaunchKernel 2, tail 10");
    }

    void aStreamIsAwaitedForWorkFromBeforeTheRecording()
    {
        const Trace trace
            = open({pathApiCall("cudaStreamSynchronize", 0, 42, 3),
                    span("cuda_sync", "Stream Sync", "0/7", 1, 40, "'device':0,'stream':7,'correlation':3"),
                    pathWork("a", 7, 0, 20, 1), pathWork("b", 7, 20, 40, 2), pathApiCall("cudaLaunchKernel", 42, 43, 4),
                    pathWork("c", 7, 43, 50, 4)});
        COMPARE_TEXT(pathShares(trace, 1000), "a 20, b 20, c 7, cudaLaunchKernel 1, cudaStreamSynchronize 2");
    }

    void aSmallUploadThatReturnsEarlyStillWaited()
    {
        const Trace trace = open({pathApiCall("cudaLaunchKernel", 0, 2, 1), pathWork("a", 7, 2, 40, 1),
                                  pathApiCall("cudaMemcpy", 5, 42, 2), pathWork("Memcpy HtoD", 7, 43, 44, 2),
                                  span("cpu_op", "tail", "50/50", 42, 8)});
        COMPARE_TEXT(pathShares(trace, 1000), "a 38, cudaLaunchKernel 2, cudaMemcpy 2, tail 8");
    }

    void aKernelLeadsToWhatItsStreamAwaited()
    {
        const Trace trace
            = open({pathApiCall("cudaLaunchKernel", 0, 2, 1), pathWork("a", 7, 2, 50, 1),
                    pathApiCall("cudaEventRecord", 2, 3, 2), pathApiCall("cudaLaunchKernel", 3, 4, 3),
                    pathWork("after the event", 7, 50, 51, 3), pathApiCall("cudaStreamWaitEvent", 4, 5, 4),
                    span("cuda_sync", "Stream Wait Event", "0/8", 4, 1,
                         "'device':0,'stream':8,'correlation':4,'wait_on_stream':7,"
                         "'wait_on_cuda_event_record_corr_id':2"),
                    pathApiCall("cudaLaunchKernel", 5, 6, 5), pathWork("b", 8, 52, 60, 5)});
        COMPARE_TEXT(pathShares(trace, 1000), "a 48, b 8, cudaLaunchKernel 2");
    }

    void aCallKnowsWhatItAwaited()
    {
        const auto awaitedAt = [](const Trace& trace, std::uint32_t thread, std::int64_t time) {
            const auto found = queryAwaited(trace, queryCallAt(trace, {LocationId{thread}}, Nanoseconds{time}).value());
            return found
                ? fmt::format("{} {}", trace.definitions()[found->cause.function].rawName, found->wait.length().count())
                : "nothing";
        };
        COMPARE_TEXT(awaitedAt(traceWithLateSender(), 1, 20), "MPI_Send 40");
        COMPARE_TEXT(awaitedAt(traceWithLateSender(), 1, 5), "nothing");
        COMPARE_TEXT(awaitedAt(open(twoStreamsAndAWait("cudaDeviceSynchronize")), 0, 30'000), "b 38000");
    }

    void runningTotalsEqualTheSumOfClippedWaits()
    {
        forEachScope([](const RandomTrace& random, const Scope& scope) {
            const WaitStates waits = queryWaitStates(random.trace);
            for (const LocationId location : matchingLocations(random.trace.definitions(), {})) {
                Nanoseconds sum{};
                for (std::size_t i = 0; i < waits.size(location); ++i) {
                    const TimeRange wait = waits.at(location, i).range;
                    sum += std::clamp(scope.range.to, wait.from, wait.to) - wait.from;
                }
                QCOMPARE(waits.before(location, scope.range.to).count(), sum.count());
            }
        });
    }

    void aNewThreadLeadsToTheOneThatWasBusy()
    {
        const Trace trace = open({span("", "setup", "1/1", 0, 12), span("", "work", "1/2", 10, 30)});
        COMPARE_TEXT(pathShares(trace, 1000), "setup 10, work 30");
    }

    void anOpenMpBarrierLeadsToTheLastThread()
    {
        const Trace trace = open({span("", "short", "1/1", 0, 10), span("", "GOMP_barrier", "1/1", 10, 22),
                                  span("", "tail", "1/1", 32, 8), span("", "long", "1/2", 0, 30),
                                  span("", "GOMP_barrier", "1/2", 30, 1)});
        COMPARE_TEXT(pathShares(trace, 1000), "GOMP_barrier 2, long 30, tail 8");
    }

    void holdsNoWaitingAndNeverOverlapsItself()
    {
        forEachScope([](const RandomTrace& random, const Scope& scope) {
            const WaitStates waits = queryWaitStates(random.trace);
            const auto path = queryCriticalPath(random.trace, scope.range);
            Nanoseconds reached = scope.range.from;
            Nanoseconds length{};
            for (const PathStretch& stretch : *path) {
                QVERIFY2(reached <= stretch.range.from && stretch.range.from < stretch.range.to,
                         describe(scope).c_str());
                reached = stretch.range.to;
                length += stretch.range.length();
                const auto near = waits.near(stretch.lane.location, stretch.range);
                for (std::size_t i = near.first; i < near.second; ++i) {
                    const TimeRange wait = waits.at(stretch.lane.location, i).range;
                    QVERIFY2(wait.to <= stretch.range.from || wait.from >= reached, describe(scope).c_str());
                }
            }
            QVERIFY(path->empty() || reached <= scope.range.to);
            QVERIFY(scope.range != random.trace.definitions().wholeRange() || !path->empty());
            for (const PathShare& share : queryCriticalPathShares(random.trace, scope)) {
                QCOMPARE(queryCall(random.trace, share.longest).function, share.function);
                length -= share.onPath;
            }
            QVERIFY(length >= Nanoseconds{});
        });
    }
};

WARPLINE_SUITE(critical_path, CriticalPathTest)

} // namespace warpline::test::spelled

#include "critical_path_test.moc"
