#include "tests/model/random_trace.h"

#include "model/query/filter_text.h"
#include "model/view/annotations.h"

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

/// Each adds one part to a scope of `random`, and every third a second one.
std::vector<Scope> filteredScopes(const RandomTrace& random)
{
    const std::uint64_t messages = random.truth.messages.size();
    const std::vector<std::function<void(Filter&)>> parts{
        [](Filter& filter) { filter.duration.least = Nanoseconds{40}; },
        [](Filter& filter) {
            filter.hiddenFunctions = {"MPI_Recv", "MPI_Send", "checkpoint", "kernel2", "work0"};
        },
        [](Filter& filter) {
            filter.messages.tags = {1, 5};
        },
        [](Filter& filter) { filter.hiddenGroups = {"Mine"}; },
        [](Filter& filter) {
            filter.messages.communicators = {"reversed", "bridge"};
        },
        [](Filter& filter) { filter.duration.most = Nanoseconds{120}; },
        [&](Filter& filter) {
            filter.messages.bytes = {messages / 4, messages / 2};
        },
        [](Filter& filter) {
            filter.hiddenGroups = {"CUDA API", "Copy", "MPI"};
        },
        [](Filter& filter) {
            filter.messages.time = {Nanoseconds{20}, Nanoseconds{3000}};
        },
        [](Filter& filter) {
            filter.duration = {Nanoseconds{25}, Nanoseconds{900}};
        },
        [](Filter& filter) {
            filter.hiddenFunctions = {"absent", "omp3"};
        }};
    std::vector<Scope> scopes;
    for (std::size_t i = 0; i < 3 * parts.size(); ++i) {
        Scope& scope = scopes.emplace_back(random.scopes[i < parts.size() ? 0 : i]);
        parts[i % parts.size()](scope.filter);
        if (i % 3 == 2)
            parts[i / 3](scope.filter);
    }
    return scopes;
}

template <class Value>
bool liesWithin(const Bounds<Value>& bounds, Value value)
{
    return bounds.least.value_or(value) <= value && value <= bounds.most.value_or(value);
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

void forEachFilteredScope(const std::function<void(const RandomTrace&, const Scope&)>& check)
{
    forEachScope(check);
    for (RandomTrace random : randomTraces()) {
        random.trace = random.trace.annotated({{{"Mine", "2$", {"MPI_Isend", "MPI_Wait", "MPI_Barrier"}}}});
        for (const Scope& scope : filteredScopes(random)) {
            if (!QTest::currentTestFailed())
                check(random, scope);
        }
    }
}

Group builtInGroupOf(const std::string& name)
{
    for (const auto& [prefix, group] : {std::pair{"MPI", Group::Mpi},
                                        {"omp", Group::OpenMp},
                                        {"cuda", Group::CudaApi},
                                        {"kernel", Group::Kernel},
                                        {"HtoD", Group::Copy},
                                        {"DtoH", Group::Copy}}) {
        if (name.starts_with(prefix))
            return group;
    }
    return Group::Application;
}

std::string shownGroupOf(const std::string& name)
{
    const bool moved = name.ends_with('2') || name == "MPI_Isend" || name == "MPI_Wait" || name == "MPI_Barrier";
    return std::string(moved ? "Mine" : groupName(builtInGroupOf(name)));
}

bool keepsTrueCall(const Scope& scope, const TrueCall& call)
{
    return liesWithin(scope.filter.duration, Nanoseconds{call.end - call.start}) && keepsName(scope, call.function);
}

bool keepsTrueMessage(const Scope& scope, const TrueMessage& message)
{
    const MessageCriteria& criteria = scope.filter.messages;
    return keepsRank(scope, message.sender) && keepsRank(scope, message.receiver)
        && (keepsName(scope, message.sendCall.function) || keepsName(scope, message.receiveCall.function))
        && (criteria.tags.empty() || std::ranges::count(criteria.tags, message.tag) > 0)
        && keepsCommunicator(scope, message.communicator) && liesWithin(criteria.bytes, message.bytes)
        && liesWithin(criteria.time, Nanoseconds{message.received - message.sent});
}

bool keepsCommunicator(const Scope& scope, const std::string& name)
{
    const std::vector<std::string>& names = scope.filter.messages.communicators;
    return names.empty() || std::ranges::count(names, name) > 0;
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
    const Filter& filter = scope.filter;
    return name.find(filter.match) != std::string::npos && std::ranges::count(filter.hiddenFunctions, name) == 0
        && (filter.hiddenGroups.empty() || std::ranges::count(filter.hiddenGroups, shownGroupOf(name)) == 0);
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
    std::string text = fmt::format("[{}, {})", scope.range.from.count(), scope.range.to.count());
    for (const FilterPart& part : describeFilter(randomTraces().back().trace.definitions(), scope.filter))
        text += ", " + part.text;
    return text;
}

} // namespace warpline::test
