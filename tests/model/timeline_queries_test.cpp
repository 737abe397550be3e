#include "model/query/blended_rows.h"
#include "model/query/functions.h"
#include "model/query/participants.h"
#include "model/query/projected_ranges.h"
#include "model/query/rank_times.h"
#include "tests/model/random_trace.h"
#include "tests/support/compare.h"
#include "tests/support/small_trace.h"
#include "tests/support/suite.h"

#include <set>

namespace warpline::test {

namespace {

/// A stream, a range's name and start on the host, the span's start and end, and its operations.
using TrueSpan = std::tuple<std::size_t, std::string, Time, Time, Time, std::uint32_t>;

/// One thread launches onto two streams inside random ranges, some of them the process's. Returns the truth.
std::set<TrueSpan> writeRangedLaunches(SmallTrace& small, unsigned seed)
{
    std::mt19937 random(seed);
    Otf2Writer& writer = small.writer();
    const std::array streams{writer.addStream(0, 0, "CUDA[0:7]"), writer.addStream(0, 0, "CUDA[0:8]")};
    const OTF2_LocationRef beside = writer.addThread(0, "NVTX ranges");
    std::vector<TrueCall> ranges;
    std::vector<std::tuple<Time, std::size_t, Time, Time>> launches;
    std::array<std::vector<std::size_t>, 2> open;
    std::array<Time, 2> streamFree{};
    const auto region = [&](const std::string& name, const char* file) {
        return writer.region(name, OTF2_PARADIGM_CUDA, OTF2_REGION_ROLE_FUNCTION, file);
    };
    const auto pop = [&](std::size_t lane, Time now) {
        TrueCall& range = ranges[open[lane].back()];
        range.end = now;
        OTF2_EvtWriter_Leave(small.events(lane == 0 ? 0 : beside), nullptr, now, region(range.function, "NVTX"));
        open[lane].pop_back();
    };
    small.calls(0, "0+main");
    for (Time now = 10; now < 5000; now += 10) {
        const std::size_t lane = random() % 5 == 0;
        const auto step = random() % 3;
        if (step == 0 && open[lane].size() < (lane == 0 ? 4 : 1)) {
            open[lane].push_back(ranges.size());
            ranges.push_back({fmt::format("range{}", random() % 3), now});
            OTF2_EvtWriter_Enter(small.events(lane == 0 ? 0 : beside), nullptr, now,
                                 region(ranges.back().function, "NVTX"));
        } else if (step == 1 && !open[lane].empty()) {
            pop(lane, now);
        } else {
            const std::size_t stream = random() % 2;
            OTF2_AttributeList* attributes = OTF2_AttributeList_New();
            OTF2_AttributeList_AddLocationRef(attributes, writer.attribute("CUDA_STREAM_REF", OTF2_TYPE_LOCATION),
                                              streams[stream]);
            OTF2_EvtWriter_Enter(small.events(0), attributes, now, region("cudaLaunchKernel", "CUDART"));
            OTF2_EvtWriter_Leave(small.events(0), nullptr, now + 2, region("cudaLaunchKernel", "CUDART"));
            OTF2_AttributeList_Delete(attributes);
            const Time start = std::max(streamFree[stream], now + 3);
            streamFree[stream] = start + 1 + static_cast<Time>(random() % 60);
            OTF2_EvtWriter_Enter(small.events(streams[stream]), nullptr, start, region("kernel", "CUDA_KERNEL"));
            OTF2_EvtWriter_Leave(small.events(streams[stream]), nullptr, streamFree[stream],
                                 region("kernel", "CUDA_KERNEL"));
            launches.emplace_back(now, stream + 2, start, streamFree[stream]);
        }
    }
    for (const std::size_t lane : {0, 1}) {
        while (!open[lane].empty())
            pop(lane, 5000);
    }
    small.calls(0, "50000-main");

    std::set<TrueSpan> spans;
    for (const TrueCall& range : ranges) {
        for (const std::size_t wanted : {2, 3}) {
            Time from = INT64_MAX;
            Time to = 0;
            std::uint32_t count = 0;
            for (const auto& [time, stream, start, end] : launches) {
                if (stream == wanted && time >= range.start && time < range.end) {
                    from = std::min(from, start);
                    to = std::max(to, end);
                    ++count;
                }
            }
            if (count > 0)
                spans.emplace(wanted, range.function, range.start, from, to, count);
        }
    }
    return spans;
}

} // namespace

class TimelineQueriesTest : public QObject {
    Q_OBJECT

private slots:
    void anyMemberOfACollectiveLeadsToAllOthers()
    {
        for (const RandomTrace& random : randomTraces()) {
            const std::vector<TruePart>& parts = random.truth.collectives;
            for (std::size_t i = 0; i < parts.size(); i += parts.size() / 25 + 1) {
                std::set<std::tuple<std::size_t, Time, Time>> expected;
                for (const TruePart& part : parts) {
                    if (part.instance == parts[i].instance)
                        expected.emplace(part.rank, part.call.start, part.call.end);
                }
                const auto lane = std::ranges::find(random.truth.lanes, parts[i].rank, &TrueLane::rank);
                std::optional<Call> call = queryCallAt(random.trace, lane->id, Nanoseconds(parts[i].call.start));
                if (parts[i].call.start == parts[i].call.end)
                    continue;
                const auto instances = queryParticipants(random.trace, call.value().id);
                QCOMPARE(instances.size(), 1U);
                std::set<std::tuple<std::size_t, Time, Time>> found;
                for (const Participant& member : instances.front().participants) {
                    QVERIFY(!member.startCall);
                    found.emplace(indexOf(random.trace.definitions()[member.location].process),
                                  member.call.value().start.count(), member.call->end.count());
                }
                COMPARE_IN(i, found, expected);
                COMPARE_TEXT(random.trace.definitions()[instances.front().communicator].name, parts[i].object);
            }
        }
    }

