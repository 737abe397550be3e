#include "model/analysis/findings/lateness.h"
#include "model/analysis/waits.h"
#include "model/query/calls.h"
#include "model/query/kept_result.h"
#include "model/view/annotations.h"
#include "tests/support/compare.h"
#include "tests/support/rank_files.h"
#include "tests/support/small_trace.h"
#include "tests/support/suite.h"

#include <future>
#include <random>
#include <set>

namespace warpline::test {

class WaitsTest : public QObject {
    Q_OBJECT

    struct Span {
        std::uint32_t rank;
        std::uint64_t enter, leave;
    };

    struct Run : SmallTrace {
        /// All ranks begin at 0, so that the trace's times are the test's.
        explicit Run(std::uint32_t ranks)
            : SmallTrace(ranks)
        {
            for (std::uint32_t rank = 0; rank < ranks; ++rank)
                call({rank, 0, 0}, "MPI_Init");
        }

        void call(Span span, std::string_view name, const std::function<void(OTF2_EvtWriter*)>& inside = {})
        {
            calls(span.rank, fmt::format("{}+{}", span.enter, name));
            if (inside)
                inside(events(span.rank));
            calls(span.rank, fmt::format("{}-{}", span.leave, name));
        }

        void sendTo(Span span, std::uint32_t to)
        {
            call(span, "MPI_Ssend", [&](auto* out) { OTF2_EvtWriter_MpiSend(out, nullptr, span.enter, to, 0, 0, 8); });
        }

        void receiveFrom(Span span, std::uint32_t from)
        {
            call(span, "MPI_Recv", [&](auto* out) { OTF2_EvtWriter_MpiRecv(out, nullptr, span.leave, from, 0, 0, 8); });
        }

        void collective(Span span, OTF2_CollectiveOp operation = OTF2_COLLECTIVE_OP_ALLREDUCE,
                        std::uint32_t root = OTF2_COLLECTIVE_ROOT_NONE, std::string_view name = "MPI_Allreduce")
        {
            call(span, name, [&](auto* out) {
                OTF2_EvtWriter_MpiCollectiveBegin(out, nullptr, (span.enter + span.leave) / 2);
                OTF2_EvtWriter_MpiCollectiveEnd(out, nullptr, span.leave, operation, 0, root, 8, 8);
            });
        }
    };

    struct Expected {
        WaitPattern pattern;
        Span call;
        std::uint64_t until;
    };

    static constexpr std::uint32_t randomRanks = 4;

    /// Times are drawn with no regard to cause and effect, so many messages run backward.
    static void writeExchange(Run& run, std::mt19937& random, std::uint64_t from, std::vector<Expected>& expected)
    {
        constexpr std::uint32_t ranks = randomRanks;
        std::array<std::array<Span, 2>, ranks> sends{};
        std::array<std::array<Span, 2>, ranks> posts{};
        std::array<Span, ranks> completions{};
        std::array<bool, ranks> tests{};
        for (std::uint32_t rank = 0; rank < ranks; ++rank) {
            std::uint64_t now = from + random() % 200;
            const auto next = [&](std::uint64_t most) {
                const std::uint64_t enter = now + 1 + random() % 60;
                return Span{rank, enter, now = enter + random() % most};
            };
            std::array order{0U, 1U, 2U, 3U};
            std::ranges::shuffle(order, random);
            for (const std::uint32_t request : order) {
                const Span span = (request < 2 ? sends : posts)[rank][request % 2] = next(5);
                run.call(span, request < 2 ? "MPI_Isend" : "MPI_Irecv", [&](auto* out) {
                    if (request < 2)
                        OTF2_EvtWriter_MpiIsend(out, nullptr, span.leave, (rank + 1 + request) % ranks, 0, 0, 8,
                                                request);
                    else
                        OTF2_EvtWriter_MpiIrecvRequest(out, nullptr, span.leave, request);
                });
            }
            const Span last = completions[rank] = next(200);
            tests[rank] = random() % 5 == 0;
            run.call(last, tests[rank] ? "MPI_Testall" : "MPI_Waitall", [&](auto* out) {
                for (const std::uint32_t i : {0, 1}) {
                    OTF2_EvtWriter_MpiIsendComplete(out, nullptr, last.leave, i);
                    OTF2_EvtWriter_MpiIrecv(out, nullptr, last.leave, (rank + ranks - 1 - i) % ranks, 0, 0, 8, 2 + i);
                }
            });
        }
        for (const Span& own : completions) {
            std::uint64_t sender = 0;
            std::uint64_t receiver = 0;
            for (const std::uint32_t i : {0, 1}) {
                sender = std::max(sender, std::min(sends[(own.rank + ranks - 1 - i) % ranks][i].enter, own.leave));
                const std::uint64_t posted = posts[(own.rank + 1 + i) % ranks][i].enter;
                receiver = std::max(receiver, posted < own.leave ? posted : 0);
            }
            if (!tests[own.rank])
                expected.push_back(sender > own.enter ? Expected{WaitPattern::LateSender, own, sender}
                                                      : Expected{WaitPattern::LateReceiver, own, receiver});
        }
    }

