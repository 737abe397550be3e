// The queries for single calls, against brute force.
#include "model/query/details.h"
#include "model/query/kept_calls.h"
#include "tests/model/random_trace.h"
#include "tests/support/compare.h"
#include "tests/support/suite.h"

namespace warpline::test {
namespace {

using CallFields = std::tuple<std::string, Time, Time, std::uint32_t>;

CallFields fieldsOf(const TrueCall& call)
{
    return {call.function, call.start, call.end, call.depth};
}

CallFields fieldsOf(const RandomTrace& random, const std::optional<Call>& call)
{
    return call ? CallFields{random.nameOf(call->function), call->start.count(), call->end.count(), call->depth}
                : CallFields{};
}

/// Those that are open at `time`, innermost first.
std::vector<CallFields> trueStack(const TrueLane& lane, Time time)
{
    std::vector<CallFields> stack;
    for (const TrueCall& call : lane.calls) {
        if (call.start <= time && time < call.end)
            stack.insert(stack.begin(), fieldsOf(call));
    }
    return stack;
}

} // namespace

class CallsTest : public QObject {
    Q_OBJECT

private slots:
    void steppingVisitsEveryCallOfALane()
    {
        for (const RandomTrace& random : randomTraces()) {
            for (const TrueLane& lane : random.truth.lanes) {
                const auto lasting
                    = std::ranges::find_if(lane.calls, [](const TrueCall& call) { return call.end > call.start; });
                if (lasting == lane.calls.end())
                    continue;
                std::optional<Call> call = queryCallAt(random.trace, lane.id, Nanoseconds{lasting->start});
                QVERIFY(call);
                while (const auto previous = queryNeighbourCall(random.trace, call->id, false, {}))
                    call = previous;
                for (const TrueCall& expected : lane.calls) {
                    COMPARE_IN(indexOf(lane.id.location), fieldsOf(random, call), fieldsOf(expected));
                    const auto next = queryNeighbourCall(random.trace, call->id, true, {});
                    QVERIFY(!next || queryNeighbourCall(random.trace, next->id, false, {}) == call);
                    call = next;
                }
                QVERIFY(!call);
            }
        }
    }

    void steppingPassesOverWhatTheFilterHides()
    {
        forEachFilteredScope([](const RandomTrace& random, const Scope& scope) {
            for (const TrueLane& lane : random.truth.lanes) {
                const std::optional<Call> call = queryCallAt(random.trace, lane.id, scope.range.from);
                if (!call)
                    continue;
                const auto isKept = [&](const TrueCall& other) { return keepsTrueCall(scope, other); };
                const auto here = std::ranges::find_if(
                    lane.calls, [&](const TrueCall& other) { return fieldsOf(other) == fieldsOf(random, call); });
                const auto next = std::find_if(here + 1, lane.calls.end(), isKept);
                COMPARE_IN(describe(scope),
                           fieldsOf(random, queryNeighbourCall(random.trace, call->id, true, scope.filter)),
                           next == lane.calls.end() ? CallFields{} : fieldsOf(*next));
                const auto previous = std::find_if(std::reverse_iterator(here), lane.calls.rend(), isKept);
                COMPARE_IN(describe(scope),
                           fieldsOf(random, queryNeighbourCall(random.trace, call->id, false, scope.filter)),
                           previous == lane.calls.rend() ? CallFields{} : fieldsOf(*previous));
            }
        });
    }

    void aPointFindsTheInnermostCallAndItsParents()
    {
        forEachScope([](const RandomTrace& random, const Scope& scope) {
            for (const TrueLane& lane : random.truth.lanes) {
                std::vector<CallFields> expected = trueStack(lane, scope.range.from.count());
                std::vector<CallFields> stack;
                if (const auto call = queryCallAt(random.trace, lane.id, scope.range.from)) {
                    stack.push_back(fieldsOf(random, call));
                    for (const Call& parent : queryCallDetails(random.trace, call->id).parents)
                        stack.push_back(fieldsOf(random, parent));
                }
                expected.resize(std::min(expected.size(), 1 + detailLimit));
                COMPARE_IN(describe(scope), stack, expected);
            }
        });
    }

    void theNearestEdgeIsFoundWithinTheTolerance()
    {
        forEachScope([](const RandomTrace& random, const Scope& scope) {
            constexpr Time tolerance = 25;
            const Time time = scope.range.to.count();
            for (const TrueLane& lane : random.truth.lanes) {
                Time nearest = tolerance + 1;
                for (const TrueCall& call : lane.calls)
                    nearest = std::min({nearest, std::abs(call.start - time), std::abs(call.end - time)});
                const auto edge = queryNearestEdge(random.trace, lane.id, scope.range.to, Nanoseconds{tolerance});
                COMPARE_IN(describe(scope), edge ? std::abs(edge->count() - time) : tolerance + 1, nearest);
            }
        });
    }

    void theLongestCallIsMeasuredWhole()
    {
        forEachFilteredScope([](const RandomTrace& random, const Scope& scope) {
            const auto& functions = random.trace.definitions().functions;
            const auto wanted = std::ranges::find(functions, "work1", &Function::rawName);
            if (wanted == functions.end())
                return;
            Time longest = -1;
            for (const TrueLane& lane : random.truth.lanes) {
                for (const TrueCall& call : lane.calls) {
                    if (call.function == "work1" && keepsTrueCall(scope, call) && keepsRank(scope, lane.rank)
                        && overlaps(scope, call))
                        longest = std::max(longest, call.end - call.start);
                }
            }
            const auto call
                = queryLongestCall(random.trace, {static_cast<FunctionId>(wanted - functions.begin())}, scope);
            COMPARE_IN(describe(scope), call ? call->duration().count() : -1, longest);
        });
    }

    void aKernelAndItsLaunchLeadToEachOther()
    {
        const RandomTrace& random = randomTraces()[3];
        const auto kernels = queryLaunches(random.trace, random.scopes[0]);
        QVERIFY(!kernels.empty());
        for (const Operation& kernel : kernels) {
            const CallDetails details = queryCallDetails(random.trace, kernel.call.value());
            QCOMPARE(details.operation.value().grid, kernel.grid);
            QCOMPARE(random.nameOf(details.launch.value().function), "cudaLaunchKernel");
            QCOMPARE(random.nameOf(details.launchParents.at(0).function), "main");
            const auto launched = queryCallDetails(random.trace, details.launch->id).launched;
            QCOMPARE(launched.size(), 1);
            QCOMPARE(launched[0].call, kernel.call);
        }
    }
};

WARPLINE_SUITE(calls, CallsTest)

} // namespace warpline::test

#include "calls_test.moc"