    void nonBlockingCollectivesMatchByStartWhateverTheOrderOfWaiting()
    {
        SmallTrace small(3);
        const OTF2_CommRef pair = small.writer().addCommunicator("pair", {0, 2});
        const OTF2_CommRef self = small.writer().addSelfCommunicator("self");
        const auto start = [&](OTF2_LocationRef rank, OTF2_TimeStamp time, std::uint64_t request) {
            small.calls(rank, fmt::format("{}+MPI_Iallreduce", time));
            OTF2_EvtWriter_NonBlockingCollectiveRequest(small.events(rank), nullptr, time + 5 * (rank / 2), request);
            small.calls(rank, fmt::format("{}-MPI_Iallreduce", time + 5));
        };
        const auto wait = [&](OTF2_LocationRef rank, OTF2_TimeStamp time, const std::vector<std::uint64_t>& requests) {
            small.calls(rank, fmt::format("{}+MPI_Waitall", time));
            for (const std::uint64_t request : requests) {
                OTF2_EvtWriter_NonBlockingCollectiveComplete(small.events(rank), nullptr, time + 4,
                                                             OTF2_COLLECTIVE_OP_ALLREDUCE, request == 3 ? self : pair,
                                                             OTF2_COLLECTIVE_ROOT_NONE, 8, 8, request);
            }
            small.calls(rank, fmt::format("{}-MPI_Waitall", time + 5));
        };
        for (const OTF2_LocationRef rank : {0, 1, 2}) {
            start(rank, 0, 3);
            wait(rank, 10, {3});
        }
        for (const OTF2_LocationRef rank : {0, 2}) {
            start(rank, 20 + rank, 1);
            start(rank, 30 + rank, 2);
        }
        wait(0, 50, {2, 1});
        wait(2, 60, {2});
        wait(2, 70, {1});
        const Trace trace = small.open();
        const auto membersAt = [&](std::uint32_t location, int time) {
            std::string text;
            const CallId id = queryCallAt(trace, {LocationId{location}}, Nanoseconds(time)).value().id;
            for (const CollectiveInstance& instance : queryParticipants(trace, id)) {
                for (const Participant& member : instance.participants)
                    text += fmt::format("{}:{}-{} ", indexOf(member.location), member.startCall.value().start.count(),
                                        member.call.value().start.count());
                text += '|';
            }
            return text;
        };
        COMPARE_TEXT(membersAt(0, 21), "0:20-50 2:22-70 |");
        COMPARE_TEXT(membersAt(2, 33), "0:30-50 2:32-60 |");
        COMPARE_TEXT(membersAt(2, 71), "0:20-50 2:22-70 |");
        COMPARE_TEXT(membersAt(0, 51), "0:20-50 2:22-70 |0:30-50 2:32-60 |");
        COMPARE_TEXT(membersAt(1, 1), "1:0-10 |");
    }

