// Translator: the parts that a staged event is built from.
#include "model/import/chrome/translator.h"

#include "model/import/staging/nccl.h"
#include "model/trace/fact_names.h"

#include <fmt/core.h>

namespace warpline::chrome {
namespace {

constexpr std::size_t cachedTexts = 1 << 15;

bool isRowOf(const Row& row, const RowKey& key)
{
    const auto& own = row.key;
    return own.kind == key.kind && own.thread == key.thread && own.process == key.process && own.device == key.device
        && own.stream == key.stream && own.title == key.title && own.owner == key.owner && own.ofHost == key.ofHost;
}

} // namespace

Translator::Translator(Reading& reading)
    : m_reading(reading)
    , m_writer(reading.stage.spool())
    , m_heldWriter(reading.held)
    , m_texts(cachedTexts)
{
}

void Translator::finish(std::map<TrackId, Row>& rows)
{
    m_writer.flush();
    m_heldWriter.flush();
    m_reading.problems.merge(m_problems);
    for (const auto& [key, row] : m_rows) {
        if (const auto [entry, added] = rows.try_emplace(row.track, row); !added)
            entry->second.merge(row);
    }
}

Row& Translator::rowOf(const RowKey& key)
{
    // One end of a call cannot be left out without the other.
    const bool atZero = *m_event->time == 0 && m_event->phase != 'B' && m_event->phase != 'E';
    if (m_row && m_row->atZero == atZero && isRowOf(*m_row, key))
        return *m_row;

    const std::array<std::int64_t, 3> numbers{key.device, key.stream,
                                              static_cast<int>(key.kind) << 2 | key.ofHost << 1 | atZero};
    std::uint64_t hash = hashOfText({reinterpret_cast<const char*>(numbers.data()), sizeof numbers});
    for (const std::string_view text : {key.process, key.thread, key.title, key.owner})
        hash = text.empty() ? hash * 3 + 1 : hashOfText(text, hash);
    const auto [entry, added] = m_rows.try_emplace(hash);
    if (added) {
        entry->second = {{key.kind, std::string(key.process), std::string(key.thread), key.device, key.stream,
                          std::string(key.title), std::string(key.owner), key.ofHost},
                         m_reading.track(hash),
                         atZero};
    }
    return entry->second;
}

Translator::KnownFunction& Translator::functionOf(std::optional<Group> group)
{
    const std::string_view name = m_event->name.empty() ? "(unnamed)" : m_event->name;
    KnownFunction& function = m_functions[hashOfText(name, group ? indexOf(*group) + 1 : 0)];
    if (function.id == FunctionId::None) {
        const SourcePlace source = sourcePlaceIn(name);
        function = {m_reading.stage.function(name, group ? *group : groupOfCall(name), source.file, source.line),
                    group == Group::Copy ? directionIn(name) : Direction::Unknown,
                    group == Group::Kernel && isNcclKernel(name)};
    }
    return function;
}

Translated& Translator::start(EventKind kind, const RowKey& row, std::optional<Group> group)
{
    const Event& event = *m_event;
    const Span span{*event.time, *event.time + (event.phase == 'X' ? *event.duration : 0)};
    m_row = &rowOf(row);
    ++m_row->events;
    m_row->firstOrder = std::min(m_row->firstOrder, event.order);
    m_row->lastOrder = std::max(m_row->lastOrder, event.order);
    m_row->span = {std::min(m_row->span.start, span.start), std::max(m_row->span.end, span.end)};

    m_function = kind == EventKind::Point || kind == EventKind::End ? nullptr : &functionOf(group);
    m_expected = m_function ? &m_function->firstArgument : &m_firstOfUnnamed;
    m_facts.clear();
    m_current = {kind, m_row->track, m_function ? m_function->id : FunctionId::None, span, event.order};
    return m_current;
}

Translated& Translator::startWork(OperationKind kind, const RowKey& row)
{
    start(EventKind::Work, row, kind == OperationKind::Kernel ? Group::Kernel : Group::Copy);
    m_current.row.kind = indexOf(kind);
    m_current.row.function = indexOf(m_current.function);
    if (kind == OperationKind::Copy)
        m_current.row.direction = indexOf(m_function->direction);
    if (m_function->isCollective)
        m_current.collective = collective({}, {});
    return m_current;
}

CollectivePart Translator::collective(std::string_view operation, std::string_view processGroup)
{
    const std::uint64_t key = hashOfText(processGroup, hashOfText(operation, indexOf(m_current.function)));
    const auto [entry, added] = m_collectives.try_emplace(key);
    if (added)
        entry->second = ncclPart(m_reading.stage, m_event->name, operation, processGroup);
    return entry->second;
}

CommunicatorId Translator::world()
{
    if (m_world == CommunicatorId::None)
        m_world = m_reading.stage.communicator("MPI_COMM_WORLD");
    return m_world;
}

void Translator::correlate(std::optional<std::int64_t> id)
{
    if (!id || *id < 0)
        return;
    m_current.correlation = *id;
    m_row->correlated = true;
    fact(facts::correlation, *id);
}

void Translator::keep(const Argument& argument)
{
    ArgumentName*& name = *m_expected;
    if (!name || name->text != argument.name) {
        name = &m_names[hashOfText(argument.name)];
        if (name->id == StringId::None)
            *name = {std::string(argument.name), m_reading.stage.string(argument.name)};
    }
    m_expected = &name->next;
    if (argument.type != ValueType::Text)
        return m_facts.push_back({name->id, argument.type, argument.bits});
    if (argument.text.empty())
        return;

    const std::uint64_t key = hashOfText(argument.text);
    KnownText& known = m_texts[key % cachedTexts];
    if (known.key != key) {
        const std::optional<StringId> id = m_reading.argumentText(key, argument.text, name->id);
        if (!id) {
            return m_problems.add(ProblemKind::NotRecorded, m_event->order, [&] {
                return fmt::format("the argument \"{:.80}\" has too many different texts to keep", argument.name);
            });
        }
        known = {key, *id};
    }
    m_facts.push_back({name->id, ValueType::Text, indexOf(known.id)});
}

void Translator::keepAll()
{
    for (const Argument& argument : m_event->arguments)
        keep(argument);
}

void Translator::fact(std::string_view name, std::string_view text)
{
    keep({name, ValueType::Text, 0, text});
}

void Translator::fact(std::string_view name, std::uint64_t number)
{
    keep({name, ValueType::Unsigned, number});
}

void Translator::write()
{
    if (m_event->flowIn || m_event->flowOut)
        bindFlow();
    writeTranslated(m_writer, m_current, m_facts);
}

void Translator::hold(HeldRole role, std::uint64_t key, std::uint64_t value)
{
    writeHeld(m_heldWriter, {role, key, value, m_current}, m_facts);
}

void Translator::plain(EventKind kind, const RowKey& row, std::optional<Group> group)
{
    start(kind, row, group);
    keepAll();
    write();
}

} // namespace warpline::chrome
