#include "model/query/call_branches.h"
#include "model/query/functions.h"
#include "tests/model/random_trace.h"
#include "tests/support/compare.h"
#include "tests/support/small_trace.h"
#include "tests/support/suite.h"

#include <map>
#include <span>

namespace warpline::test {

struct TruePathCall {
    std::string path; ///< Each name follows a ";".
    std::string name;
    const TrueLane* lane;
    TrueCall call;
    std::vector<TrueCall> callees;
};

namespace {

std::vector<TruePathCall> truePathCalls(const Truth& truth, PathKind kind)
{
    std::vector<TruePathCall> all;
    std::map<std::pair<std::uint32_t, Time>, std::string> launchPaths;
    std::map<std::tuple<LocationId, std::uint32_t, Time>, Time> launchTimes;
    for (const TrueOperation& operation : truth.operations) {
        if (operation.direction == Direction::Unknown)
            launchTimes[{operation.lane.location, operation.lane.number, operation.call.start}] = operation.launch;
    }
    for (const TrueLane& lane : truth.lanes) {
        std::vector<std::size_t> stack;
        for (const TrueCall& call : lane.calls) {
            stack.resize(call.depth);
            std::string path = stack.empty() ? "" : all[stack.back()].path;
            if (kind == PathKind::Launch && call.function.starts_with("kernel"))
                path = launchPaths.at({lane.rank, launchTimes.at({lane.id.location, lane.id.number, call.start})});
            path += ";" + call.function;
            if (call.function == "cudaLaunchKernel")
                launchPaths[{lane.rank, call.start}] = path;
            if (!stack.empty())
                all[stack.back()].callees.push_back(call);
            stack.push_back(all.size());
            all.push_back({path, call.function, &lane, call});
        }
    }
    return all;
}

Time timeWithin(const Scope& scope, const TrueCall& call)
{
    return std::max<Time>(std::min(call.end, scope.range.to.count()) - std::max(call.start, scope.range.from.count()),
                          0);
}

bool keepsPathCall(const Scope& scope, const TruePathCall& entry)
{
    // The truth knows a copy by its direction, which is a part of its name.
    return keepsRank(scope, entry.lane->rank) && keepsName(scope, entry.name) && overlaps(scope, entry.call)
        && scope.filter.duration.contains(Nanoseconds{entry.call.end - entry.call.start});
}

std::string testPathOf(const RandomTrace& random, const CallPath& path)
{
    std::string text;
    for (const PathStep step : path)
        text += ";" + random.nameOf(step.function);
    return text;
}

/// Calls, inclusive time, exclusive time and the longest duration.
using PathSums = std::map<std::string, std::array<Time, 4>>;

void checkCallTree(const RandomTrace& random, const std::vector<TruePathCall>& calls, const Scope& scope, PathKind kind)
{
    PathSums expected;
    Time onGpu = 0;
    for (const TruePathCall& entry : calls) {
        if (!keepsPathCall(scope, entry))
            continue;
        auto& sums = expected[entry.path];
        const Time inside = timeWithin(scope, entry.call);
        sums = {sums[0] + 1, sums[1] + inside, sums[2] + inside, std::max(sums[3], entry.call.end - entry.call.start)};
        for (const TrueCall& callee : entry.callees)
            sums[2] -= timeWithin(scope, callee);
        onGpu += random.trace.definitions()[entry.lane->id.location].kind == LocationKind::Stream ? inside : 0;
    }
    const CallTree tree = queryCallTree(random.trace, scope, kind);
    PathSums found;
    std::vector<std::string> paths(tree.size());
    for (std::size_t i = 1; i < tree.size(); ++i) {
        const PathFigures& figures = tree[i].figures;
        QVERIFY(tree[i].parent < i && i < tree[i].end && tree[i].end <= tree[tree[i].parent].end);
        paths[i] = paths[tree[i].parent] + ";" + random.nameOf(tree[i].step.function);
        if (!figures.kept)
            continue;
        found[paths[i]] = {static_cast<Time>(figures.calls), figures.inclusive.count(), figures.exclusive.count(),
                           queryCall(random.trace, figures.longest).duration().count()};
        if (kind == PathKind::Launch && (tree[i].step.onGpu || i % 64 == 0))
            COMPARE_TEXT(testPathOf(random, queryCallPath(random.trace, figures.longest)), paths[i]);
    }
    COMPARE_IN(describe(scope), found, expected);
    COMPARE_IN(describe(scope), tree[0].figures.gpu.count(), kind == PathKind::Launch ? onGpu : 0);
}

} // namespace

class CallTreeTest : public QObject {
    Q_OBJECT

private slots:
    void pathsMatchBruteForce()
    {
        for (const RandomTrace& random : std::span(randomTraces()).first(4)) {
            for (const PathKind kind : {PathKind::Stack, PathKind::Launch}) {
                const auto calls = truePathCalls(random.truth, kind);
                int number = 0;
                for (Scope scope : random.scopes) {
                    if (++number % 3 == 0)
                        scope.filter.duration = {Nanoseconds{20}, Nanoseconds{number * 20}};
                    if (!QTest::currentTestFailed())
                        checkCallTree(random, calls, scope, kind);
                }
            }
        }
    }

