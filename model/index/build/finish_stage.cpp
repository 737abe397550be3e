#include "model/index/build/stages.h"
#include "model/index/stored_definitions.h"
#include "model/trace/bytes.h"
#include "model/trace/kernel_names.h"
#include "model/trace/names.h"

#include <tbb/parallel_for.h>

namespace warpline {
namespace {

struct SharedLocation {
    std::uint64_t location;
    LocationLayout layout;
    std::vector<Problem> problems;
    std::uint32_t lanes;
    std::uint64_t events, kernels, copies;
};

/// What the leader needs of another member's work.
struct SharedResults {
    std::vector<SharedLocation> locations;
    std::vector<bool> usedFunctions;
    std::vector<std::string> strings;
};

SharedResults resultsToShare(const Build& build)
{
    const auto& used = build.context.usedFunctions;
    SharedResults results{{}, {used.begin(), used.end()}, build.source.strings.list()};
    for (const ProcessSpan process : build.processes) {
        for (std::size_t i = process.first; i < process.last; ++i) {
            const LocationResult& own = build.locations[i];
            results.locations.push_back(
                {i, own.layout, own.problems.list(), own.lanes, own.events, own.kernels, own.copies});
        }
    }
    return results;
}

void adoptResults(Build& build, const SharedResults& results)
{
    for (const SharedLocation& shared : results.locations) {
        LocationResult& own = build.locations[shared.location];
        own = {shared.layout, {}, shared.lanes, shared.events, shared.kernels, shared.copies};
        for (const Problem& problem : shared.problems) {
            const auto example = [&] { return problem.example; };
            own.problems.add(problem.kind, example, problem.count);
        }
    }
    for (std::size_t i = 0; i < results.usedFunctions.size(); ++i) {
        if (results.usedFunctions[i])
            build.context.usedFunctions[i] = true;
    }
    build.source.strings.adopt(results.strings);
}

} // namespace

OverviewBuilder gatherResults(Build& build)
{
    OverviewBuilder overview;
    for (OverviewBuilder& part : build.context.overviews)
        overview.merge(part);
    const std::string own = build.team.leads() ? "" : toBytes(resultsToShare(build), overview);
    build.team.meet(own, [&](const std::vector<std::string>& members) {
        for (const std::string& bytes : std::span(members).subspan(1)) {
            auto shared = fromBytes<std::pair<SharedResults, OverviewBuilder>>(bytes);
            adoptResults(build, shared.first);
            overview.merge(shared.second);
        }
        return std::string();
    });
    return overview;
}

Definitions completeDefinitions(const Build& build, std::span<const LocationId> locations)
{
    Definitions definitions = build.source.definitions;
    for (const LocationId location : locations) {
        const LocationResult& result = build.locations[indexOf(location)];
        definitions.locations[indexOf(location)].lanes = result.lanes;
        definitions.locations[indexOf(location)].events = result.events;
        definitions.events += result.events;
        definitions.messages += result.layout.messages.rows.size;
        definitions.kernels += result.kernels;
        definitions.copies += result.copies;
    }
    for (std::size_t rank = 0; rank < definitions.processes.size(); ++rank)
        definitions.processes[rank].absent |= build.context.leftOut[rank];
    tbb::parallel_for(std::size_t{0}, definitions.functions.size(), [&](std::size_t i) {
        Function& function = definitions.functions[i];
        if (build.context.usedFunctions[i]) {
            function.used = true;
            function.name = demangled(function.rawName);
            function.shortName = shortened(function.name);
        } else {
            function = {.group = function.group};
        }
    });
    nameLibraryKernels(definitions.functions);
    definitions.strings = build.source.strings.list();
    return definitions;
}

void finishIndex(const Build& build, std::span<const LocationId> locations, const Definitions& definitions,
                 const OverviewLayout& overview)
{
    std::vector<LocationLayout> layouts(build.locations.size());
    for (const LocationId location : locations)
        layouts[indexOf(location)] = build.locations[indexOf(location)].layout;
    SectionWriter& out = build.context.out;
    const std::string stored = storeDefinitions(definitions);
    const RootLayout root{out.append(std::as_bytes(std::span(stored)), Shelf::FirstFrame),
                          out.append(layouts, Shelf::FirstFrame), overview};
    out.finish(out.append(std::vector{root}, Shelf::FirstFrame));
}

} // namespace warpline
