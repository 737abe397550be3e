// The queries of the call stack and the summary timeline.
#include "model/query/call_stack.h"
#include "model/query/group_load.h"
#include "model/query/kept_calls.h"
#include "model/query/location_traffic.h"
#include "tests/model/random_trace.h"
#include "tests/support/small_trace.h"
#include "tests/support/suite.h"

#include <QTest>

#include <cmath>
#include <map>

namespace warpline::test {

class TimeQueriesTest : public QObject {
    Q_OBJECT

    /// Also the same scope with a least and with a greatest duration.
    static void forScopesWithDurations(const std::function<void(const RandomTrace&, const Scope&)>& check)
    {
        for (const RandomTrace& random : randomTraces()) {
            const TrueCall& some = random.truth.lanes.front().calls.back();
            for (std::size_t i = 0; i < std::min<std::size_t>(random.scopes.size(), 8) && !QTest::currentTestFailed();
                 ++i) {
                Scope scope = random.scopes[i];
                if (i % 4 == 1)
                    scope.filter.duration.least = Nanoseconds(some.end - some.start);
                if (i % 4 == 2)
                    scope.filter.duration.most = Nanoseconds(some.end - some.start);
                check(random, scope);
            }
        }
    }

    /// The function of each call that is drawn, and else None. It takes only the ids from the index.
    static std::vector<FunctionId> drawnCalls(const RandomTrace& random, const TrueLane& lane, const Filter& filter)
    {
        const std::vector<bool> drawn = drawnFunctions(random.trace.definitions(), filter);
        static std::map<const TrueLane*, std::vector<FunctionId>> known;
        if (std::vector<FunctionId>& all = known[&lane]; all.empty()) {
            for (std::optional call = queryCall(random.trace, {lane.id, 0}); call;
                 call = queryNeighbourCall(random.trace, call->id, true, {}))
                all.push_back(call->function);
        }
        std::vector<FunctionId> functions = known[&lane];
        for (std::size_t i = 0; i < lane.calls.size(); ++i) {
            if (!drawn[indexOf(functions[i])]
                || !filter.duration.contains(Nanoseconds(lane.calls[i].end - lane.calls[i].start)))
                functions[i] = FunctionId::None;
        }
        return functions;
    }

    static Time overlapOf(const TrueCall& call, TimeRange range)
    {
        return std::max<Time>(std::min(call.end, range.to.count()) - std::max(call.start, range.from.count()), 0);
    }

    static std::string stackText(const Trace& trace, const StackQuery& query)
    {
        std::string text;
        for (const StackRow& row : queryCallStack(trace, query).rows) {
            std::string pixels(query.width, '.');
            for (const Run& run : row.picture.runs)
                pixels.replace(run.x, run.width, run.width, trace.definitions()[run.function].name.front());
            for (const Mark& mark : row.picture.marks)
                pixels[mark.x] = '!';
            text += pixels + " ";
        }
        return text;
    }

private slots:
    void loadIsTheExclusiveTimeOfEachSlice()
    {
        std::vector<Group> groups;
        for (std::size_t i = 0; i < groupCount; ++i)
            groups.push_back(static_cast<Group>(i));
        forScopesWithDurations([&](const RandomTrace& random, const Scope& scope) {
            // Few slices take the checkpoints, and many the records.
            const std::array cuts{TimeSlices(scope.range, 3), TimeSlices(scope.range, 97)};
            std::array<std::map<std::pair<Group, std::size_t>, Time>, 2> expected;
            for (const TrueLane& lane : random.truth.lanes) {
                if (!keepsRank(scope, lane.rank) || lane.calls.empty())
                    continue;
                const std::vector<FunctionId> functions = drawnCalls(random, lane, scope.filter);
                std::vector<FunctionId> stack;
                for (std::size_t i = 0; i < lane.calls.size(); ++i) {
                    const TrueCall& call = lane.calls[i];
                    stack.resize(call.depth);
                    const auto add = [&](FunctionId function, Time sign) {
                        for (std::size_t cut = 0; cut < 2 && function != FunctionId::None; ++cut) {
                            for (auto x = cuts[cut].at(Nanoseconds(call.start));
                                 x <= cuts[cut].at(Nanoseconds(call.end)); ++x)
                                expected[cut][{random.trace.definitions()[function].group, x}]
                                    += sign * overlapOf(call, cuts[cut][x]);
                        }
                    };
                    add(stack.empty() ? FunctionId::None : stack.back(), -1);
                    add(stack.emplace_back(functions[i]), 1);
                }
            }
            for (std::size_t cut = 0; cut < 2; ++cut) {
                const auto loads = queryGroupLoad(random.trace, cuts[cut], scope.filter, groups);
                for (const Group group : groups) {
                    for (std::size_t x = 0; x < cuts[cut].size(); ++x) {
                        const double time
                            = loads[indexOf(group)][x] * static_cast<double>(cuts[cut][x].length().count());
                        QCOMPARE(std::llround(time), (expected[cut][{group, x}]));
                    }
                }
            }
        });
    }

