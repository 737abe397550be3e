#include "model/import/nsys/cuda_calls.h"

#include "model/trace/fact_names.h"
#include "model/trace/names.h"

#include <algorithm>

namespace warpline::nsys {
namespace {

constexpr std::uint32_t noCudaId = UINT32_MAX;

/// With --cudabacktrace, a call has a second row of this class for its backtrace.
constexpr std::int64_t backtraceClass = 67;

struct CudaFunction {
    FunctionId id = FunctionId::None;
    bool launches = false;
    std::string_view dependency;
};

/// By name, since the numbers in `syncType` differ between versions.
std::string_view dependencyOf(std::string_view name)
{
    if (containsAny(name, {"Graph"}))
        return {};
    if (containsAny(name, {"EventRecord"}))
        return facts::eventFollowsStream;
    if (containsAny(name, {"StreamWaitEvent"}))
        return facts::streamWaitsForEvent;
    if (containsAny(name, {"EventSynchronize", "EventQuery"}))
        return facts::hostWaitsForEvent;
    if (containsAny(name, {"StreamSynchronize", "StreamQuery"}))
        return facts::hostWaitsForStream;
    return containsAny(name, {"Synchronize"}) ? facts::hostWaitsForDevice : std::string_view();
}

void describeDependency(TableReader& reader, std::string_view kind, const Dependency& dependency)
{
    const auto add = [&](std::string_view name, std::uint32_t value) {
        if (value != noCudaId)
            reader.numberFact(name, value);
    };
    reader.wordFact(facts::dependency, kind);
    add(facts::device, dependency.device);
    if (kind != facts::hostWaitsForDevice && kind != facts::hostWaitsForEvent)
        add(facts::stream, dependency.stream);
    if (kind != facts::hostWaitsForDevice && kind != facts::hostWaitsForStream) {
        add(facts::event, dependency.event);
        add(facts::eventRecord, dependency.record == 0 ? noCudaId : dependency.record);
    }
}

} // namespace

std::vector<Dependency> readDependencies(const ExportFile& file, Database& database)
{
    std::vector<Dependency> dependencies;
    for (const char* table : {"CUPTI_ACTIVITY_KIND_SYNCHRONIZATION", "CUPTI_ACTIVITY_KIND_CUDA_EVENT"}) {
        for (Rows row = database.select(table, "globalPid correlationId deviceId streamId eventId eventSyncId");
             row.next();) {
            const auto id
                = [&](int column) { return static_cast<std::uint32_t>(row.number(column).value_or(noCudaId)); };
            dependencies.push_back(
                {processOf(row.number(0).value_or(file.firstProcess)), id(1), id(2), id(3), id(4), id(5)});
        }
    }
    std::ranges::sort(dependencies, {}, &Dependency::key);
    return dependencies;
}

void readCudaCalls(TableReader& reader, std::span<const Dependency> dependencies)
{
    enum { Thread = 2, Name, Correlation, Class, Result };
    std::unordered_map<std::int64_t, CudaFunction> functions;
    for (Rows row = reader.rows("start end globalTid nameId correlationId eventClass returnValue"); row.next();) {
        const auto span = row.number(Class) == backtraceClass ? std::nullopt : reader.span(row);
        if (!span)
            continue;
        CudaFunction& function = functions[row.number(Name).value_or(-1)];
        if (function.id == FunctionId::None) {
            const std::string_view name = reader.text(row.number(Name));
            // Driver calls inside a launch, such as cuKernelGetName, carry its correlation too.
            const bool launches = containsAny(
                name, {"Launch", "Memcpy", "Memset", "Prefetch", "WriteValue", "BatchMemOp", "GraphUpload"});
            function = {reader.stage.function(name, Group::CudaApi), launches, dependencyOf(name)};
        }
        const GlobalId thread = reader.owner(row, Thread);
        reader.writer.call(reader.threadTrack(thread, Interest::Calls), function.id, *span, reader.order(Layer::Api));
        if (function.launches)
            reader.correlate(row.number(Correlation));

        if (const std::uint64_t error = row.amount(Result)) {
            reader.numberFact("Error code", error);
        } else if (!function.dependency.empty()) {
            reader.numberFact(facts::correlation, row.number(Correlation));
            const std::pair key(processOf(thread), static_cast<std::uint32_t>(row.amount(Correlation)));
            const auto found = std::ranges::lower_bound(dependencies, key, {}, &Dependency::key);
            if (found != dependencies.end() && found->key() == key)
                describeDependency(reader, function.dependency, *found);
        }
    }
}

} // namespace warpline::nsys
