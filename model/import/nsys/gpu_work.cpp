// The tables of what ran on a GPU.
#include "model/import/nsys/table_reader.h"
#include "model/import/staging/nccl.h"
#include "model/trace/fact_names.h"
#include "model/trace/whole_graphs.h"

#include <fmt/core.h>

namespace warpline::nsys {
namespace {

/// The columns that all these tables start with.
enum WorkColumn { ProcessColumn = 2, DeviceColumn, StreamColumn, CorrelationColumn, NodeColumn, OwnColumns };

Rows workRows(TableReader& reader, std::string_view columns)
{
    return reader.rows(fmt::format("start end globalPid deviceId streamId correlationId graphNodeId {}", columns));
}

/// Returns whether the row has a valid time.
bool addWork(TableReader& reader, const Rows& row, const OperationRow& work, TrackKind kind = TrackKind::Stream)
{
    const auto span = reader.span(row);
    if (!span)
        return false;
    const TrackKey key{kind, processOf(reader.owner(row, ProcessColumn)), row.number(DeviceColumn).value_or(0),
                       kind == TrackKind::Stream ? row.number(StreamColumn).value_or(0) : -1};
    reader.writer.work(reader.track(key, Interest::Work), work, *span, reader.order(Layer::Api));
    reader.correlate(row.number(CorrelationColumn));
    // As in CUPTI, the upper half is the graph.
    if (const std::uint64_t node = row.amount(NodeColumn)) {
        reader.numberFact("Graph", node >> 32);
        reader.numberFact("Graph node", node & UINT32_MAX);
    }
    return true;
}

std::uint64_t plusOne(const Rows& row, int column)
{
    return row.number(column) ? row.amount(column) + 1 : 0;
}

template <std::size_t count>
std::string_view wordFor(std::optional<std::int64_t> value, const std::array<std::string_view, count>& words)
{
    return value && std::uint64_t(*value) < count ? words[*value] : "";
}

std::string_view memoryWord(std::optional<std::int64_t> kind)
{
    return wordFor<7>(kind, {"pageable", "pinned", "device", "array", "managed", "device", "managed"});
}

} // namespace

void readKernels(TableReader& reader)
{
    enum { Demangled = OwnColumns, Short, Mangled, Grid, Block = Grid + 3, Registers = Block + 3, Static, Dynamic };
    struct Kernel {
        FunctionId function;
        std::optional<CollectivePart> collective;
    };
    std::unordered_map<std::int64_t, Kernel> kernels;

    for (Rows row = workRows(reader,
                             "demangledName shortName mangledName gridX gridY gridZ blockX blockY blockZ "
                             "registersPerThread staticSharedMemory dynamicSharedMemory");
         row.next();) {
        auto nameId = row.number(Demangled);
        if (!nameId)
            nameId = row.number(row.number(Mangled) ? Mangled : Short);
        const auto [entry, added] = kernels.try_emplace(nameId.value_or(-1));
        Kernel& kernel = entry->second;
        if (added) {
            const std::string_view name = reader.text(nameId);
            kernel.function = reader.stage.function(name, Group::Kernel);
            if (isNcclKernel(name))
                kernel.collective = ncclPart(reader.stage, name);
        }
        const std::uint64_t shared1 = plusOne(row, Static);
        const OperationRow work{.kind = indexOf(OperationKind::Kernel),
                                .function = indexOf(kernel.function),
                                .gridX = row.amount(Grid),
                                .gridY = row.amount(Grid + 1),
                                .gridZ = row.amount(Grid + 2),
                                .blockX = row.amount(Block),
                                .blockY = row.amount(Block + 1),
                                .blockZ = row.amount(Block + 2),
                                .registers1 = plusOne(row, Registers),
                                .sharedBytes1 = shared1 != 0 ? shared1 + row.amount(Dynamic) : plusOne(row, Dynamic)};
        if (addWork(reader, row, work) && kernel.collective)
            reader.writer.collective(*kernel.collective);
    }
}

void readCopies(TableReader& reader)
{
    enum { Bytes = OwnColumns, Kind, Source, Target, SourceDevice, TargetDevice, Cause, Address };
    using enum Direction;
    // By copyKind. An array lies on a device, and the last three are migrations of unified memory.
    constexpr std::array directions{Unknown, HtoD, DtoH, HtoD, DtoH, DtoD, DtoD,
                                    DtoD,    DtoD, HtoH, PtoP, HtoD, DtoH, PtoP};
    constexpr std::uint64_t firstMigration = 11;
    std::array<std::optional<FunctionId>, directions.size()> functions;

    for (Rows row
         = workRows(reader, "bytes copyKind srcKind dstKind srcDeviceId dstDeviceId migrationCause virtualAddress");
         row.next();) {
        const std::uint64_t kind = row.amount(Kind) < directions.size() ? row.amount(Kind) : 0;
        const bool migrates = kind >= firstMigration;
        if (!functions[kind]) {
            const auto name
                = fmt::format("{} {}", migrates ? "Unified memory" : "Memcpy", directionName(directions[kind]));
            functions[kind] = reader.stage.function(name, Group::Copy);
        }
        const OperationRow work{.kind = indexOf(OperationKind::Copy),
                                .function = indexOf(*functions[kind]),
                                .direction = indexOf(directions[kind]),
                                .bytes1 = plusOne(row, Bytes)};
        if (!addWork(reader, row, work, migrates ? TrackKind::UnifiedMemory : TrackKind::Stream))
            continue;
        reader.wordFact(facts::sourceMemory, memoryWord(row.number(Source)));
        reader.wordFact(facts::targetMemory, memoryWord(row.number(Target)));
        reader.numberFact("Source device", row.number(SourceDevice));
        reader.numberFact("Target device", row.number(TargetDevice));
        if (migrates) {
            reader.numberFact("Address", row.number(Address));
            reader.wordFact(
                "Cause",
                wordFor<6>(row.number(Cause), {"", "user", "page fault", "prefetch", "eviction", "access counters"}));
        }
    }
}

void readMemsets(TableReader& reader)
{
    enum { Bytes = OwnColumns, Value, Target };
    const FunctionId function = reader.stage.function("Memset", Group::Copy);
    for (Rows row = workRows(reader, "bytes value memKind"); row.next();) {
        const OperationRow work{
            .kind = indexOf(OperationKind::Memset), .function = indexOf(function), .bytes1 = plusOne(row, Bytes)};
        if (addWork(reader, row, work)) {
            reader.wordFact(facts::targetMemory, memoryWord(row.number(Target)));
            reader.numberFact("Value", row.number(Value));
        }
    }
}

void readGraphs(TableReader& reader)
{
    for (Rows row = workRows(reader, "graphId"); row.next();) {
        const auto name = fmt::format("{}{}", wholeGraphPrefix, row.amount(OwnColumns));
        const FunctionId function = reader.stage.function(name, Group::Kernel);
        addWork(reader, row, {.kind = indexOf(OperationKind::Kernel), .function = indexOf(function)});
    }
}

void readGpuFaults(TableReader& reader)
{
    const FunctionId function = reader.stage.function("Unified memory GPU page faults", Group::Synchronisation);
    for (Rows row = workRows(reader, "numberOfPageFaults address"); row.next();) {
        const OperationRow mark{.kind = indexOf(OperationKind::Other), .function = indexOf(function)};
        if (addWork(reader, row, mark, TrackKind::UnifiedMemory)) {
            reader.numberFact("Page faults", row.number(OwnColumns));
            reader.numberFact("Address", row.number(OwnColumns + 1));
        }
    }
}

} // namespace warpline::nsys
