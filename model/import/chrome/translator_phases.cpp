// Translator: what each phase means where no dialect knows better.
#include "model/import/chrome/translator.h"

#include <fmt/core.h>

#include <bit>
#include <cmath>

namespace warpline::chrome {
namespace {

constexpr std::size_t longestMarkerText = 1000;

/// As a correlation, it keeps clear of the ids that tools count up from 0.
std::uint64_t flowCorrelation(const Event& event, std::string_view category)
{
    const std::uint64_t process = event.localId ? hashOfText(event.process) : 0;
    return hashOfText(event.id, hashOfText(category, process)) | std::uint64_t{1} << 63;
}

/// Numbers cost no memory, however many there are.
Argument idAsArgument(std::string_view name, std::string_view id)
{
    const std::optional<std::int64_t> number = integerIn(id);
    return {name, number ? ValueType::Signed : ValueType::Text, static_cast<std::uint64_t>(number.value_or(0)), id};
}

/// Clang draws its sums as if they were calls, each on a thread of its own.
bool isClangTotal(const Event& event)
{
    return *event.time == 0 && event.name.starts_with("Total ") && argumentNamed(event, "avg ms");
}

} // namespace

void Translator::problem(ProblemKind kind, std::string_view what)
{
    m_problems.add(kind, m_event->order, [&] {
        return fmt::format("\"{:.80}\" (pid {:.40}, tid {:.40}) {}", m_event->name, m_event->process, m_event->thread,
                           what);
    });
}

bool Translator::hasValidTimes()
{
    const Event& event = *m_event;
    if (!event.time || *event.time > stagedTimeLimit || *event.time < -stagedTimeLimit)
        problem(ProblemKind::UntimedEvent, "has no valid ts, which is a number of microseconds");
    else if (event.phase == 'X' && (!event.duration || static_cast<std::uint64_t>(*event.duration) >= timeLimit))
        problem(ProblemKind::UntimedEvent,
                event.duration < 0 && event.duration ? "has a negative dur" : "has no valid dur");
    else
        return true;
    return false;
}

void Translator::translate(const Event& event)
{
    m_event = &event;
    if (event.phase == 'M')
        return m_reading.addMetadata(event);
    // Tools write an empty object to spare themselves a comma.
    if (event.phase == 0 && (event.time || !event.name.empty()))
        problem(ProblemKind::InvalidEvent, "has no ph");
    if (event.phase != 0 && hasValidTimes() && !m_reading.dialect.translate(event, *this))
        translatePlain();
}

void Translator::translatePlain()
{
    const Event& event = *m_event;
    switch (event.phase) {
    case 'X':
        return isClangTotal(event) ? void() : plain(EventKind::Call, threadRow());
    case 'B':
        return plain(EventKind::Begin, threadRow());
    case 'E':
        return plain(EventKind::End, threadRow());
    case 'i':
    case 'I':
        return event.scope == "g" || event.scope == "p" ? marker(event.category) : instant();
    case 'R':
    case 'v':
    case 'V':
        return marker(event.category);
    case 'C':
        return counters({RowKind::Counters, event.process}, event.name);
    case 'b':
    case 'e':
    case 'n':
    case 'S':
    case 'T':
    case 'p':
    case 'F':
        return asynchronous();
    case 's':
    case 't':
    case 'f':
        return flow();
    case 'P':
        if (event.stackFrame.empty())
            return instant();
        start(EventKind::Call, threadRow());
        keepAll();
        return hold(HeldRole::Sample, indexOf(m_reading.stage.string(event.stackFrame)));
    case 'N':
        return instant("Object created", event.id);
    case 'O':
        return instant("Snapshot of object", event.id);
    case 'D':
        return instant("Object destroyed", event.id);
    case '(':
        return instant("Context entered", event.id);
    case ')':
        return instant("Context left", event.id);
    case 'c': // These two speak of clocks and ids, not of the program.
    case '=':
        return;
    default:
        return problem(ProblemKind::UnknownRecord, fmt::format("has the phase {}", event.phase));
    }
}

void Translator::instant(std::string_view factName, std::string_view factText)
{
    start(EventKind::Call, threadRow());
    if (!factName.empty())
        keep(idAsArgument(factName, factText));
    keepAll();
    write();
}

void Translator::asynchronous()
{
    const Event& event = *m_event;
    const bool opens = event.phase == 'b' || event.phase == 'S';
    const bool closes = event.phase == 'e' || event.phase == 'F';
    start(EventKind::Range, threadRow());
    if (closes) {
        // An end must not make a row of a thread that has nothing else.
        --m_row->events;
    } else {
        keep(idAsArgument("Id", event.id));
    }
    keepAll();
    if (!opens && !closes)
        return write();

    // The old phases do not nest, and their name is a part of their id.
    const std::uint64_t process = hashOfText(event.process);
    std::uint64_t key = event.localId ? process : 0;
    const bool old = event.phase == 'S' || event.phase == 'F';
    for (const std::string_view part : {event.category, event.scope, event.id, old ? event.name : std::string_view()})
        key = hashOfText(part, key);
    hold(opens ? HeldRole::Opens : HeldRole::Closes, key, process);
}

void Translator::flow()
{
    const Event& event = *m_event;
    const bool starts = event.phase == 's';
    start(EventKind::Point, threadRow(RowKind::Flows));
    keep(idAsArgument(starts ? "Flow out" : "Flow in", event.id));
    fact("Flow", event.name);
    keepAll();
    write();
    if (event.category == "fwdbwd")
        return;
    start(EventKind::Point, threadRow(starts ? RowKind::FlowStarts : RowKind::FlowEnds)).correlation
        = flowCorrelation(event, event.category);
    write();
}

void Translator::bindFlow()
{
    if (m_event->flowIn)
        keep(idAsArgument("Flow in", m_event->id));
    if (m_event->flowOut)
        keep(idAsArgument("Flow out", m_event->id));
    const bool links
        = m_current.kind == EventKind::Work ? m_event->flowIn : m_event->flowOut && m_row->key.kind == RowKind::Thread;
    if (links && !m_current.correlation && m_current.kind != EventKind::Range)
        m_current.correlation = flowCorrelation(*m_event, {});
}

void Translator::counters(const RowKey& row, std::string_view name)
{
    const std::string_view id = m_event->id;
    const std::uint64_t key = hashOfText(id, hashOfText(name));
    start(EventKind::Point, row);
    write();
    for (const Argument& argument : m_event->arguments) {
        const std::optional<double> value = realOf(argument);
        if (!value || !std::isfinite(*value))
            continue;
        const auto describe = [&] {
            std::string title = id.empty() ? std::string(name) : fmt::format("{} [{}]", name, id);
            if (argument.name != name && argument.name != "value" && argument.name != "counts"
                && !argument.name.empty())
                title.append(title.empty() ? "" : ": ").append(argument.name);
            return Counter{.name = title.empty() ? "(unnamed)" : title, .type = ValueType::Real};
        };
        m_writer.sample(counter(hashOfText(argument.name, key), describe), std::bit_cast<std::uint64_t>(*value));
    }
}

void Translator::marker(std::string_view category)
{
    const Event& event = *m_event;
    std::string text(event.name);
    for (const Argument& argument : event.arguments) {
        if (text.size() < longestMarkerText)
            text += fmt::format(", {}: {:.200}", argument.name, argumentInWords(argument));
    }
    const Nanoseconds from{*event.time};
    const bool ofProcess = event.scope == "p" || event.phase == 'v';
    m_reading.addMarker(event.order,
                        {{from, from + Nanoseconds{event.phase == 'X' ? *event.duration : 0}},
                         std::string(category.empty() ? "Instant" : category),
                         std::move(text),
                         ofProcess ? fmt::format("Process {}", event.process) : std::string()});
}

} // namespace warpline::chrome
