// The queries that add things up, against brute force.
#include "model/query/collectives.h"
#include "model/query/counters.h"
#include "model/query/functions.h"
#include "model/query/io.h"
#include "model/query/kept_calls.h"
#include "model/query/kernel_classes.h"
#include "model/query/transfer_classes.h"
#include "tests/model/random_trace.h"
#include "tests/support/compare.h"
#include "tests/support/suite.h"

#include <numeric>
#include <set>

namespace warpline::test {
namespace {

using Figures = std::map<std::string, std::array<Time, 3>>;

/// Calls, inclusive and exclusive time.
Figures trueFunctions(const Truth& truth, const Scope& scope)
{
    Figures figures;
    for (const TrueLane& lane : truth.lanes) {
        std::vector<std::string> stack; // With no name for a call that is left out.
        for (const TrueCall& call : lane.calls) {
            stack.resize(call.depth);
            const std::string name = keepsTrueCall(scope, call) ? call.function : "";
            if (keepsRank(scope, lane.rank) && overlaps(scope, call)) {
                const Time time
                    = std::min(call.end, scope.range.to.count()) - std::max(call.start, scope.range.from.count());
                auto& own = figures[name];
                own[0] += 1;
                own[1] += std::ranges::count(stack, name) == 0 ? time : 0;
                own[2] += time;
                if (time > 0 && !stack.empty())
                    figures[stack.back()][2] -= time;
            }
            stack.push_back(name);
        }
    }
    figures.erase("");
    return figures;
}

/// Instances, bytes and time.
Figures trueParts(const std::vector<TruePart>& parts, const Scope& scope)
{
    Figures figures;
    std::set<std::size_t> seen;
    for (const TruePart& part : parts) {
        if (!keepsRank(scope, part.rank) || !startsIn(scope, part.call.start) || !keepsTrueCall(scope, part.call))
            continue;
        if (part.call.function.starts_with("MPI") && !keepsCommunicator(scope, part.object))
            continue;
        auto& own = figures[part.operation + " " + part.object];
        own[0] += seen.insert(part.instance).second ? 1 : 0;
        own[1] += static_cast<Time>(part.bytes);
        own[2] += part.call.end - part.call.start;
    }
    return figures;
}

std::vector<TrueOperation> trueOperations(const Truth& truth, const Scope& scope, bool kernels)
{
    std::vector<TrueOperation> kept;
    std::ranges::copy_if(truth.operations, std::back_inserter(kept), [&](const TrueOperation& operation) {
        return (operation.direction == Direction::Unknown) == kernels && keepsRank(scope, operation.rank)
            && startsIn(scope, operation.call.start) && keepsTrueCall(scope, operation.call);
    });
    return kept;
}

std::array<Time, 3> figuresOf(std::uint64_t count, std::uint64_t amount, Nanoseconds time)
{
    return {static_cast<Time>(count), static_cast<Time>(amount), time.count()};
}

} // namespace

class StatisticsTest : public QObject {
    Q_OBJECT

private slots:
    void definitionsDescribeASoundTrace()
    {
        for (const RandomTrace& random : randomTraces()) {
            const Definitions& definitions = random.trace.definitions();
            for (const Problem& problem : definitions.problems)
                QFAIL(fmt::format("{}: {}", problemName(problem.kind), problem.example).c_str());
            QCOMPARE(definitions.duration.count(), random.truth.duration);
            QCOMPARE(definitions.processes.size(), random.truth.ranks);
            QCOMPARE(definitions.messages, random.truth.messages.size());
            QCOMPARE(definitions.kernels, trueOperations(random.truth, random.scopes[0], true).size());
            QCOMPARE(definitions.copies, trueOperations(random.truth, random.scopes[0], false).size());
            for (const TrueLane& lane : random.truth.lanes)
                QVERIFY(definitions[lane.id.location].lanes > lane.id.number);
        }
    }

    void functionsAreExactInAnyWindow()
    {
        forEachFilteredScope([](const RandomTrace& random, const Scope& scope) {
            const auto rows = queryFunctions(random.trace, scope);
            QVERIFY(std::ranges::is_sorted(rows, std::greater{}, &FunctionStatistics::exclusive));
            Figures figures;
            for (const FunctionStatistics& row : rows)
                figures[random.nameOf(row.function)] = figuresOf(row.calls, row.inclusive.count(), row.exclusive);
            COMPARE_IN(describe(scope), figures, trueFunctions(random.truth, scope));
        });
    }

    void kernelsKeepTheirFullLengths()
    {
        forEachFilteredScope([](const RandomTrace& random, const Scope& scope) {
            std::map<std::string, std::vector<Time>> durations;
            for (const TrueOperation& kernel : trueOperations(random.truth, scope, true))
                durations[kernel.call.function].push_back(kernel.call.end - kernel.call.start);
            const auto rows = queryKernelClasses(random.trace, scope, KernelSplit::None);
            COMPARE_IN(describe(scope), rows.size(), durations.size());
            for (const KernelClassStatistics& row : rows) {
                std::vector<Time>& own = durations[random.nameOf(row.key.function)];
                std::ranges::sort(own);
                QCOMPARE(row.calls, own.size());
                QCOMPARE(row.total.count(), std::reduce(own.begin(), own.end()));
                QCOMPARE(row.durations.min.count(), own.front());
                QCOMPARE(row.durations.max.count(), own.back());
                QCOMPARE(row.medianNs, (own[(own.size() - 1) / 2] + own[own.size() / 2]) / 2.0);
                QCOMPARE(row.meanNs, static_cast<double>(row.total.count()) / own.size());
                double squares = 0;
                for (const Time duration : own)
                    squares += (duration - row.meanNs) * (duration - row.meanNs);
                QVERIFY(std::abs(row.stddevNs - (own.size() > 1 ? std::sqrt(squares / (own.size() - 1)) : 0)) < 1e-6);
            }
        });
    }

