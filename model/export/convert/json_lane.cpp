#include "model/export/convert/json_lane.h"

#include "model/query/counters.h"
#include "model/trace/operations.h"

#include <fmt/compile.h>

#include <bit>
#include <cmath>

namespace warpline::convert {
namespace {

namespace names = chrome::extension;

void addMember(std::string& out, std::string_view name, std::string_view json)
{
    out.append(",\"").append(name).append("\":").append(json);
}

void addNumber(std::string& out, std::string_view name, std::uint64_t value)
{
    const fmt::format_int digits(value);
    addMember(out, name, {digits.data(), digits.size()});
}

void addWord(std::string& out, std::string_view name, std::string_view word)
{
    out.append(",\"").append(name).append("\":\"").append(word).push_back('"');
}

/// A real number always has a point or an exponent. JSON has no numbers that are not finite, so those are text.
std::string jsonNumber(ValueType type, std::uint64_t bits)
{
    if (type != ValueType::Real)
        return type == ValueType::Signed ? fmt::to_string(static_cast<std::int64_t>(bits)) : fmt::to_string(bits);
    const auto value = std::bit_cast<double>(bits);
    if (!std::isfinite(value))
        return fmt::format("\"{}\"", value);
    const std::string digits = fmt::to_string(value);
    return digits.find_first_of(".e") == std::string::npos ? digits + ".0" : digits;
}

names::Instant instantOf(const Step& step)
{
    if (step.kind == StepKind::OneSided)
        return static_cast<names::Instant>(indexOf(names::Instant::Put) + step.detail);
    if (step.kind == StepKind::BeginCopy || step.kind == StepKind::EndCopy)
        return step.kind == StepKind::BeginCopy ? names::Instant::BeginCopy : names::Instant::EndCopy;
    static_assert(indexOf(StepKind::EndIo) == indexOf(names::Instant::EndIo));
    return static_cast<names::Instant>(step.kind);
}

} // namespace

void appendMicroseconds(std::string& out, std::uint64_t nanoseconds)
{
    const fmt::format_int whole(nanoseconds / 1000);
    const fmt::format_int fraction(nanoseconds % 1000 + 1000);
    out.append(whole.data(), whole.size()).append(1, '.').append(fraction.data() + 1, 3);
}

JsonLane::JsonLane(const Cut& cut, std::span<const std::uint64_t> firstThreads, LocationId location, std::size_t lane,
                   TextSink& sink)
    : m_definitions(cut.definitions)
    , m_firstThreads(firstThreads)
    , m_location(cut.definitions[location])
    , m_thread(firstThreads[indexOf(location)] + lane)
    , m_extraLane(lane > 0)
    , m_place(fmt::format(R"(,"pid":{},"tid":{},"ts":)", indexOf(m_location.process), m_thread))
    , m_sink(sink)
{
}

const std::string& JsonLane::quoted(const std::string& text)
{
    const auto [entry, added] = m_quoted.try_emplace(&text);
    if (added)
        entry->second = jsonString(text);
    return entry->second;
}

void JsonLane::passOn()
{
    if (m_text.size() >= std::size_t{1} << 20) {
        m_sink.write(m_text);
        m_text.clear();
    }
}

void JsonLane::addFacts(std::string& out, const std::vector<FactValue>& facts)
{
    constexpr std::ptrdiff_t mostCompared = 100;
    for (auto fact = facts.begin(); fact != facts.end(); ++fact) {
        const std::string& name = m_definitions[fact->name];
        out += ',';
        if (names::isReserved(name) || fact - facts.begin() > mostCompared
            || std::any_of(facts.begin(), fact, [&](const FactValue& earlier) { return earlier.name == fact->name; }))
            out.append(fmt::format("\"{}{}.", names::factPrefix, fact - facts.begin())).append(quoted(name), 1);
        else
            out += quoted(name);
        out += ':';
        if (fact->type == ValueType::Text)
            out += quoted(m_definitions.strings[fact->bits]);
        else
            out += jsonNumber(fact->type, fact->bits);
    }
}

void JsonLane::addWork(std::string& out, const OperationRow& row) const
{
    addWord(out, "wl.work", names::workNames[row.kind]);
    if (m_location.device >= 0)
        addNumber(out, "device", m_location.device);
    if (m_location.stream >= 0)
        addNumber(out, "stream", m_location.stream);
    if (row.direction != indexOf(Direction::Unknown))
        addWord(out, "wl.direction", directionName(static_cast<Direction>(row.direction)));
    if (row.bytes1 != 0)
        addNumber(out, "bytes", row.bytes1 - 1);
    if ((row.gridX | row.gridY | row.gridZ) != 0)
        addMember(out, "grid", fmt::format(FMT_COMPILE("[{},{},{}]"), row.gridX, row.gridY, row.gridZ));
    if ((row.blockX | row.blockY | row.blockZ) != 0)
        addMember(out, "block", fmt::format(FMT_COMPILE("[{},{},{}]"), row.blockX, row.blockY, row.blockZ));
    if (row.registers1 != 0)
        addNumber(out, "registers per thread", row.registers1 - 1);
    if (row.sharedBytes1 != 0)
        addNumber(out, "shared memory", row.sharedBytes1 - 1);
    if (row.duration != 0)
        addNumber(out, "wl.whole_ns", row.duration);
}

void JsonLane::flow(bool starts, std::string_view category, std::uint64_t id, std::uint64_t thread, std::uint64_t time)
{
    m_text += starts ? ",\n{\"ph\":\"s\"" : ",\n{\"ph\":\"f\",\"bp\":\"e\"";
    addWord(m_text, "cat", category);
    addWord(m_text, "name", category);
    addNumber(m_text, "id", id);
    addNumber(m_text, "pid", indexOf(m_location.process));
    addNumber(m_text, "tid", thread);
    addMember(m_text, "ts", "");
    appendMicroseconds(m_text, time);
    m_text += '}';
}

void JsonLane::launchFlow(const Opening& opening)
{
    // A flow has one end, so a call that launches several things starts several.
    const std::uint64_t id = m_order * m_firstThreads.back() + m_thread;
    flow(true, "ac2g", id, m_firstThreads[indexOf(opening.launcher)], opening.launchTime);
    flow(false, "ac2g", id, m_thread, opening.time);
}

void JsonLane::enter(const Opening& opening)
{
    if (m_depth == m_stack.size())
        m_stack.emplace_back();
    OpenEvent& event = m_stack[m_depth++];
    const Group group = m_definitions[opening.function].group;
    event.start = opening.time;
    event.category = names::categories[indexOf(group)];
    if (group == Group::Copy && opening.work && opening.work->kind == indexOf(OperationKind::Memset))
        event.category = names::memsetCategory;
    if (group == Group::Nvtx && m_location.kind == LocationKind::Stream)
        event.category = names::gpuAnnotationCategory;
    event.arguments.clear();
    if (opening.work)
        addWork(event.arguments, *opening.work);
    if (opening.link != 0)
        addNumber(event.arguments, "correlation", opening.link);
    addFacts(event.arguments, opening.facts);
    if (opening.resumes)
        addNumber(event.arguments, "wl.resumes", 1);
    addNumber(event.arguments, "wl.in", ++m_order);
    if (opening.launcher != LocationId::None)
        launchFlow(opening);
}

void JsonLane::leave(FunctionId function, std::uint64_t time, bool suspends)
{
    OpenEvent& event = m_stack[--m_depth];
    std::string& out = m_depth > 0 && m_stack[m_depth - 1].start == event.start ? m_stack[m_depth - 1].inner : m_text;
    out += ",\n{\"ph\":\"X\"";
    addWord(out, "cat", event.category);
    addMember(out, "name", quoted(m_definitions[function].rawName));
    appendMicroseconds(out += m_place, event.start);
    appendMicroseconds(out += ",\"dur\":", time - event.start);
    out.append(",\"args\":{").append(event.arguments, 1);
    if (suspends)
        addNumber(out, "wl.suspends", 1);
    addNumber(out, "wl.out", ++m_order);
    out.append("}}").append(event.inner);
    event.inner.clear();
    passOn();
}

void JsonLane::addCollective(std::string& out, const Step& step)
{
    const auto name = [&](const char* plain) { return (m_extraLane ? "wl." : "") + std::string(plain); };
    addMember(out, name("operation"), quoted(m_definitions.strings[step.detail]));
    addMember(out, name("communicator"), quoted(m_definitions.communicators[step.object].name));
    if (step.peer != ProcessId::None)
        addNumber(out, name("root"), indexOf(step.peer));
    addNumber(out, name("sent"), step.bytes);
    addNumber(out, name("received"), step.extra);
}

void JsonLane::sample(std::uint64_t time, const Step& step)
{
    const Counter& counter = m_definitions.counters[step.object];
    m_text += ",\n{\"ph\":\"C\"";
    addMember(m_text, "name", quoted(counter.name));
    addWord(m_text, "id", fmt::format(FMT_COMPILE("{}.{}"), m_thread, step.object));
    appendMicroseconds(m_text += m_place, time);
    m_text += ",\"args\":{\"value\":";
    m_text += counter.scale == 1
        ? jsonNumber(counter.type, step.detail)
        : jsonNumber(ValueType::Real, std::bit_cast<std::uint64_t>(counterValue(counter, step.detail)));
    m_text += "}}";
}

void JsonLane::addStepArguments(const Step& step)
{
    if (step.kind == StepKind::Send || step.kind == StepKind::Receive) {
        addNumber(m_text, "peer", indexOf(step.peer));
        addMember(m_text, "communicator", quoted(m_definitions.communicators[step.object].name));
        addNumber(m_text, "tag", step.detail);
        addNumber(m_text, "bytes", step.bytes);
    } else if (step.kind == StepKind::EndCollective) {
        addCollective(m_text, step);
    } else if (step.kind == StepKind::BeginIo) {
        addMember(m_text, "file", quoted(m_definitions.strings[step.object]));
        addMember(m_text, "operation", quoted(m_definitions.strings[step.detail]));
    } else if (step.kind == StepKind::EndIo) {
        addNumber(m_text, "bytes", step.bytes);
    } else if (step.kind == StepKind::OneSided) {
        if (step.peer != ProcessId::None)
            addNumber(m_text, "peer", indexOf(step.peer));
        addMember(m_text, "window", quoted(m_definitions.strings[step.object]));
        addNumber(m_text, "bytes", step.bytes);
    } else if (step.kind == StepKind::BeginCopy) {
        addMember(m_text, "function", quoted(m_definitions.functions[step.object].rawName));
        addWord(m_text, "wl.direction", directionName(static_cast<Direction>(step.detail)));
        if (step.extra != 0)
            addNumber(m_text, "bytes", step.bytes);
    }
}

void JsonLane::step(std::uint64_t time, const Step& step)
{
    if (m_extraLane) {
        if (step.kind == StepKind::EndCollective && m_depth > 0)
            addCollective(m_stack[m_depth - 1].arguments, step);
    } else if (step.kind == StepKind::Sample) {
        sample(time, step);
    } else {
        m_text += ",\n{\"ph\":\"i\",\"s\":\"t\"";
        addWord(m_text, "cat", names::stepCategory);
        addWord(m_text, "name", names::instantNames[indexOf(instantOf(step))]);
        appendMicroseconds(m_text += m_place, time);
        m_text.append(",\"args\":{\"wl.in\":").append(fmt::format_int(++m_order).c_str());
        if (!step.blocking || step.kind == StepKind::BeginIo || step.kind == StepKind::EndIo)
            addNumber(m_text, "request", step.request());
        addStepArguments(step);
        m_text += "}}";
        if (step.kind == StepKind::Receive || (step.kind == StepKind::Send && step.extra != 0))
            flow(step.kind == StepKind::Send, "message", step.id, m_thread, time);
    }
    passOn();
}

} // namespace warpline::convert
