// Regions become functions: one for a name on a host thread, and one for it on a stream.
#include "model/import/otf2/catalogue.h"

#include "model/import/otf2/converted.h"
#include "model/import/otf2/extension.h"
#include "model/trace/names.h"

#include <fmt/core.h>

#include <algorithm>

namespace warpline::otf2 {
namespace {

using Region = GlobalDefinitions::Region;

constexpr OTF2_Paradigm openMpTargetParadigm = 25; ///< From OTF2 3.1.

/// "cuLaunch" for "cu", but not "current".
bool hasApiPrefix(std::string_view name, std::string_view prefix)
{
    return name.size() > prefix.size() && name.starts_with(prefix) && name[prefix.size()] >= 'A'
        && name[prefix.size()] <= 'Z';
}

bool isGpuParadigm(std::uint32_t paradigm)
{
    return paradigm == OTF2_PARADIGM_CUDA || paradigm == OTF2_PARADIGM_OPENCL || paradigm == OTF2_PARADIGM_HIP;
}

/// The groups that hold wherever a region is entered.
std::optional<Group> commonGroup(const Region& region, std::string_view name)
{
    const bool artificial = region.role == OTF2_REGION_ROLE_ARTIFICIAL;
    if (name == "COMPUTE IDLE" || name == "GPU IDLE" || (artificial && name.ends_with("IDLE")))
        return Group::Idle;
    if (region.paradigm == OTF2_PARADIGM_MEASUREMENT_SYSTEM || (artificial && name.ends_with("BUFFER FLUSH")))
        return Group::Overhead;
    if (name.starts_with("!$omp"))
        return Group::OpenMp;
    if (region.role == OTF2_REGION_ROLE_IMPLICIT_BARRIER && isGpuParadigm(region.paradigm))
        return Group::Synchronisation;
    return std::nullopt;
}

Group hostGroup(const Region& region, std::string_view name, std::string_view file)
{
    // OTF2 has no paradigm for these.
    if (file == "NCCL")
        return Group::Nccl;
    if (file == "NVSHMEM")
        return Group::Nvshmem;
    switch (region.paradigm) {
    case OTF2_PARADIGM_MPI:
    case OTF2_PARADIGM_SHMEM:
    case OTF2_PARADIGM_GASPI:
    case OTF2_PARADIGM_UPC:
        return Group::Mpi;
    case OTF2_PARADIGM_OPENMP:
    case openMpTargetParadigm:
        return Group::OpenMp;
    case OTF2_PARADIGM_CUDA:
        // Score-P gives NVTX ranges this paradigm too.
        if (file == "NVTX")
            return Group::Nvtx;
        return region.role != OTF2_REGION_ROLE_FUNCTION || hasApiPrefix(name, "cu") || hasApiPrefix(name, "cuda")
            ? Group::CudaApi
            : Group::Nvtx;
    case OTF2_PARADIGM_HIP:
        return Group::HipApi;
    case OTF2_PARADIGM_OPENCL:
        return Group::OpenClApi;
    case OTF2_PARADIGM_KOKKOS:
        return Group::Kokkos;
    case OTF2_PARADIGM_OPENACC:
        return Group::OpenAcc;
    case OTF2_PARADIGM_PTHREAD:
    case OTF2_PARADIGM_WINTHREAD:
    case OTF2_PARADIGM_QTTHREAD:
    case OTF2_PARADIGM_ACETHREAD:
    case OTF2_PARADIGM_TBBTHREAD:
        return Group::Threads;
    default:
        break;
    }
    // Some tools, and all samplers, give no paradigm.
    if (name.starts_with("MPI_") || name.starts_with("PMPI_"))
        return Group::Mpi;
    if (region.role == OTF2_REGION_ROLE_FILE_IO || region.role == OTF2_REGION_ROLE_FILE_IO_METADATA)
        return Group::Io;
    return Group::Application;
}

Group streamGroup(const Region& region)
{
    switch (region.role) {
    case OTF2_REGION_ROLE_ARTIFICIAL:
        return Group::Overhead;
    case OTF2_REGION_ROLE_BARRIER:
    case OTF2_REGION_ROLE_IMPLICIT_BARRIER:
        return Group::Synchronisation;
    case OTF2_REGION_ROLE_DATA_TRANSFER:
        return Group::Copy;
    default:
        return Group::Kernel;
    }
}

OperationKind launchedBy(std::string_view name)
{
    if (containsAny(name, {"Launch", "NDRangeKernel", "EnqueueTask"}))
        return OperationKind::Kernel;
    if (containsAny(name, {"Memcpy", "ReadBuffer", "WriteBuffer"}))
        return OperationKind::Copy;
    return OperationKind::Other;
}

void describeAsWork(RegionMeaning& meaning, Group group, std::string_view name)
{
    if (group == Group::Kernel)
        meaning.work = OperationKind::Kernel;
    if (group != Group::Copy)
        return;
    meaning.work = name == extension::memset ? OperationKind::Memset : OperationKind::Copy;
    for (std::size_t i = 0; i < directionCount; ++i) {
        if (name.ends_with(directionName(Direction(i))))
            meaning.direction = Direction(i);
    }
}

/// The regions whose group a converted archive gives.
std::unordered_map<std::uint64_t, Group> statedGroups(const GlobalDefinitions& all)
{
    std::unordered_map<std::uint64_t, Group> stated;
    for (const auto& [reference, group] : all.groups) {
        const std::string_view name = all.text(group.name);
        for (std::size_t i = 0; i < groupCount && name.starts_with(extension::groupPrefix); ++i) {
            if (name.substr(extension::groupPrefix.size()) != groupName(Group(i)))
                continue;
            for (const std::uint64_t region : group.members)
                stated[region] = Group(i);
        }
    }
    return stated;
}

} // namespace

void catalogueRegions(Catalogue& catalogue, Source& source)
{
    const GlobalDefinitions& all = catalogue.global;
    std::vector<Function>& functions = source.definitions.functions;
    const auto add = [&](Function function) {
        functions.push_back(std::move(function));
        return static_cast<FunctionId>(functions.size() - 1);
    };
    const bool hasStreams = std::ranges::count(source.definitions.locations, LocationKind::Stream, &Location::kind) > 0;

    const auto stated = statedGroups(all);
    std::unordered_map<std::string_view, RegionMeaning> byName;
    for (const auto& [reference, region] : all.regions) {
        const std::string& name = all.text(region.name);
        const std::string& file = all.text(region.file);
        if (const auto group = stated.find(reference); group != stated.end() && catalogue.converted) {
            const FunctionId function = add({name, {}, {}, group->second, file, region.line});
            catalogue.regions.set(reference, {function, function});
            continue;
        }
        RegionMeaning& meaning = byName[name];
        if (meaning.onHost == FunctionId::None) {
            const auto common = commonGroup(region, name);
            Function function{name, {}, {}, common.value_or(hostGroup(region, name, file)), file, region.line};
            meaning = {add(function), FunctionId::None, launchedBy(name)};
            function.group = streamGroup(region);
            meaning.onStream = common || !hasStreams ? meaning.onHost : add(function);
            describeAsWork(meaning, functions[indexOf(meaning.onStream)].group, name);
        }
        catalogue.regions.set(reference, meaning);
    }

    const std::string undefined = "(undefined region)";
    catalogue.undefinedRegion = {add({undefined}), add({undefined, {}, {}, Group::Kernel})};
    catalogue.undefinedRegion.work = OperationKind::Kernel;
    for (std::size_t i = 0; i < directionCount; ++i) {
        const std::string name = fmt::format("{}{}", extension::copyPrefix, directionName(Direction(i)));
        const auto region = byName.find(name);
        const bool defined = region != byName.end() && region->second.work == OperationKind::Copy;
        catalogue.copies[i] = defined ? region->second.onStream : add({name, {}, {}, Group::Copy});
    }
}

} // namespace warpline::otf2