    static void writeCollective(Run& run, std::mt19937& random, std::uint64_t from, std::vector<Expected>& expected)
    {
        using enum WaitPattern;
        constexpr std::array<std::pair<OTF2_CollectiveOp, WaitPattern>, 7> kinds{
            {{OTF2_COLLECTIVE_OP_BARRIER, WaitAtBarrier},
             {OTF2_COLLECTIVE_OP_ALLTOALLV, WaitAtNxN},
             {OTF2_COLLECTIVE_OP_REDUCE_SCATTER, WaitAtNxN},
             {OTF2_COLLECTIVE_OP_BCAST, LateBroadcast},
             {OTF2_COLLECTIVE_OP_SCATTERV, LateBroadcast},
             {OTF2_COLLECTIVE_OP_REDUCE, EarlyReduce},
             {OTF2_COLLECTIVE_OP_GATHER, EarlyReduce}}};
        const auto [operation, pattern] = kinds[random() % kinds.size()];
        const std::uint32_t root
            = pattern == LateBroadcast || pattern == EarlyReduce ? random() % randomRanks : UINT32_MAX;
        std::vector<Span> spans;
        std::set<std::uint64_t> others;
        for (std::uint32_t rank = 0; rank < randomRanks; ++rank) {
            const std::uint64_t enter = from + random() % 400;
            run.collective(spans.emplace_back(Span{rank, enter, enter + random() % 400}), operation, root);
            if (rank != root)
                others.insert(enter);
        }
        for (const Span& own : spans) {
            std::uint64_t until = *others.rbegin();
            if (pattern == LateBroadcast)
                until = spans[root].enter;
            else if (pattern == EarlyReduce)
                until = own.rank == root ? *others.begin() : 0;
            expected.push_back({pattern, own, std::min(until, own.leave)});
        }
    }

    /// "late-rank 3000 Rank 2 is overloaded", joined by " | ".
    static std::string findingsText(const Trace& trace, const Filter& filter = {})
    {
        std::vector<std::string> lines;
        for (const Finding& finding : findLateRanks(trace, {trace.definitions().wholeRange(), filter}, {}))
            lines.push_back(fmt::format("{} {} {}", finding.kind, finding.cost.count(), finding.title));
        return fmt::format("{}", fmt::join(lines, " | "));
    }

