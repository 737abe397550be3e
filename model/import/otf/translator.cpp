// Translator: time, calls, kernels and counters.
#include "model/import/otf/translator.h"

#include "model/trace/fact_names.h"

#include <fmt/core.h>

#include <algorithm>
#include <bit>

namespace warpline::otf {
namespace {

std::uint64_t bitsOfSample(std::uint32_t valueType, std::uint64_t value)
{
    switch (valueType) {
    case OTF_COUNTER_VARTYPE_FLOAT:
        return std::bit_cast<std::uint64_t>(double{std::bit_cast<float>(static_cast<std::uint32_t>(value))});
    case OTF_COUNTER_VARTYPE_SIGNED4:
        return std::int64_t{static_cast<std::int32_t>(value)};
    case OTF_COUNTER_VARTYPE_SIGNED2:
        return std::int64_t{static_cast<std::int16_t>(value)};
    default:
        return value;
    }
}

void describeKernel(OperationRow& row, std::span<const std::optional<std::uint64_t>> details)
{
    const auto detail = [&](KernelDetail which) { return details[indexOf(which)]; };
    if (const std::uint64_t blocks = detail(KernelDetail::Blocks).value_or(0))
        std::tie(row.gridX, row.gridY, row.gridZ) = std::tuple(blocks, 1, 1);
    if (const std::uint64_t threads = detail(KernelDetail::Threads).value_or(0))
        std::tie(row.blockX, row.blockY, row.blockZ) = std::tuple(threads, 1, 1);
    if (const auto registers = detail(KernelDetail::Registers))
        row.registers1 = *registers + 1;
    for (const KernelDetail part : {KernelDetail::StaticShared, KernelDetail::DynamicShared}) {
        if (const auto bytes = detail(part))
            row.sharedBytes1 = std::max<std::uint64_t>(row.sharedBytes1, 1) + *bytes;
    }
}

} // namespace

Translator::Translator(const Catalogue& catalogue, Stage& stage, Token stream, ProblemLog& problems,
                       CopyMessages& copies)
    : m_catalogue(catalogue)
    , m_stage(stage)
    , m_stream(stream)
    , m_problems(problems)
    , m_copyMessages(copies)
    , m_deviceFact(stage.string(facts::device))
    , m_streamFact(stage.string(facts::stream))
{
    listenToCalls();
    listenToTransfers();
    listenToOperations();
}

void Translator::read(const std::filesystem::path& path)
{
    const bool whole = m_reader.read(path, FileKind::Events, [&](std::uint64_t bytes) {
        m_stage.progress(bytes);
        return true;
    });
    // A file that is cut just between two lines looks whole.
    const bool stopsEarly = std::ranges::any_of(
        m_processes, [](const auto& entry) { return entry.second.awaitsEnd && !entry.second.stack.empty(); });
    if (whole && stopsEarly)
        m_problems.add(ProblemKind::CutEventFile, [&] { return path.filename().string() + " ends early"; });
    for (auto& entry : m_processes) {
        m_process = &entry.second;
        finishProcess(!whole || stopsEarly);
    }
    m_writer.flush();
}

void Translator::finishProcess(bool cut)
{
    ProcessState& process = *m_process;
    process.now.order = m_order += 2;
    if (cut || process.place->isStream()) {
        problem(ProblemKind::UnfinishedCall, "it is open at the end of the file", process.stack.size());
        while (!process.stack.empty())
            closeFrame(nullptr);
    }
    for (const auto& entry : process.copies)
        problem(ProblemKind::UnfinishedOperation, "a copy never ends", entry.second.size());
    problem(ProblemKind::UnfinishedOperation, "a collective never ends", process.collectives.size());
    problem(ProblemKind::UnfinishedOperation, "a file operation never ends", process.fileOperations.size());
}

bool Translator::advance(std::uint64_t ticks, Token process)
{
    if (!m_process || m_process->place->token != process) {
        const Place* place = m_catalogue.placeOf(process);
        if (!place) {
            m_problems.add(ProblemKind::UndefinedReference, [&] { return fmt::format("process {}", process); });
            return false;
        }
        m_process = &m_processes[process];
        m_process->place = place;
    }
    const std::optional<std::int64_t> time = m_catalogue.nanoseconds(ticks);
    if (!time) {
        problem(ProblemKind::UntimedEvent, "its time is years away from the others");
        return false;
    }
    if (*time < m_process->now.time)
        problem(ProblemKind::TimeRunsBackward, "an event is out of order");
    m_process->now = {std::max(*time, m_process->now.time), m_order += 2};
    return true;
}

void Translator::problem(ProblemKind kind, std::string_view detail, std::uint64_t count)
{
    m_problems.add(
        kind, [&] { return fmt::format("{}: {}", m_process->place->fullName, detail); }, count);
}

void Translator::undefined(std::string_view what, Token token)
{
    m_problems.add(ProblemKind::UndefinedReference,
                   [&] { return fmt::format("{}: {} {}", m_process->place->fullName, what, token); });
}

void Translator::listenToCalls()
{
    using Ticks = std::uint64_t;
    m_reader.on<OTF_Handler_Enter>(OTF_ENTER_RECORD, [this](Ticks time, Token token, Token process, Token, auto* list) {
        at(time, process, [&] { enter(token, list); });
    });
    m_reader.on<OTF_Handler_Leave>(OTF_LEAVE_RECORD, [this](Ticks time, Token token, Token process, Token, auto* list) {
        at(time, process, [&] { leave(token, list); });
    });
    m_reader.on<OTF_Handler_Counter>(OTF_COUNTER_RECORD,
                                     [this](Ticks time, Token process, Token token, std::uint64_t value, auto) {
                                         at(time, process, [&] { sample(token, value); });
                                     });
    const auto life = [this](bool begins) {
        return [this, begins](Ticks time, Token process, auto* list) {
            at(time, process, [&] {
                m_process->awaitsEnd = begins;
                point(m_process->now);
                writeValues(list);
            });
        };
    };
    m_reader.on<OTF_Handler_BeginProcess>(OTF_BEGINPROCESS_RECORD, life(true));
    m_reader.on<OTF_Handler_EndProcess>(OTF_ENDPROCESS_RECORD, life(false));
    m_reader.on<OTF_Handler_NoOp>(OTF_NOOP_RECORD, [this](Ticks time, Token process, auto* list) {
        at(time, process, [&] { noteValues(list); });
    });
    m_reader.on<OTF_Handler_EventComment>(OTF_EVENTCOMMENT_RECORD, [this](Ticks time, Token process, auto* text, auto) {
        // Comments such as "__RMASPECIALGROUP__" are meant for Vampir.
        if (textOf(text).starts_with("__") || !advance(time, process))
            return;
        const Nanoseconds now(m_process->now.time);
        m_stage.addMarker({{now, now}, "Comment", std::string(textOf(text)), m_process->place->fullName});
    });
}

void Translator::enter(Token token, OTF_KeyValueList* list)
{
    const FunctionMeaning*& function = m_functions[token];
    if (!function)
        function = m_catalogue.functions.find(m_stream, token);
    if (!function)
        undefined("function", token);
    std::vector<Frame>& stack = m_process->stack;
    stack.push_back({token, function ? function : &m_catalogue.undefinedFunction, m_process->now,
                     !stack.empty() && stack.back().launched});
    Frame& frame = stack.back();
    if (m_process->place->isStream()) {
        readValues(list, frame.values);
    } else {
        m_writer.begin(m_process->place->track, frame.function->onHost, frame.start.time, frame.start.order);
        describeCall(frame, list, true);
    }
}

/// A leave need not name its function.
void Translator::leave(Token token, OTF_KeyValueList* list)
{
    std::vector<Frame>& stack = m_process->stack;
    const auto left
        = token == 0 ? stack.rbegin() : std::ranges::find(stack.rbegin(), stack.rend(), token, &Frame::token);
    if (left == stack.rend())
        return problem(ProblemKind::StrayLeave, "no such call is open");
    const auto skipped = left - stack.rbegin();
    problem(ProblemKind::SkippedLeave, "an outer call is left", skipped);
    for (auto i = skipped; i > 0; --i)
        closeFrame(nullptr);
    closeFrame(list);
}

void Translator::closeFrame(OTF_KeyValueList* list)
{
    ProcessState& process = *m_process;
    const Place& place = *process.place;
    Frame& frame = process.stack.back();
    process.now.order = m_order += 2;
    if (place.isStream()) {
        const bool kernel = frame.function->isKernel;
        OperationRow row{.kind = indexOf(kernel ? OperationKind::Kernel : OperationKind::Other),
                         .function = indexOf(frame.function->onStream)};
        if (kernel)
            describeKernel(row, std::exchange(process.details, {}));
        m_writer.work(place.track, row, {frame.start.time, process.now.time}, frame.start.order);
        if (kernel)
            m_writer.launch({LaunchKind::NextKernel, place.token});
        readValues(list, frame.values);
        writeValues(frame.values);
    } else {
        m_writer.end(place.track, process.now.time, process.now.order);
        describeCall(frame, list, false);
    }
    process.stack.pop_back();
}

void Translator::sample(Token token, std::uint64_t value)
{
    const CounterMeaning* counter = m_catalogue.counters.find(m_stream, token);
    if (!counter)
        return undefined("counter", token);
    point(m_process->now);
    m_writer.sample(counter->id, bitsOfSample(counter->valueType, value));
    if (counter->detail == KernelDetail::None)
        return;
    // Such a counter is set as a kernel starts and returns to zero as it ends, just inside or just outside of it.
    std::optional<std::uint64_t>& detail = m_process->details[indexOf(counter->detail)];
    if (m_process->stack.empty() || !m_process->stack.back().function->isKernel)
        detail = value == 0 ? std::nullopt : std::optional(value);
    else if (value != 0 || !detail)
        detail = value;
}

} // namespace warpline::otf
