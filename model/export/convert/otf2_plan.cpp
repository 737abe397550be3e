#include "model/export/convert/otf2_plan.h"

#include "model/import/otf2/converted.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

namespace warpline::convert {
namespace {

/// By Group. No two are the same, since a name may be in several groups.
constexpr std::array<std::pair<OTF2_Paradigm, OTF2_RegionRole>, groupCount> regionKinds{{
    {OTF2_PARADIGM_USER, OTF2_REGION_ROLE_FUNCTION},
    {OTF2_PARADIGM_MPI, OTF2_REGION_ROLE_FUNCTION},
    {OTF2_PARADIGM_OPENMP, OTF2_REGION_ROLE_FUNCTION},
    {OTF2_PARADIGM_PTHREAD, OTF2_REGION_ROLE_WRAPPER},
    {OTF2_PARADIGM_CUDA, OTF2_REGION_ROLE_FUNCTION},
    {OTF2_PARADIGM_CUDA, OTF2_REGION_ROLE_DATA_TRANSFER},
    {OTF2_PARADIGM_CUDA, OTF2_REGION_ROLE_WRAPPER},
    {OTF2_PARADIGM_HIP, OTF2_REGION_ROLE_WRAPPER},
    {OTF2_PARADIGM_OPENCL, OTF2_REGION_ROLE_WRAPPER},
    {OTF2_PARADIGM_OPENACC, OTF2_REGION_ROLE_WRAPPER},
    {OTF2_PARADIGM_KOKKOS, OTF2_REGION_ROLE_FUNCTION},
    {OTF2_PARADIGM_CUDA, OTF2_REGION_ROLE_COLL_OTHER},
    {OTF2_PARADIGM_SHMEM, OTF2_REGION_ROLE_RMA},
    {OTF2_PARADIGM_CUDA, OTF2_REGION_ROLE_IMPLICIT_BARRIER},
    {OTF2_PARADIGM_USER, OTF2_REGION_ROLE_CODE},
    {OTF2_PARADIGM_NONE, OTF2_REGION_ROLE_FILE_IO},
    {OTF2_PARADIGM_MEASUREMENT_SYSTEM, OTF2_REGION_ROLE_ARTIFICIAL},
    {OTF2_PARADIGM_CUDA, OTF2_REGION_ROLE_ARTIFICIAL},
}};

void planRegions(Otf2Plan& plan, const Cut& cut, Otf2Writer& writer)
{
    std::array<std::vector<std::uint64_t>, groupCount> groups;
    for (const Function& function : cut.definitions.functions) {
        OTF2_RegionRef& region = plan.regions.emplace_back(OTF2_UNDEFINED_REGION);
        if (!function.used || !cut.filter.keeps(static_cast<FunctionId>(plan.regions.size() - 1)))
            continue;
        const auto& kind = regionKinds[indexOf(function.group)];
        region = writer.region(function.rawName, kind.first, kind.second, function.file, function.line);
        groups[indexOf(function.group)].push_back(region);
    }
    constexpr std::size_t mostMembers = 100'000; // A definition must fit in a chunk.
    for (std::size_t i = 0; i < groupCount; ++i) {
        for (std::span rest(groups[i]); !rest.empty();) {
            const auto part = rest.first(std::min(rest.size(), mostMembers));
            writer.addRegionGroup(fmt::format("{}{}", otf2::extension::groupPrefix, groupName(Group(i))),
                                  {part.begin(), part.end()});
            rest = rest.subspan(part.size());
        }
    }
}

OTF2_LocationRef planLocation(const Location& location, Otf2Writer& writer)
{
    const auto process = static_cast<OTF2_LocationGroupRef>(location.process);
    if (location.kind == LocationKind::Thread)
        return writer.addThread(process, location.name);
    if (location.kind == LocationKind::Counters)
        return writer.addCounterLocation(process, location.name);
    const std::string shown = fmt::format("GPU {} · stream {}", location.device, location.stream);
    const std::string name = location.name.starts_with(shown)
        ? fmt::format("CUDA[{}:{}]{}", location.device, location.stream, location.name.substr(shown.size()))
        : location.name;
    const OTF2_LocationRef stream = writer.addStream(process, std::max<std::int64_t>(location.device, 0), name);
    writer.describeLocation(stream, otf2::extension::shownName, location.name);
    if (location.device >= 0)
        writer.describeLocation(stream, otf2::extension::deviceNumber, location.device);
    if (location.stream >= 0)
        writer.describeLocation(stream, otf2::extension::streamNumber, location.stream);
    return stream;
}

/// Returns the thread that stands for the process in communicators.
OTF2_LocationRef planProcess(Otf2Plan& plan, const Replay& replay, Otf2Writer& writer, ProcessId process)
{
    const Cut& cut = replay.cut();
    std::optional<OTF2_LocationRef> thread;
    std::vector<OTF2_LocationRef> streams;
    const auto locations = cut.index.locationsOf(process);
    for (std::size_t i = locations.first; i < locations.second && cut.scope.filter.hasRank(process); ++i) {
        const Location& location = cut.definitions.locations[i];
        const OTF2_LocationRef first = planLocation(location, writer);
        writer.describeLocation(first, otf2::extension::position, i);
        if (!thread && location.kind == LocationKind::Thread)
            thread = first;
        for (const std::uint32_t number : cut.lanes[i]) {
            plan.lanes.push_back(
                {{static_cast<LocationId>(i), number}, number == cut.lanes[i].front() ? first : writer.addLane(first)});
            if (location.kind == LocationKind::Stream)
                streams.push_back(plan.lanes.back().location);
        }
    }
    if (!thread) {
        thread = writer.addThread(indexOf(process), "Master thread");
        plan.placeholders.push_back(*thread);
        writer.describeLocation(*thread, otf2::extension::position, std::uint64_t{0});
        writer.describeLocation(*thread, otf2::extension::placeholder, 1);
    }
    writer.describeLocation(*thread, otf2::extension::processName, cut.definitions[process].name);
    if (replay.usage().copiers.contains(process)) {
        std::vector<std::uint64_t> ranks{writer.addRank(OTF2_PARADIGM_CUDA, *thread)};
        for (const OTF2_LocationRef stream : streams)
            ranks.push_back(writer.addRank(OTF2_PARADIGM_CUDA, stream));
        plan.copyWindows[process]
            = writer.addWindow("CUDA_WINDOW", writer.addCommunicator("CUDA_GROUP", ranks, OTF2_PARADIGM_CUDA));
    }
    return *thread;
}

void planCommunicators(Otf2Plan& plan, const Replay& replay, Otf2Writer& writer, Losses& losses)
{
    const Definitions& definitions = replay.cut().definitions;
    std::vector<std::uint64_t> world;
    while (world.size() < definitions.processes.size())
        world.push_back(world.size());
    bool guessed = false;
    for (const auto& [id, members] : replay.usage().members) {
        const Communicator& communicator = definitions[id];
        Otf2Plan::PlannedCommunicator& planned = plan.communicators[id];
        if (communicator.self) {
            planned.reference = writer.addSelfCommunicator(communicator.name);
            continue;
        }
        const bool isWorld = communicator.name == "MPI_COMM_WORLD";
        guessed |= !isWorld;
        if (isWorld)
            planned.ranks = world;
        else
            std::ranges::transform(members, std::back_inserter(planned.ranks), indexOf<ProcessId>);
        planned.reference = writer.addCommunicator(communicator.name, planned.ranks);
    }
    if (guessed)
        losses.emplace_back(
            "A communicator's members are written as the ranks that use it, in the order of world ranks.");
    if (replay.usage().windows.empty())
        return;
    const OTF2_CommRef everyone = writer.addCommunicator("Group of all windows", world);
    for (const StringId window : replay.usage().windows)
        plan.windows[window] = writer.addWindow(definitions[window], everyone);
}

void planCounter(Otf2Plan& plan, CounterId id, const Counter& counter, Otf2Writer& writer)
{
    const bool binary = std::exp2(std::round(std::log2(counter.scale))) == counter.scale && counter.scale != 1;
    const double exponent = std::round(binary ? std::log2(counter.scale) : std::log10(counter.scale));
    const bool scaled = !std::isfinite(exponent) || std::pow(binary ? 2 : 10, exponent) != counter.scale;
    const OTF2_Type whole = counter.type == ValueType::Signed ? OTF2_TYPE_INT64 : OTF2_TYPE_UINT64;
    const OTF2_Type type = scaled || counter.type == ValueType::Real ? OTF2_Type{OTF2_TYPE_DOUBLE} : whole;
    const OTF2_MetricMode level = counter.looksBack ? OTF2_METRIC_ABSOLUTE_LAST : OTF2_METRIC_ABSOLUTE_NEXT;
    const OTF2_MetricMode mode = counter.accumulated ? OTF2_MetricMode{OTF2_METRIC_ACCUMULATED_START} : level;
    const OTF2_MetricRef self = plan.counters.size();
    plan.counters[id] = {self, type, scaled};
    writer.define([=, &writer, name = writer.string(counter.name), scope = writer.string(counter.scope),
                   unit = writer.string(counter.unit)](OTF2_GlobalDefWriter* out) {
        writer.check(OTF2_GlobalDefWriter_WriteMetricMember(out, self, name, scope, OTF2_METRIC_TYPE_OTHER, mode, type,
                                                            binary ? OTF2_BASE_BINARY : OTF2_BASE_DECIMAL,
                                                            scaled ? 0 : static_cast<std::int64_t>(exponent), unit));
        writer.check(OTF2_GlobalDefWriter_WriteMetricClass(out, self, 1, &self, OTF2_METRIC_ASYNCHRONOUS,
                                                           OTF2_RECORDER_KIND_ABSTRACT));
    });
}

void planFile(Otf2Plan& plan, StringId id, const std::string& path, Otf2Writer& writer)
{
    const OTF2_IoHandleRef self = plan.files.size();
    plan.files[id] = self;
    writer.define([self, &writer, name = writer.string(path), posix = writer.string("POSIX")](auto* out) {
        if (self == 0) {
            writer.check(OTF2_GlobalDefWriter_WriteIoParadigm(out, 0, posix, posix, OTF2_IO_PARADIGM_CLASS_SERIAL,
                                                              OTF2_IO_PARADIGM_FLAG_OS, 0, nullptr, nullptr, nullptr));
        }
        writer.check(OTF2_GlobalDefWriter_WriteIoRegularFile(out, self, name, 0));
        writer.check(OTF2_GlobalDefWriter_WriteIoHandle(out, self, name, self, 0, OTF2_IO_HANDLE_FLAG_PRE_CREATED,
                                                        OTF2_UNDEFINED_COMM, OTF2_UNDEFINED_IO_HANDLE));
        writer.check(OTF2_GlobalDefWriter_WriteIoPreCreatedHandleState(out, self, OTF2_IO_ACCESS_MODE_READ_WRITE,
                                                                       OTF2_IO_STATUS_FLAG_NONE));
    });
}

} // namespace

std::uint32_t Otf2Plan::PlannedCommunicator::rankOf(ProcessId process) const
{
    return std::ranges::lower_bound(ranks, indexOf(process)) - ranks.begin();
}

Otf2Plan::Otf2Plan(const Replay& replay, Otf2Writer& writer, Losses& losses)
{
    const Definitions& definitions = replay.cut().definitions;
    bool ranked = !replay.usage().members.empty() || !replay.usage().windows.empty();
    for (std::size_t rank = 0; rank < definitions.processes.size(); ++rank) {
        const Process& process = definitions.processes[rank];
        const bool isRank = process.name == fmt::format("Rank {}", rank);
        ranked |= isRank;
        writer.addProcess(isRank ? "MPI " + process.name : process.name, definitions[process.node].name);
    }
    std::vector<OTF2_LocationRef> threads;
    while (threads.size() < definitions.processes.size())
        threads.push_back(planProcess(*this, replay, writer, static_cast<ProcessId>(threads.size())));
    if (ranked)
        writer.setRanks(OTF2_PARADIGM_MPI, threads);
    planRegions(*this, replay.cut(), writer);
    planCommunicators(*this, replay, writer, losses);
    for (const CounterId counter : replay.usage().counters)
        planCounter(*this, counter, definitions[counter], writer);
    for (const StringId file : replay.usage().files)
        planFile(*this, file, definitions[file], writer);
}

} // namespace warpline::convert