    /// Eight steps in which four ranks solve for `work(rank, step)`, and then meet.
    static Trace steps(const std::function<std::uint64_t(std::uint32_t, std::uint32_t)>& work)
    {
        Run run(4);
        std::uint64_t now = 0;
        for (std::uint32_t step = 0; step < 8; ++step) {
            std::uint64_t end = 0;
            std::array<std::uint64_t, 4> arrivals{};
            for (std::uint32_t rank = 0; rank < 4; ++rank)
                end = std::max(end, arrivals[rank] = now + work(rank, step));
            for (std::uint32_t rank = 0; rank < 4; ++rank) {
                run.call({rank, now, now + 100}, "pack");
                run.call({rank, now + 100, arrivals[rank]}, "solve");
                run.collective({rank, arrivals[rank], end + 10});
            }
            now = end + 10;
        }
        return run.open();
    }

private slots:
    void waitsEqualBruteForceInAnyWindow()
    {
        std::mt19937 random(6);
        Run run(randomRanks);
        std::vector<Expected> expected;
        for (std::uint64_t round = 1; round <= 400; ++round)
            (random() % 2 ? writeExchange : writeCollective)(run, random, round * 1000, expected);
        const Trace trace = run.open();
        for (int window = 0; window < 30; ++window) {
            const std::uint64_t from = window == 0 ? 0 : random() % 400'000;
            const std::uint64_t to = window == 0 ? 500'000 : from + random() % 30'000;
            std::map<std::pair<std::size_t, std::size_t>, std::pair<std::uint64_t, std::uint64_t>> sums;
            for (const Expected& wait : expected) {
                if (std::max(wait.call.enter, from) >= std::min(wait.until, to))
                    continue;
                auto& sum = sums[{indexOf(wait.pattern), wait.call.rank}];
                ++sum.first;
                sum.second += std::min(wait.until, to) - std::max(wait.call.enter, from);
            }
            decltype(sums) found;
            for (const WaitStatistics& row : queryWaits(trace, {{Nanoseconds(from), Nanoseconds(to)}}))
                found[{indexOf(row.pattern), indexOf(row.rank)}] = {row.count, row.total.count()};
            COMPARE_IN(window, found, sums);
            QVERIFY(window > 0 || sums.size() == waitPatternCount * randomRanks);
        }
        const WaitStates states = queryWaitStates(trace);
        for (std::size_t number = 0; number < states.size(LocationId{1}); ++number) {
            const Wait wait = states.at(LocationId{1}, number);
            QVERIFY(states.of(wait.call).value().range == wait.range);
            QVERIFY(!states.of({wait.call.lane, wait.call.record + 1}));
            const Call call = queryCall(trace, wait.call);
            QVERIFY(wait.range == (TimeRange{call.start, std::min(call.end, queryCall(trace, wait.cause).start)}));
        }
    }

    void blameGoesToThePartnerAndAnUnmatchedMessageWaitsForNobody()
    {
        Run run(3);
        run.receiveFrom({0, 10, 60}, 1);
        run.sendTo({1, 50, 55}, 0);
        run.sendTo({0, 100, 180}, 2);
        run.receiveFrom({2, 170, 185}, 0);
        run.receiveFrom({1, 200, 900}, 2);
        const Trace trace = run.open();
        COMPARE_TEXT(reportText(trace, "waits"), "late_sender,0,1,40 | late_receiver,0,1,70");
        COMPARE_TEXT(reportText(trace, "blame"), "2,70,1 | 1,40,1");
        const auto blame = queryBlame(trace, {trace.definitions().wholeRange(), {.match = "Recv"}});
        QVERIFY(blame.size() == 1 && blame[0].rank == ProcessId{1});
        QVERIFY(queryBlame(trace, {trace.definitions().wholeRange(), {.ranks = {ProcessId{1}}}}).empty());
    }

    void scansAndNeighbourhoodCollectivesAreNotCharged()
    {
        Run run(2);
        for (const std::uint32_t rank : {0, 1}) {
            run.collective({rank, 10 + rank * 50, 100}, OTF2_COLLECTIVE_OP_SCAN, OTF2_COLLECTIVE_ROOT_NONE, "MPI_Scan");
            run.collective({rank, 110 + rank * 50, 200}, OTF2_COLLECTIVE_OP_ALLTOALL, OTF2_COLLECTIVE_ROOT_NONE,
                           "MPI_Neighbor_alltoall");
        }
        COMPARE_TEXT(reportText(run.open(), "waits"), "");
    }

    void aNonBlockingCollectiveWaitsInItsCompletionForTheLastStart()
    {
        Run run(2);
        for (const std::uint32_t rank : {0, 1}) {
            const std::uint64_t start = 10 + rank * 90;
            run.call({rank, start, start + 5}, "MPI_Iallreduce",
                     [&](auto* out) { OTF2_EvtWriter_NonBlockingCollectiveRequest(out, nullptr, start + 5, 1); });
            run.call({rank, start + 30, 150}, "MPI_Wait", [&](auto* out) {
                OTF2_EvtWriter_NonBlockingCollectiveComplete(out, nullptr, 150, OTF2_COLLECTIVE_OP_ALLREDUCE, 0,
                                                             OTF2_COLLECTIVE_ROOT_NONE, 8, 8, 1);
            });
        }
        const Trace trace = run.open();
        COMPARE_TEXT(reportText(trace, "waits"), "wait_at_nxn,0,1,60");
        QCOMPARE(queryCall(trace, queryWaitStates(trace).at(LocationId{0}, 0).cause).start.count(), 100);
    }