    void callersAndInstancesMatchBruteForce()
    {
        const RandomTrace& random = randomTraces()[2];
        const auto calls = truePathCalls(random.truth, PathKind::Launch);
        for (const Scope& scope : std::span(random.scopes).first(4)) {
            const auto check = [&](const CallBranch& branch, const CallPath& path) {
                const std::string end = testPathOf(random, path);
                Time count = 0;
                Time inclusive = 0;
                for (const TruePathCall& entry : calls) {
                    if (!keepsPathCall(scope, entry) || !entry.path.ends_with(end))
                        continue;
                    ++count;
                    if (entry.path.find(end + ";") == std::string::npos)
                        inclusive += timeWithin(scope, entry.call);
                }
                COMPARE_IN(end, static_cast<Time>(branch.figures.calls), count);
                COMPARE_IN(end, branch.figures.inclusive.count(), inclusive);
                COMPARE_IN(end, std::ssize(queryPathInstances(random.trace, scope, path, true).first), count);
            };
            const CallTree tree = queryCallTree(random.trace, scope, PathKind::Launch);
            for (const CallBranch& callee : branchesOf(tree, {}, TreeDirection::BottomUp)) {
                check(callee, {callee.step});
                const auto callers = branchesOf(tree, callee, TreeDirection::BottomUp);
                QCOMPARE(callers.empty(), callee.isLeaf);
                if (!callers.empty())
                    check(callers.front(), {callers.front().step, callee.step});
            }
            for (const CallBranch& root : branchesOf(tree, {}, TreeDirection::TopDown))
                QCOMPARE(queryPathInstances(random.trace, scope, {root.step}, false).total, root.figures.calls);
        }
    }

    void theReportHasARowForEachDepthOfARecursion()
    {
        SmallTrace small;
        small.calls(0, "0+main 10+walk 20+walk 50-walk 70-walk 100-main");
        COMPARE_TEXT(reportText(small.open(), "call-tree"),
                     "main,1,100,40,main | main;walk,1,60,30,walk | main;walk;walk,1,30,30,walk");
    }

    void aResumedTaskCountsOnceInAnyWindow()
    {
        SmallTrace small;
        small.writer().setRanks(OTF2_PARADIGM_OPENMP, {0});
        const OTF2_CommRef team = small.writer().addCommunicator("team", {0}, OTF2_PARADIGM_OPENMP);
        OTF2_EvtWriter_ThreadTeamBegin(small.events(0), nullptr, 0, team);
        small.calls(0, "0+main");
        for (OTF2_TimeStamp time = 10; time <= 60; time += 10) {
            OTF2_EvtWriter_ThreadTaskSwitch(small.events(0), nullptr, time, team, 0, time / 10 % 2);
            small.calls(0, time == 10 ? "10+task" : time == 50 ? "55-task" : "");
        }
        small.calls(0, "100-main");
        OTF2_EvtWriter_ThreadTeamEnd(small.events(0), nullptr, 100, team);
        const Trace trace = small.open();
        for (const auto& [from, time] : {std::pair(0, 25), {15, 20}, {20, 15}, {25, 15}, {30, 15}, {35, 10}}) {
            const CallTree tree = queryCallTree(trace, {{Nanoseconds{from}, Nanoseconds{100}}}, PathKind::Stack);
            COMPARE_IN(from, std::pair(tree.back().figures.calls, tree.back().figures.inclusive.count()),
                       (std::pair<std::uint64_t, Time>(1, time)));
            for (const Bounds<Nanoseconds>& duration : {Bounds<Nanoseconds>{}, {Nanoseconds{0}}}) {
                const Scope scope{{Nanoseconds{from}, Nanoseconds{100}}, {.match = "task", .duration = duration}};
                const auto rows = queryFunctions(trace, scope);
                COMPARE_IN(from, rows.at(0).calls, std::uint64_t{1});
            }
        }
    }

    void aDeepStackIsSummedAndTooManyPathsAreRefused()
    {
        // Two towers, so that a lane hands its paths over in the middle of one.
        constexpr std::size_t depth = 80'000;
        SmallTrace small;
        OTF2_TimeStamp time = 0;
        small.calls(0, "0+main");
        for (const auto& [name, height] : {std::pair("high", depth), {"low", depth / 8}}) {
            const OTF2_RegionRef region = small.writer().region(name);
            for (std::size_t i = 0; i < 2 * height; ++i)
                (i < height ? OTF2_EvtWriter_Enter : OTF2_EvtWriter_Leave)(small.events(0), nullptr, ++time, region);
        }
        small.calls(0, fmt::format("{}-main", time));
        const Trace trace = small.open();
        const Scope scope{trace.definitions().wholeRange()};
        const CallTree tree = queryCallTree(trace, scope, PathKind::Launch);
        QCOMPARE(tree.size(), 2 + depth + depth / 8);
        QVERIFY(
            std::all_of(tree.begin() + 1, tree.end(), [](const PathNode& node) { return node.figures.calls == 1; }));
        QCOMPARE(tree[1].figures.exclusive.count(), 2);
        QVERIFY_THROWS_EXCEPTION(TooManyPaths, queryCallTree(trace, scope, PathKind::Stack, {}, 1000));
    }
};

WARPLINE_SUITE(call_tree, CallTreeTest)

} // namespace warpline::test

#include "call_tree_test.moc"