    void aProjectionSpansTheWorkLaunchedInsideItsRange()
    {
        for (unsigned seed = 0; seed < 4; ++seed) {
            SmallTrace small;
            const std::set<TrueSpan> expected = writeRangedLaunches(small, seed);
            const Trace trace = small.open();
            COMPARE_TEXT(problemsText(trace), "");
            const Projections projections = queryProjections(trace, {});
            QVERIFY(projections.complete && expected.size() > 50);
            std::set<TrueSpan> found;
            for (const auto& [stream, rows] : projections.streams) {
                for (const ProjectedRow& row : rows) {
                    Nanoseconds free{};
                    for (const ProjectedRange& span : row) {
                        QVERIFY(std::exchange(free, span.end) <= span.start);
                        found.emplace(indexOf(stream), trace.definitions()[span.function].rawName,
                                      queryCall(trace, span.host).start.count(), span.start.count(), span.end.count(),
                                      span.operations);
                    }
                }
            }
            COMPARE_IN(seed, found, expected);
            QVERIFY(!queryProjections(trace, {}, {}, expected.size() - 1).complete);
        }
    }

    void aRanksTimeIsThatOfItsFunctionSummary()
    {
        std::size_t turn = 0;
        forEachScope([&](const RandomTrace& random, Scope scope) {
            if (++turn % 3 == 0)
                scope.filter.duration = {Nanoseconds{5}, Nanoseconds{300}};
            std::vector<FunctionId> functions;
            for (std::size_t i = turn % 2; i < random.trace.definitions().functions.size(); i += 2)
                functions.push_back(static_cast<FunctionId>(i));
            const std::uint32_t rank = turn % random.truth.ranks;
            Scope one = scope;
            one.filter.ranks = {ProcessId{rank}};
            FunctionStatistics sum;
            for (const FunctionStatistics& entry : queryFunctions(random.trace, one)) {
                if (scope.filter.hasRank(ProcessId{rank}) && std::ranges::count(functions, entry.function) > 0) {
                    sum.inclusive += entry.inclusive;
                    sum.exclusive += entry.exclusive;
                }
            }
            QCOMPARE(queryRankTimes(random.trace, scope, functions, true)[rank], sum.inclusive);
            QCOMPARE(queryRankTimes(random.trace, scope, functions, false)[rank], sum.exclusive);
        });
    }

    void aSharedLineOfPixelsShowsWhatMostOfItsLanesDo()
    {
        constexpr std::uint32_t ranks = 7;
        constexpr int width = 200;
        std::mt19937 random(1);
        SmallTrace small(ranks);
        std::vector<std::array<int, 3>> counts(width);
        RowsQuery query{{Nanoseconds{0}, Nanoseconds{10 * width}}, width, {{}}};
        for (std::uint32_t rank = 0; rank < ranks; ++rank) {
            query.rows.front().push_back({LocationId{rank}});
            for (int x = 0; x < width; ++x) {
                const std::size_t choice = x == 0 ? 0 : random() % 3;
                ++counts[x][choice];
                if (choice < 2)
                    small.calls(rank,
                                fmt::format("{0}+{2} {1}-{2}", 10 * x, 10 * x + 10, choice == 0 ? "work" : "MPI_Wait"));
            }
        }
        const Trace trace = small.open();
        std::vector<Run> pixels(width);
        const std::vector<RowPicture> pictures = queryBlendedRows(trace, query);
        for (const Run& run : pictures.front().runs)
            std::fill_n(pixels.begin() + run.x, run.width, run);
        for (int x = 0; x < width; ++x) {
            const auto [work, wait, idle] = counts[x];
            QCOMPARE(int{pixels[x].busy}, (fullyBusy * (work + wait) + 6) / 7);
            if (work != wait)
                COMPARE_TEXT(trace.definitions()[pixels[x].function].rawName, work > wait ? "work" : "MPI_Wait");
        }
    }
};

WARPLINE_SUITE(timeline_queries, TimelineQueriesTest)

} // namespace warpline::test

#include "timeline_queries_test.moc"