    void aPixelOfTheStackShowsACallThatIsThereAndNoneVanishes()
    {
        forScopesWithDurations([](const RandomTrace& random, Scope scope) {
            constexpr int width = 50;
            scope.range.to = scope.range.from + (scope.range.length() / width + Nanoseconds{1}) * width;
            const TimeSlices pixels(scope.range, width);
            for (const TrueLane& lane : random.truth.lanes) {
                if (lane.id.number != 0 || lane.rank != 0 || lane.calls.empty())
                    continue;
                const std::vector<FunctionId> functions = drawnCalls(random, lane, scope.filter);
                std::map<std::pair<std::uint32_t, std::size_t>, std::set<FunctionId>> present;
                for (std::size_t i = 0; i < lane.calls.size(); ++i) {
                    const TrueCall& call = lane.calls[i];
                    for (auto x = pixels.at(Nanoseconds(call.start)); x <= pixels.at(Nanoseconds(call.end)); ++x) {
                        if (functions[i] != FunctionId::None && overlapOf(call, pixels[x]) > 0)
                            present[{call.depth, x}].insert(functions[i]);
                    }
                }
                // A row at a time, so that deeper records are skipped.
                for (std::uint32_t depth = 0; depth < 5; ++depth) {
                    const CallStack stack = queryCallStack(random.trace, {lane.id.location, scope, width, depth, 1});
                    std::vector<FunctionId> shown(width, FunctionId::None);
                    if (!stack.rows.empty() && stack.rows.front().lane == lane.id) {
                        for (const Run& run : stack.rows.front().picture.runs)
                            std::fill_n(shown.begin() + run.x, run.width, run.function);
                    }
                    for (std::size_t x = 0; x < width; ++x) {
                        const std::set<FunctionId>& there = present[{depth, x}];
                        QVERIFY2(there.empty() ? shown[x] == FunctionId::None : there.contains(shown[x]),
                                 describe(scope).c_str());
                        if (there.empty() || x % 10 != 0)
                            continue;
                        const auto call
                            = queryCallAtDepth(random.trace, lane.id, depth, {pixels[x], scope.filter}, shown[x]);
                        QVERIFY(call && call->depth == depth && call->function == shown[x]);
                    }
                }
            }
        });
    }

    void theLongestInAPixelWinsAndTheOthersLeaveAMark()
    {
        SmallTrace run;
        run.calls(0, "0+main 10+a 38-a 38+b 40-b 55+c 55-c 70+a 75+d 76-d 90-a 100-main");
        const Trace trace = run.open();
        StackQuery query{LocationId{0}, {{{}, Nanoseconds{100}}}, 10, 0, 9};
        QCOMPARE(stackText(trace, query), "mmmmmmmmmm .aa!.!.aa. .......d.. ");
        query.scope.filter.hiddenFunctions = {"a"};
        query.firstRow = 1;
        QCOMPARE(stackText(trace, query), "...b.!.... .......d.. ");
        query.rows = 1;
        QCOMPARE(queryCallStack(trace, query).laneStarts.back(), 3U);

        // Of the calls that span this range, only the innermost have time in it.
        QCOMPARE(queryCallsInGroup(trace, Group::Application, {{Nanoseconds{72}, Nanoseconds{80}}}).total, 2U);
    }

    void trafficCountsTheEndsOfMessagesAndCoversCollectives()
    {
        forEachFilteredScope([](const RandomTrace& random, const Scope& scope) {
            if (!keepsRank(scope, 0))
                return;
            const TimeSlices slices(scope.range, 20);
            std::vector<TrafficSlice> expected(slices.size());
            for (const TrueMessage& message : random.truth.messages) {
                if (!keepsTrueMessage(scope, message))
                    continue;
                expected[slices.at(Nanoseconds(message.sent))].sends
                    += message.sender == 0 && startsIn(scope, message.sent);
                expected[slices.at(Nanoseconds(message.received))].receives
                    += message.receiver == 0 && startsIn(scope, message.received);
            }
            const auto keeps = [&](const TruePart& part) {
                return part.rank == 0 && keepsTrueCall(scope, part.call) && keepsCommunicator(scope, part.object);
            };
            std::vector<TrafficSlice> found(slices.size());
            std::uint64_t listed = 0;
            for (const LocationId location : matchingLocations(random.trace.definitions(), {{ProcessId{0}}})) {
                const auto traffic = queryLocationTraffic(random.trace, location, slices, scope.filter);
                for (std::size_t x = 0; x < slices.size(); ++x) {
                    found[x].sends += traffic[x].sends;
                    found[x].receives += traffic[x].receives;
                    found[x].collective = std::min(found[x].collective, traffic[x].collective);
                }
                listed += queryMessagesAt(random.trace, location, MessageSide::Send, scope).total
                    + queryMessagesAt(random.trace, location, MessageSide::Receive, scope).total;
            }
            for (std::size_t x = 0; x < slices.size(); ++x) {
                QCOMPARE(found[x].sends, expected[x].sends);
                QCOMPARE(found[x].receives, expected[x].receives);
                listed -= found[x].sends + found[x].receives;
                const bool inCall = std::ranges::any_of(random.truth.collectives, [&](const TruePart& part) {
                    return keeps(part) && part.call.start < slices[x].to.count()
                        && part.call.end >= slices[x].from.count();
                });
                QVERIFY2(inCall || found[x].collective == StringId::None, describe(scope).c_str());
            }
            QCOMPARE(listed, 0U);
            for (const TruePart& part : random.truth.collectives) {
                if (!keeps(part) || !startsIn(scope, part.call.start) || !startsIn(scope, part.call.end))
                    continue;
                const auto first = found.begin() + slices.at(Nanoseconds(part.call.start));
                const auto last = found.begin() + slices.at(Nanoseconds(part.call.end));
                QVERIFY(std::any_of(first, last + 1,
                                    [](const TrafficSlice& slice) { return slice.collective != StringId::None; }));
            }
        });
    }
};

WARPLINE_SUITE(time_queries, TimeQueriesTest)

} // namespace warpline::test

#include "time_queries_test.moc"
