#include "tests/model/random_trace.h"

#include <QTemporaryDir>
#include <QTest>
#include <fmt/format.h>

#include <algorithm>

namespace warpline::test {
namespace {

std::vector<Scope> randomScopes(const Truth& truth, unsigned seed)
{
    std::mt19937_64 random(seed);
    const auto edge = [&] {
        const auto& calls = truth.lanes[random() % truth.lanes.size()].calls;
        const TrueCall& call = calls[random() % calls.size()];
        return random() % 2 == 0 ? call.start : call.end;
    };
    std::vector<Scope> scopes{{{Nanoseconds{0}, Nanoseconds{truth.duration + 1}}}};
    for (int i = 0; i < 40; ++i) {
        const Time from = i % 2 == 0 ? edge() : static_cast<Time>(random() % truth.duration);
        const Time to = i % 3 == 0 ? edge() : from + static_cast<Time>(random() % truth.duration >> random() % 12);
        Scope scope{{Nanoseconds{std::min(from, to)}, Nanoseconds{std::max(from, to) + (from == to ? 1 : 0)}}};
        for (std::uint32_t rank = 0; rank < truth.ranks && i % 4 == 1; ++rank) {
            if (random() % 3 != 0)
                scope.filter.ranks.push_back(static_cast<ProcessId>(rank));
        }
        if (i % 5 == 2)
            scope.filter.match
                = std::array{"work", "1", "MPI_Wait", "MPI_Send", "Barrier", "DtoH", "MPI", "kernel"}[i / 5];
        scopes.push_back(scope);
    }
    return scopes;
}

} // namespace

const std::vector<RandomTrace>& randomTraces()
{
    static const QTemporaryDir folder;
    static const std::vector<RandomTrace> traces = [] {
        std::vector<RandomTrace> made;
        unsigned seed = 0;
        for (const int steps : {3, 40, 60, 400, 1'600, 4'000}) {
            const std::string path = fmt::format("{}/{}", folder.path().toStdString(), ++seed);
            const Truth truth = writeRandomTrace(path, seed, steps);
            made.push_back({truth, Trace::open(path), randomScopes(truth, seed)});
        }
        return made;
    }();
    return traces;
}

void forEachScope(const std::function<void(const RandomTrace&, const Scope&)>& check)
{
    for (const RandomTrace& random : randomTraces()) {
        for (const Scope& scope : random.scopes) {
            if (!QTest::currentTestFailed())
                check(random, scope);
        }
    }
}

std::string RandomTrace::nameOf(FunctionId function) const
{
    const Function& definition = trace.definitions()[function];
    for (const char* direction : {"HtoD", "DtoH"}) {
        if (definition.group == Group::Copy && definition.name.find(direction) != std::string::npos)
            return direction;
    }
    return definition.rawName;
}

bool keepsRank(const Scope& scope, std::uint32_t rank)
{
    return scope.filter.ranks.empty() || std::ranges::count(scope.filter.ranks, static_cast<ProcessId>(rank)) > 0;
}

bool keepsName(const Scope& scope, const std::string& name)
{
    return name.find(scope.filter.match) != std::string::npos;
}

bool startsIn(const Scope& scope, Time time)
{
    return scope.range.from.count() <= time && time < scope.range.to.count();
}

bool overlaps(const Scope& scope, const TrueCall& call)
{
    return startsIn(scope, call.start)
        || (call.start < scope.range.from.count() && call.end > scope.range.from.count());
}

std::string describe(const Scope& scope)
{
    return fmt::format("[{}, {}) ranks '{}' match '{}'", scope.range.from.count(), scope.range.to.count(),
                       formatRanks(scope.filter.ranks), scope.filter.match);
}

} // namespace warpline::test