    void ncclKernelsWaitForTheLastAndCostOnlyWhileNothingComputes()
    {
        for (const bool hidden : {false, true}) {
            RankFiles files;
            for (int rank = 0; rank < 2; ++rank) {
                for (std::int64_t from = 0; from < 4000; from += 1000) {
                    const std::int64_t arrival = from + 300 + rank * 600;
                    files.kernel(rank, "gemm", from, from + 10, hidden ? from + 900 : arrival);
                    files.kernel(rank, "ncclDevKernel_AllReduce_Sum_f32_RING_LL", from + 5, arrival, from + 950, "0");
                }
            }
            const Trace trace = Trace::open(files.folder());
            COMPARE_TEXT(reportText(trace, "waits"), "wait_at_nxn,0,4,2400000");
            COMPARE_TEXT(reportText(trace, "blame"), "1,2400000,4");
            COMPARE_TEXT(findingsText(trace), hidden ? "" : "late-rank 1200000 Rank 1 is overloaded");
        }
    }

    void theGpusOfOneRankAreNotCountedAsRanks()
    {
        RankFiles files;
        for (int rank = 0; rank < 2; ++rank) {
            for (std::int64_t from = 0; from < 4000; from += 1000) {
                for (int device = 0; device < 2; ++device) {
                    const std::int64_t arrival = from + (rank == 0 ? 900 + (from / 1000 % 2 == device) : 300);
                    files.kernel(rank, "gemm", from + device, from + 10, arrival, {}, device);
                    files.kernel(rank, "ncclDevKernel_AllReduce_Sum_f32_RING_LL", from + 5 + device, arrival,
                                 from + 950, "0", device);
                }
            }
        }
        VERIFY_CONTAINS(findingsText(Trace::open(files.folder())), " 2 of 4 GPUs are overloaded");
    }

    void aGpuThatNeverWaitsCountsInTheMean()
    {
        RankFiles files;
        for (int rank = 0; rank < 4; ++rank) {
            for (std::int64_t from = 0; from < 4000; from += 1000) {
                const std::int64_t arrival = from + (rank < 2 ? 900 : 300);
                files.kernel(rank, "gemm", from, from + 10, arrival);
                files.kernel(rank, "ncclDevKernel_AllReduce_Sum_f32_RING_LL", from + 5, arrival, from + 950, "0");
            }
        }
        // Two of the four wait 600 us four times.
        VERIFY_CONTAINS(findingsText(Trace::open(files.folder())), "late-rank 1200000 ");
    }

    void aResultIsComputedOnceOutlivesACancelledTryAndGoesWithItsTrace()
    {
        std::weak_ptr<const int> kept;
        {
            const Trace trace = Run(1).open();
            QVERIFY_THROWS_EXCEPTION(Cancelled, keptResult<int>(trace, {}, []() -> int { throw Cancelled(); }));
            std::atomic<int> computed = 0;
            const auto ask = [&] { return keptResult<int>(trace.annotated({}), {}, [&] { return ++computed; }); };
            auto other = std::async(std::launch::async, ask);
            kept = ask();
            QVERIFY(other.get() == kept.lock() && computed == 1);
        }
        QVERIFY(kept.expired());
    }

    void anOverloadedRankIsNamedWithItsFunction()
    {
        const Trace trace = steps([](auto rank, auto) { return rank == 2 ? 1500 : 1000; });
        COMPARE_TEXT(findingsText(trace), "late-rank 3000 Rank 2 is overloaded");
        const std::vector<Finding> findings = findLateRanks(trace, {trace.definitions().wholeRange()}, {});
        VERIFY_CONTAINS(findings.at(0).sentence, "4.00 µs more in solve");
    }

