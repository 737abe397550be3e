// The meaning of times, functions, counters and keys. OTF has no roles, so the names that VampirTrace gives decide.
#include "model/import/otf/catalogue.h"

#include "model/import/otf/library.h"
#include "model/trace/fact_names.h"

#include <fmt/core.h>
#include <re2/re2.h>

#include <algorithm>
#include <cctype>

namespace warpline::otf {
namespace {

std::string inLowerCase(std::string text)
{
    std::ranges::transform(text, text.begin(), [](unsigned char letter) { return std::tolower(letter); });
    return text;
}

Group groupOfFunction(std::string_view name, std::string_view groupName)
{
    // By the start of the group's name; the first that fits.
    static constexpr auto groups = std::to_array<std::pair<std::string_view, Group>>({
        {"VT_", Group::Overhead},
        {"MPI", Group::Mpi},
        {"OMP", Group::OpenMp},
        {"OpenMP", Group::OpenMp},
        {"PTHREAD", Group::Threads},
        {"CUDA_SYNC", Group::Synchronisation},
        {"CUDA_IDLE", Group::Idle},
        {"GPU_IDLE", Group::Idle},
        {"CUDART", Group::CudaApi},
        {"CUDRV", Group::CudaApi},
        {"CUDA_API", Group::CudaApi},
        {"OPENCL_API", Group::OpenClApi},
        {"LIBC-I/O", Group::Io},
        {"I/O", Group::Io},
    });
    for (const auto& [start, group] : groups) {
        if (groupName.starts_with(start))
            return group;
    }
    // A user's file of groups may have moved a function to any group.
    if (name == "gpu_idle" || name == "compute_idle")
        return Group::Idle;
    return name.starts_with("MPI_") ? Group::Mpi : name.starts_with("!$omp") ? Group::OpenMp : Group::Application;
}

void describeCudaCall(FunctionMeaning& meaning, const std::string& name)
{
    static const RE2 launch("cu(da)?Launch(|Kernel|Grid|GridAsync)(_v\\d+)?");
    static const RE2 copy("cu(da)?Memcpy.*");
    if (RE2::FullMatch(name, launch))
        meaning.launches = LaunchKind::NextKernel;
    else if (RE2::FullMatch(name, copy))
        meaning.launches = LaunchKind::NextCopy;

    static constexpr auto dependencies = std::to_array<std::pair<std::string_view, std::string_view>>({
        {"EventRecord", facts::eventFollowsStream},
        {"StreamWaitEvent", facts::streamWaitsForEvent},
        {"EventSynchronize", facts::hostWaitsForEvent},
        {"StreamSynchronize", facts::hostWaitsForStream},
        {"CtxSynchronize", facts::hostWaitsForDevice},
        {"DeviceSynchronize", facts::hostWaitsForDevice},
        {"ThreadSynchronize", facts::hostWaitsForDevice},
    });
    for (const auto& [part, dependency] : dependencies) {
        if (name.find(part) != std::string::npos)
            meaning.dependency = dependency;
    }
}

FunctionMeaning meaningOfFunction(const Defined& defined, Token stream, const Defined::Function& function, Stage& stage)
{
    const Group group = groupOfFunction(function.name, defined.functionGroups.valueOf(stream, function.group));
    const Defined::Source source = defined.sources.valueOf(stream, function.source);
    const std::string file = defined.sourceFiles.valueOf(stream, source.file);
    FunctionMeaning meaning{.onHost = stage.function(function.name, group, file, source.line)};
    meaning.isKernel = group == Group::Application;
    meaning.onStream
        = meaning.isKernel ? stage.function(function.name, Group::Kernel, file, source.line) : meaning.onHost;
    if (group == Group::CudaApi)
        describeCudaCall(meaning, function.name);
    return meaning;
}

CounterMeaning meaningOfCounter(const Defined::Counter& counter, Stage& stage)
{
    const std::uint32_t valueType = counter.properties & OTF_COUNTER_VARTYPE_BITS;
    const std::uint32_t scope = counter.properties & OTF_COUNTER_SCOPE_BITS;
    const ValueType whole = OTF_COUNTER_VARTYPE_ISSIGNED(valueType) ? ValueType::Signed : ValueType::Unsigned;
    const CounterId id
        = stage.counter({.name = counter.name,
                         .unit = counter.unit,
                         .type = OTF_COUNTER_VARTYPE_ISINTEGER(valueType) ? whole : ValueType::Real,
                         .accumulated = (counter.properties & OTF_COUNTER_TYPE_BITS) == OTF_COUNTER_TYPE_ACC
                             && (scope == OTF_COUNTER_SCOPE_START || scope == OTF_COUNTER_SCOPE_POINT),
                         .looksBack = scope == OTF_COUNTER_SCOPE_LAST});

    // In the order of KernelDetail. Both "threads_per_block" and "registersPerThread" occur.
    constexpr std::array<std::string_view, indexOf(KernelDetail::None)> details{
        "blockspergrid", "threadsperblock", "registersperthread", "staticsharedmemory", "dynamicsharedmemory"};
    std::string plain = inLowerCase(counter.name);
    std::erase(plain, '_');
    return {id, valueType, static_cast<KernelDetail>(std::ranges::find(details, plain) - details.begin())};
}

KeyMeaning meaningOfKey(const std::string& name, Stage& stage)
{
    if (name.starts_with("CUDA_STREAM_REF"))
        return {stage.string(name), KeyRole::Stream};
    if (name.starts_with("CUDA_EVENT_REF"))
        return {stage.string(facts::event)};
    // These repeat the other end of a message, in ticks.
    return {stage.string(name), name.starts_with("TUD::p2p-") ? KeyRole::Hidden : KeyRole::Fact};
}

} // namespace

std::optional<std::int64_t> Catalogue::nanoseconds(std::uint64_t ticks) const
{
    const std::uint64_t distance = ticks >= origin ? ticks - origin : origin - ticks;
    const __uint128_t time = (__uint128_t{distance} * 1'000'000'000 + ticksPerSecond / 2) / ticksPerSecond;
    if (time >= timeLimit / 2)
        return std::nullopt;
    return ticks >= origin ? static_cast<std::int64_t>(time) : -static_cast<std::int64_t>(time);
}

void catalogueNames(Catalogue& catalogue, const Defined& defined, Stage& stage)
{
    for (const auto& [key, function] : defined.functions.all)
        catalogue.functions.all[key] = meaningOfFunction(defined, key.first, function, stage);
    catalogue.undefinedFunction = meaningOfFunction(defined, 0, {"(undefined function)"}, stage);
    for (std::size_t i = 0; i < directionCount; ++i)
        catalogue.copies[i] = stage.function(fmt::format("Memcpy {}", directionName(Direction(i))), Group::Copy);
    for (const auto& [key, counter] : defined.counters.all)
        catalogue.counters.all[key] = meaningOfCounter(counter, stage);
    for (const auto& [key, name] : defined.keys.all) {
        const KeyMeaning& meaning = catalogue.keys.all[key] = meaningOfKey(name, stage);
        catalogue.launchesNameStreams |= meaning.role == KeyRole::Stream;
    }
    for (const auto& [key, name] : defined.collectives.all)
        catalogue.collectives.all[key] = stage.string(inLowerCase(name.substr(name.starts_with("MPI_") ? 4 : 0)));
    for (const auto& [key, name] : defined.files.all)
        catalogue.files.all[key] = stage.string(name);
}

} // namespace warpline::otf
