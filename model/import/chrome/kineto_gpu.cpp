#include "model/import/chrome/kineto_gpu.h"

#include "model/trace/fact_names.h"

#include <algorithm>

namespace warpline::chrome {
namespace {

/// Recent versions give a stream's waits a row of their own, whose tid is this much higher.
constexpr std::int64_t syncRowOffset = 1'000'000;

/// Of PyTorch's `dtype`, or 0.
std::uint64_t bytesOfElement(std::string_view type)
{
    // The first prefix that fits wins.
    static constexpr std::array<std::pair<std::string_view, std::uint64_t>, 20> sizes{{
        {"Float8", 1},      {"Float4", 1},       {"Float", 4},          {"Double", 8}, {"Half", 2},
        {"BFloat16", 2},    {"Byte", 1},         {"Char", 1},           {"Bool", 1},   {"Short", 2},
        {"Int", 4},         {"Long", 8},         {"UInt16", 2},         {"UInt32", 4}, {"UInt64", 8},
        {"ComplexHalf", 4}, {"ComplexFloat", 8}, {"ComplexDouble", 16}, {"QInt8", 1},  {"QUInt8", 1},
    }};
    const auto* const found
        = std::ranges::find_if(sizes, [&](const auto& size) { return type.starts_with(size.first); });
    return found == sizes.end() ? 0 : found->second;
}

/// Returns whether the row now holds the argument.
bool describeKinetoWork(const Argument& argument, OperationRow& row)
{
    const std::string_view name = argument.name;
    if (name == "grid")
        std::tie(row.gridX, row.gridY, row.gridZ) = std::tuple_cat(extentIn(argument.text));
    else if (name == "block")
        std::tie(row.blockX, row.blockY, row.blockZ) = std::tuple_cat(extentIn(argument.text));
    else if (name == "registers per thread")
        row.registers1 = sizePlusOne(integerOf(argument));
    else if (name == "shared memory")
        row.sharedBytes1 = sizePlusOne(integerOf(argument));
    else if (name == "bytes")
        row.bytes1 = sizePlusOne(integerOf(argument));
    else
        return name == "device" || name == "stream" || name == "correlation";
    return true;
}

/// From "Memcpy HtoD (Pageable -> Device)" or "Memset (Device)".
void addMemoryKinds(std::string_view name, Translator& out)
{
    const std::size_t open = name.find('(');
    if (open == std::string_view::npos)
        return;
    const std::size_t arrow = name.find("->", open);
    if (arrow != std::string_view::npos)
        out.fact(facts::sourceMemory, memoryKindIn(name.substr(open, arrow - open)));
    out.fact(facts::targetMemory, memoryKindIn(name.substr(arrow == std::string_view::npos ? open : arrow)));
}

void describeKinetoCollective(const Event& event, CollectivePart& part, Translator& out)
{
    const Argument* group = argumentNamed(event, "Process Group Name");
    part = out.collective(textArgument(event, "Collective name"), group ? argumentInWords(*group) : std::string());
    const auto bytes = [&](std::string_view elements) {
        return std::max<std::int64_t>(integerArgument(event, elements).value_or(0), 0)
            * bytesOfElement(textArgument(event, "dtype"));
    };
    // A receive names its buffer as both input and output, and so does a send.
    const std::string_view operation = textArgument(event, "Collective name");
    part.sent = operation.starts_with("recv") ? 0 : bytes("In msg nelems");
    part.received = operation == "send" ? 0 : bytes("Out msg nelems");
}

void translateKinetoWork(const Event& event, OperationKind kind, RowKey row, Translator& out)
{
    row.device = integerArgument(event, "device").value_or(-1);
    row.stream = integerArgument(event, "stream").value_or(-1);
    Translated& work = out.startWork(kind, row);
    out.correlate(integerArgument(event, "correlation"));
    if (kind != OperationKind::Kernel)
        addMemoryKinds(event.name, out);
    if (kind == OperationKind::Copy && work.row.direction == indexOf(Direction::Unknown))
        work.row.direction = indexOf(directionIn(textArgument(event, "kind")));
    if (work.collective || (kind == OperationKind::Kernel && argumentNamed(event, "Collective name")))
        describeKinetoCollective(event, work.collective.emplace(), out);
    for (const Argument& argument : event.arguments) {
        if (!describeKinetoWork(argument, work.row))
            out.keep(argument);
    }
    // Some versions describe a collective only on its operator. On ROCm, only the launch call knows shape and size.
    const std::int64_t operatorId = work.collective && !argumentNamed(event, "Collective name")
        ? integerArgument(event, "External id").value_or(0)
        : 0;
    if (operatorId != 0
        || (work.correlation && work.row.gridX == 0 && work.row.bytes1 == 0 && argumentNamed(event, "kind")))
        return out.hold(HeldRole::LacksDescription, work.correlation.value_or(UINT64_MAX), operatorId);
    out.write();
}

void translateKinetoWait(const Event& event, RowKey row, Translator& out)
{
    // "None" comes as -1, with or without a sign.
    const auto id = [&](std::string_view name) {
        const std::int64_t value = integerArgument(event, name).value_or(-1);
        return value == UINT32_MAX ? -1 : value;
    };
    row.device = id("device");
    row.stream = id("stream");
    if (const auto tid = integerIn(event.thread); !argumentNamed(event, "stream") && tid >= 0)
        row.stream = *tid % syncRowOffset;
    if (row.stream < 0)
        row.title = "host waits";
    out.start(EventKind::Range, row, Group::Synchronisation);
    out.correlate(integerArgument(event, "correlation"));

    const std::string_view given = textArgument(event, "cuda_sync_kind");
    const std::string_view kind = given.empty() ? event.name : given;
    out.fact(facts::dependency,
             kind == "Stream Wait Event"  ? facts::streamWaitsForEvent
                 : kind == "Event Sync"   ? facts::hostWaitsForEvent
                 : kind == "Stream Sync"  ? facts::hostWaitsForStream
                 : kind == "Context Sync" ? facts::hostWaitsForDevice
                                          : std::string_view());
    static constexpr std::array<std::pair<std::string_view, std::string_view>, 4> names{{
        {"device", facts::device},
        {"stream", facts::stream},
        {"wait_on_stream", facts::awaitedStream},
        {"wait_on_cuda_event_record_corr_id", facts::awaitedCorrelation},
    }};
    for (const Argument& argument : event.arguments) {
        const auto* const name = std::ranges::find_if(names, [&](const auto& n) { return n.first == argument.name; });
        if (name != names.end() && id(argument.name) >= 0)
            out.fact(name->second, id(argument.name));
        else if (name == names.end() && argument.name != "correlation" && argument.name != "cuda_sync_kind")
            out.keep(argument);
    }
    out.write();
}

} // namespace

void translateKinetoOperator(const Event& event, Translator& out)
{
    const RowKey thread{RowKind::Thread, event.process, event.thread};
    Translated& call = out.start(EventKind::Call, thread, Group::Application);
    out.keepAll();
    out.write();
    if (event.name != "record_param_comms" || !argumentNamed(event, "Collective name"))
        return;
    if (const std::int64_t id = integerArgument(event, "External id").value_or(0); id != 0) {
        describeKinetoCollective(event, call.collective.emplace(), out);
        out.hold(HeldRole::DescribesCollective, id);
    }
}

void translateKinetoCall(const Event& event, Translator& out)
{
    Translated& call = out.start(EventKind::Call, {RowKind::Thread, event.process, event.thread});
    for (const Argument& argument : event.arguments) {
        if (argument.name == "correlation")
            out.correlate(integerOf(argument));
        else
            out.keep(argument);
    }
    out.write();
    if (!call.correlation || !event.name.starts_with("hip"))
        return;

    OperationRow& row = call.row;
    row.bytes1 = event.name.starts_with("hipMem") ? sizePlusOne(integerArgument(event, "size")) : 0;
    for (const Argument& argument : event.arguments)
        describeKinetoWork(argument, row);
    // These two count the grid in threads.
    if (row.blockX && row.blockY && row.blockZ
        && (event.name == "hipExtModuleLaunchKernel" || event.name == "hipHccModuleLaunchKernel")) {
        const auto blocks = [](std::uint64_t threads, std::uint64_t block) { return (threads + block - 1) / block; };
        row.gridX = blocks(row.gridX, row.blockX);
        row.gridY = blocks(row.gridY, row.blockY);
        row.gridZ = blocks(row.gridZ, row.blockZ);
    }
    if (row.gridX != 0 || row.bytes1 != 0)
        out.hold(HeldRole::Describes, *call.correlation);
}

bool translateKinetoGpu(const Event& event, std::string_view owner, Translator& out)
{
    const std::string_view category = event.category;
    RowKey row{.kind = RowKind::Stream, .process = event.process, .thread = event.thread, .owner = owner};
    if (category == "kernel" || category == "Kernel") {
        translateKinetoWork(event, OperationKind::Kernel, row, out);
    } else if (category == "gpu_memcpy" || category == "Memcpy") {
        translateKinetoWork(event, OperationKind::Copy, row, out);
    } else if (category == "gpu_memset" || category == "Memset") {
        translateKinetoWork(event, OperationKind::Memset, row, out);
    } else if (category == "cuda_sync") {
        translateKinetoWait(event, row, out);
    } else if (category == "gpu_user_annotation") {
        out.plain(EventKind::Range, row, Group::Nvtx);
    } else if (category == "cuda_profiler_range") {
        // Each stands for a kernel, but its times are made up: the kernel was replayed to collect the counters.
        row.title = "counter ranges";
        out.plain(EventKind::Range, row, Group::Overhead);
        out.counters(row, {});
    } else {
        return false;
    }
    return true;
}

} // namespace warpline::chrome