    void aCopyThatOnlyWaitsForTheGpuIsNotTheCause()
    {
        for (const bool longerKernel : {true, false}) {
            Run run(2);
            const OTF2_RegionRef copy = run.writer().region("cuMemcpyDtoH_v2", OTF2_PARADIGM_CUDA);
            for (const std::uint32_t rank : {0, 1}) {
                const std::uint64_t end = 1000 + rank * 2000;
                run.calls(run.writer().addStream(rank, 0, "CUDA[0:7]"),
                          fmt::format("{}+relax {}-relax", longerKernel ? 0 : end - 1000, end));
                OTF2_EvtWriter_Enter(run.events(rank), nullptr, 0, copy);
                OTF2_EvtWriter_Leave(run.events(rank), nullptr, end, copy);
                run.collective({rank, end, 3000});
            }
            const Trace trace = run.open();
            const Finding finding = findLateRanks(trace, {trace.definitions().wholeRange()}, {}).at(0);
            COMPARE_TEXT(finding.title, longerKernel ? "Rank 1 is overloaded" : "Rank 1 is held up by its GPU");
            VERIFY_CONTAINS(finding.sentence, "waits 2.00 µs longer for its GPU in cuMemcpyDtoH,");
            QCOMPARE(finding.sentence.find("2.00 µs more in relax") != std::string::npos, longerKernel);
        }
    }

    void anImbalanceThatMovesIsBlamedOnNoOneRank()
    {
        COMPARE_TEXT(findingsText(steps([](auto rank, auto step) { return rank == step % 4 ? 1500 : 1000; })),
                     "late-rank 3000 The imbalance moves from rank to rank");
    }

    void neighboursThatTakeTurnsAtBeingLateAreNoLateSenders()
    {
        Run run(2);
        for (std::uint64_t step = 0; step < 8; ++step) {
            for (const std::uint32_t rank : {0, 1}) {
                const std::uint64_t arrival = step * 1000 + (step % 2 == rank ? 990 : 490);
                run.call({rank, step * 1000, arrival}, "solve");
                run.sendTo({rank, arrival, arrival}, 1 - rank);
                run.receiveFrom({rank, arrival, step * 1000 + 1000}, 1 - rank);
            }
        }
        COMPARE_TEXT(findingsText(run.open()), "late-rank 2000 The imbalance moves from rank to rank");
    }

    void noiseIsNoFinding()
    {
        std::mt19937 random(1);
        COMPARE_TEXT(findingsText(steps([&](auto, auto) { return 1000 + random() % 150; })), "");
    }

    void receivesThatWaitForAnOverloadedRankAreNoLateSenders()
    {
        Run run(3);
        run.call({0, 0, 3000}, "solve");
        run.sendTo({0, 3000, 3000}, 1);
        for (const std::uint32_t rank : {1, 2}) {
            run.call({rank, 0, 900}, "solve");
            run.receiveFrom({rank, 900, 3000}, rank - 1);
        }
        run.sendTo({1, 3000, 3000}, 2);
        COMPARE_TEXT(findingsText(run.open()), "late-rank 1400 Rank 0 is overloaded and sends late");
    }

    void aLateMessageIsAlsoChargedTheWaitThatItCausesAtTheNextCollective()
    {
        for (const bool sender : {true, false}) {
            Run run(2);
            run.call({0, 0, 1000}, "solve");
            if (sender) {
                run.sendTo({0, 1000, 1000}, 1);
                run.receiveFrom({1, 0, 1001}, 0);
            } else {
                run.receiveFrom({0, 1000, 1000}, 1);
                run.sendTo({1, 0, 1001}, 0);
            }
            run.call({1, 1001, 2001}, "solve");
            run.collective({0, 1000, 2001});
            run.collective({1, 2001, 2001});
            const std::string text = findingsText(run.open());
            VERIFY_CONTAINS(text, sender ? "late-sender 1000 " : "late-receiver 1000 ");
            QVERIFY(text.find('|') == std::string::npos);
        }
    }

    void aHiddenReceiveLeavesTheWaitThatItCausesAtTheCollective()
    {
        Run run(2);
        run.call({0, 0, 1000}, "solve");
        run.sendTo({0, 1000, 1000}, 1);
        run.collective({0, 1000, 2000});
        run.receiveFrom({1, 0, 1000}, 0);
        run.call({1, 1000, 2000}, "solve");
        run.collective({1, 2000, 2000});
        COMPARE_TEXT(findingsText(run.open(), {.hiddenFunctions = {"MPI_Recv"}}),
                     "late-rank 500 Rank 1 is late at collectives");
    }
};

WARPLINE_SUITE(waits, WaitsTest)

} // namespace warpline::test

#include "waits_test.moc"
