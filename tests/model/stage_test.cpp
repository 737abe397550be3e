#include "model/import/staging/stage.h"
#include "model/import/staging/stage_writer.h"
#include "model/import/staging/stream_names.h"
#include "model/index/build/builder.h"
#include "model/query/call_scanner.h"
#include "model/query/gpu.h"
#include "tests/support/compare.h"
#include "tests/support/scratch.h"
#include "tests/support/suite.h"

#include <fcntl.h>

#include <random>

namespace warpline::test {

/// A name, a start and an end.
using StagedInterval = std::tuple<std::string, std::int64_t, std::int64_t>;

struct StagedRun {
    TrackId thread(std::optional<std::uint32_t> rank = {}, std::int64_t shift = 0)
    {
        const TrackId track = stage.addTrack();
        stage.place(track, {stage.addProcess({rank}), {"Thread"}, 0, shift});
        return track;
    }

    FunctionId function(std::string_view name) { return stage.function(name, Group::Application); }

    Trace build()
    {
        writer.flush();
        const File file(folder / "index", O_RDWR | O_CREAT);
        buildIndex(*stage.finish("test", "run"), file, options);
        return Trace(std::make_shared<const Index>(file));
    }

    ScratchFolder folder;
    OpenOptions options;
    Stage stage{folder.path(), 1, options};
    StageWriter writer{stage.spool()};
};

/// In the order in which they are entered.
std::vector<StagedInterval> intervalsOnLane(const Trace& trace, LaneId lane)
{
    std::vector<StagedInterval> intervals;
    std::vector<std::size_t> open;
    scanCalls(
        trace.index(), lane, trace.definitions().wholeRange(), {{}, 0},
        [&](const Call& call) {
            open.push_back(intervals.size());
            intervals.emplace_back(trace.definitions()[call.function].rawName, call.start.count(), 0);
        },
        [&](const Call& call) {
            std::get<2>(intervals[open.back()]) = call.end.count();
            open.pop_back();
        });
    return intervals;
}

class StageTest : public QObject {
    Q_OBJECT

private slots:
    void everyIntervalKeepsItsTimesInAnyOrderAndOverlap()
    {
        for (int seed = 0; seed < 30; ++seed) {
            std::mt19937 random(seed);
            StagedRun run;
            const TrackId track = run.thread({}, 1'700'000'000'000'000'000);
            std::vector<StagedInterval> expected{{"first", 0, 0}};
            run.writer.call(track, run.function("first"), {0, 0}, 0);
            for (std::uint64_t order = 1; order < 1500; ++order) {
                const auto start = static_cast<std::int64_t>(random() % 3000);
                const Span span{start, start + static_cast<std::int64_t>(random() % (1U << random() % 9))};
                const std::string name = std::to_string(random() % 20);
                if (random() % 5 == 0)
                    run.writer.range(track, run.function(name), span, order);
                else
                    run.writer.call(track, run.function(name), span, order);
                if (random() % 3 == 0)
                    run.writer.correlation(order);
                if (random() % (seed % 2 == 0 ? 20 : 2000) == 0)
                    run.writer.flush();
                expected.emplace_back(name, span.start, span.end);
            }
            const Trace trace = run.build();
            std::vector<StagedInterval> seen;
            for (const LaneId lane : lanesOf(trace.definitions(), {LocationId{0}}))
                std::ranges::copy(intervalsOnLane(trace, lane), std::back_inserter(seen));
            std::ranges::sort(seen);
            std::ranges::sort(expected);
            COMPARE_IN(seed, seen, expected);
        }
    }

    void aLaunchThatOutlastsItsCallerKeepsItsLink()
    {
        StagedRun run;
        const StagedProcessId process = run.stage.addProcess({});
        const TrackId thread = run.stage.addTrack();
        const TrackId stream = run.stage.addTrack();
        run.stage.place(stream, {process, streamLocation(0, 7)});
        run.stage.place(thread, {process, {"Thread"}});
        run.writer.work(stream, {.function = indexOf(run.stage.function("kernel", Group::Kernel))}, {30, 40}, 0);
        run.writer.correlation(9);
        run.writer.call(thread, run.function("launch"), {5, 11}, 1);
        run.writer.correlation(9);
        run.writer.call(thread, run.function("operator"), {0, 10}, 2);
        const Trace trace = run.build();

        COMPARE_IN("lane 1", intervalsOnLane(trace, {LocationId{0}, 1}),
                   (std::vector<StagedInterval>{{"operator", 0, 10}}));
        QCOMPARE(queryLaunches(trace, {trace.definitions().wholeRange()}).at(0).launchTime, Nanoseconds(5));
        QCOMPARE(trace.definitions().problems.at(0).kind, ProblemKind::OverlappingCall);
    }

    void beginsAndEndsNestWithWholeCalls()
    {
        StagedRun run;
        const TrackId track = run.thread();
        run.writer.end(track, 4, 0);
        run.writer.begin(track, run.function("inner"), 0, 1);
        run.writer.begin(track, run.function("endless"), 12, 2);
        run.writer.call(track, run.function("outer"), {0, 10}, 3);
        run.writer.call(track, run.function("last"), {15, 20}, 4);
        const std::vector<StagedInterval> expected{
            {"outer", 0, 10}, {"inner", 0, 4}, {"endless", 12, 20}, {"last", 15, 20}};
        COMPARE_IN("lane 0", intervalsOnLane(run.build(), {LocationId{0}, 0}), expected);
    }

    void ranksKeepTheirNumbersWhenFilesAreMissingOrDoubled()
    {
        StagedRun run;
        for (const std::optional<std::uint32_t> rank : {std::optional<std::uint32_t>{}, {2}, {0}, {2}})
            run.writer.call(run.thread(rank), run.function("main"), {0, 1}, 0);
        const Trace trace = run.build();
        std::vector<std::pair<std::string, bool>> seen;
        for (const Process& process : trace.definitions().processes)
            seen.emplace_back(process.name, process.absent);
        const decltype(seen) expected{
            {"Rank 0", false}, {"Rank 1", true}, {"Rank 2", false}, {"Process 3", false}, {"Process 4", false}};
        COMPARE_IN("processes", seen, expected);
        QCOMPARE(trace.definitions().problems.at(0).kind, ProblemKind::DuplicateRank);
    }

    void theCyclesOfOneRankShareItsRows()
    {
        StagedRun run;
        for (const std::int64_t shift : {100, 0, 200})
            run.writer.call(run.thread(0, shift), run.function("step"), {0, 10}, 0);
        const Trace trace = run.build();
        const std::vector<StagedInterval> expected{{"step", 0, 10}, {"step", 100, 110}, {"step", 200, 210}};
        COMPARE_IN("lane 0", intervalsOnLane(trace, {LocationId{0}, 0}), expected);
        QCOMPARE(trace.definitions().processes.size(), 1U);
        QVERIFY(trace.definitions().problems.empty());
    }

    void timesTooFarApartAreRefused()
    {
        StagedRun run;
        run.writer.call(run.thread(), run.function("main"), {INT64_MIN, INT64_MAX}, 0);
        QVERIFY_THROWS_EXCEPTION(Error, run.build());
    }
};

WARPLINE_SUITE(stage, StageTest)

} // namespace warpline::test

#include "stage_test.moc"