    void launchesKnowTheirCallAndGrid()
    {
        forEachFilteredScope([](const RandomTrace& random, const Scope& scope) {
            using Row = std::tuple<Time, std::size_t, std::string, Time, Time, std::uint64_t>;
            std::multiset<Row> expected;
            for (const TrueOperation& kernel : trueOperations(random.truth, scope, true))
                expected.emplace(kernel.call.start, indexOf(kernel.lane.location), kernel.call.function,
                                 kernel.call.end - kernel.call.start, kernel.launch, kernel.amount);
            const auto launches = queryLaunches(random.trace, scope);
            QVERIFY(std::ranges::is_sorted(launches, {}, &Operation::start));
            std::multiset<Row> rows;
            for (const Operation& kernel : launches)
                rows.emplace(kernel.start.count(), indexOf(kernel.location), random.nameOf(kernel.function),
                             kernel.duration.count(), kernel.launchTime.value_or(Nanoseconds{-1}).count(),
                             kernel.grid[0]);
            COMPARE_IN(describe(scope), rows, expected);
        });
    }

    void launchLinksAreAllOrNothing()
    {
        forEachFilteredScope([](const RandomTrace& random, const Scope& scope) {
            std::multiset<std::pair<Time, Time>> expected;
            for (const TrueOperation& kernel : trueOperations(random.truth, scope, true)) {
                if (keepsTrueCall(scope, kernel.launchCall))
                    expected.emplace(kernel.launch, kernel.call.start);
            }
            std::vector<LocationId> streams;
            for (std::uint32_t rank = 0; rank < random.truth.ranks; ++rank)
                streams.insert(streams.end(), {LocationId{4 * rank + 2}, LocationId{4 * rank + 3}});
            std::multiset<std::pair<Time, Time>> links;
            for (const LaunchLink& link :
                 queryKeptLaunchLinks(random.trace, streams, scope, random.truth.operations.size())) {
                QCOMPARE(queryCall(random.trace, link.launch).start, link.launchTime);
                QCOMPARE(queryCall(random.trace, link.operation).start, link.start);
                links.emplace(link.launchTime.count(), link.start.count());
            }
            COMPARE_IN(describe(scope), links, expected);
            QVERIFY(expected.empty()
                    || queryKeptLaunchLinks(random.trace, streams, scope, expected.size() - 1).empty());
        });
    }

    void transfersAddUpByDirection()
    {
        forEachFilteredScope([](const RandomTrace& random, const Scope& scope) {
            Figures expected;
            for (const TrueOperation& copy : trueOperations(random.truth, scope, false)) {
                auto& own = expected[copy.call.function];
                own = {own[0] + 1, own[1] + static_cast<Time>(copy.amount), own[2] + copy.call.end - copy.call.start};
            }
            Figures figures;
            for (const TransferClassStatistics& row : queryTransferClasses(random.trace, scope, {}))
                figures[std::string(directionName(row.key.direction))] = figuresOf(row.count, row.bytes, row.total);
            COMPARE_IN(describe(scope), figures, expected);
        });
    }

    void collectivesCountAnInstanceOnce()
    {
        forEachFilteredScope([](const RandomTrace& random, const Scope& scope) {
            const Definitions& definitions = random.trace.definitions();
            Figures figures;
            for (const CollectiveStatistics& row : queryCollectives(random.trace, scope))
                figures[definitions[row.operation] + " " + definitions[row.communicator].name]
                    = figuresOf(row.count, row.bytes, row.total);
            COMPARE_IN(describe(scope), figures, trueParts(random.truth.collectives, scope));
        });
    }

    void ioCountsTheBytesReallyMoved()
    {
        forEachFilteredScope([](const RandomTrace& random, const Scope& scope) {
            const Definitions& definitions = random.trace.definitions();
            Figures figures;
            for (const IoStatistics& row : queryIo(random.trace, scope))
                figures[definitions[row.operation] + " " + definitions[row.file]]
                    = figuresOf(row.count, row.bytes, row.total);
            COMPARE_IN(describe(scope), figures, trueParts(random.truth.io, scope));
        });
    }

    void countersSummariseTheirSamples()
    {
        forEachScope([](const RandomTrace& random, const Scope& scope) {
            std::map<LocationId, std::vector<double>> values;
            for (const TrueSample& sample : random.truth.samples) {
                if (keepsRank(scope, sample.rank) && startsIn(scope, sample.time) && keepsName(scope, "power"))
                    values[sample.location].push_back(sample.value);
            }
            const auto rows = queryCounters(random.trace, scope);
            COMPARE_IN(describe(scope), rows.size(), values.size());
            for (const CounterStatistics& row : rows) {
                const std::vector<double>& own = values[row.location];
                QCOMPARE(row.samples, own.size());
                QCOMPARE(row.min, std::ranges::min(own));
                QCOMPARE(row.max, std::ranges::max(own));
                QCOMPARE(row.mean, std::reduce(own.begin(), own.end()) / own.size());
            }
        });
    }
};

WARPLINE_SUITE(statistics, StatisticsTest)

} // namespace warpline::test

#include "statistics_test.moc"
