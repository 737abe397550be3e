#include "model/import/chrome/held_events.h"

#include "model/import/chrome/reading.h"
#include "model/import/chrome/stack_frames.h"

#include <fmt/core.h>

#include <bit>
#include <cstring>
#include <set>

namespace warpline::chrome {
namespace {

/// A held event travels as its words that are not zero, each as a sample of the counter with the word's number.
using HeldWords = std::array<std::uint64_t, sizeof(HeldEvent) / sizeof(std::uint64_t)>;
static_assert(std::is_trivially_copyable_v<HeldEvent> && sizeof(HeldWords) == sizeof(HeldEvent));

/// A GPU's clock may run this far behind that of the launch call.
constexpr std::int64_t descriptionLead = 100'000'000;

/// An end looks at this many of the open events with its id.
constexpr std::size_t closingReach = 64;

struct HeldWithFacts {
    HeldEvent held;
    std::vector<FactValue> facts;
};

void readHeld(std::span<const std::uint8_t> notes, HeldWithFacts& into)
{
    HeldWords words{};
    into.facts.clear();
    decodeNotes(notes, [&](const Note& note) {
        if (note.kind == NoteKind::Sample)
            words[note.values[0]] = note.values[1];
        else
            into.facts.push_back({StringId(note.values[0] >> 2), ValueType(note.values[0] & 3), note.values[1]});
    });
    std::memcpy(static_cast<void*>(&into.held), words.data(), sizeof words);
}

bool hasOneLauncher(const std::vector<Row>& rows)
{
    std::set<std::string_view> launchers;
    for (const Row& row : rows) {
        if (row.key.kind == RowKind::Thread && row.correlated)
            launchers.insert(row.key.process);
    }
    return launchers.size() <= 1;
}

class HeldJoiner {
public:
    explicit HeldJoiner(Reading& reading)
        : m_reading(reading)
        , m_writer(reading.stage.spool())
        , m_frames(reading)
    {
    }

    void take(HeldWithFacts& next)
    {
        HeldEvent& held = next.held;
        switch (held.role) {
        case HeldRole::Opens:
            m_open[held.key].push_back(next);
            return;
        case HeldRole::Closes:
            return close(next);
        case HeldRole::Describes:
            m_descriptions[held.key] = held.event.row;
            return;
        case HeldRole::DescribesCollective:
            if (held.event.collective && m_hasOneLauncher)
                m_collectives[held.key] = *held.event.collective;
            return;
        case HeldRole::LacksDescription:
            describeCollective(held);
            describe(held);
            break;
        case HeldRole::Changes:
            m_writer.point(held.event.track, held.event.span.start, held.event.order);
            return m_writer.sample(CounterId(held.key), m_sums[held.key] += held.value);
        case HeldRole::Sample:
            m_frames.describe(StringId(held.key), held.event, next.facts);
            break;
        }
        writeTranslated(m_writer, held.event, next.facts);
    }

    void finish(std::int64_t end)
    {
        for (auto& [key, open] : m_open) {
            for (HeldWithFacts& begun : open) {
                problem(ProblemKind::UnfinishedCall, begun.held.event, "a begin without its end");
                begun.held.event.span.end = end;
                writeTranslated(m_writer, begun.held.event, begun.facts);
            }
        }
        m_writer.flush();
    }

private:
    void problem(ProblemKind kind, const Translated& event, std::string_view what)
    {
        m_reading.problems.add(kind, event.order,
                               [&] { return fmt::format("{}, at ts {}", what, event.span.start / 1000); });
    }

    /// Closes the innermost, and before others one of the same process and name.
    void close(const HeldWithFacts& closing)
    {
        const auto found = m_open.find(closing.held.key);
        if (found == m_open.end())
            return problem(ProblemKind::StrayLeave, closing.held.event, "an end without its begin");
        std::vector<HeldWithFacts>& open = found->second;
        const auto likeness = [&](const HeldWithFacts& begun) {
            return std::pair(begun.held.value == closing.held.value,
                             begun.held.event.function == closing.held.event.function);
        };
        const auto reach = static_cast<std::ptrdiff_t>(std::min(open.size(), closingReach));
        const auto best = std::ranges::max_element(open.rbegin(), open.rbegin() + reach, {}, likeness);
        best->held.event.span.end = closing.held.event.span.start;
        best->facts.insert(best->facts.end(), closing.facts.begin(), closing.facts.end());
        writeTranslated(m_writer, best->held.event, best->facts);
        open.erase(best.base() - 1);
        if (open.empty())
            m_open.erase(found);
    }

    /// Further kernels of the operator have its group too, but the bytes count once.
    void describeCollective(HeldEvent& work)
    {
        const auto found = m_collectives.find(work.value);
        if (found == m_collectives.end() || !work.event.collective)
            return;
        const StringId ofKernel = work.event.collective->operation;
        work.event.collective = found->second;
        if (found->second.operation == m_reading.stage.string("unknown"))
            work.event.collective->operation = ofKernel;
        found->second.sent = found->second.received = 0;
    }

    void describe(HeldEvent& work)
    {
        const auto description = m_descriptions.extract(work.key);
        if (!description)
            return;
        for (const auto field :
             {&OperationRow::bytes1, &OperationRow::gridX, &OperationRow::gridY, &OperationRow::gridZ,
              &OperationRow::blockX, &OperationRow::blockY, &OperationRow::blockZ, &OperationRow::sharedBytes1}) {
            // A copy may be carried out by a kernel, whose shape the call does not know.
            const bool fits
                = (field == &OperationRow::bytes1) != (work.event.row.kind == indexOf(OperationKind::Kernel));
            if (fits && work.event.row.*field == 0)
                work.event.row.*field = description.mapped().*field;
        }
    }

    Reading& m_reading;
    StageWriter m_writer;
    StackFrames m_frames;
    std::unordered_map<std::uint64_t, std::vector<HeldWithFacts>> m_open;
    std::unordered_map<std::uint64_t, OperationRow> m_descriptions;
    std::unordered_map<std::uint64_t, CollectivePart> m_collectives;
    std::unordered_map<std::uint64_t, std::uint64_t> m_sums;
    bool m_hasOneLauncher = hasOneLauncher(m_reading.rows); ///< Several would use the same ids for their operators.
};

} // namespace

void writeTranslated(StageWriter& writer, const Translated& event, std::span<const FactValue> facts)
{
    switch (event.kind) {
    case EventKind::Call:
        writer.call(event.track, event.function, event.span, event.order);
        break;
    case EventKind::Range:
        writer.range(event.track, event.function, event.span, event.order);
        break;
    case EventKind::Work:
        writer.work(event.track, event.row, event.span, event.order);
        break;
    case EventKind::Begin:
        writer.begin(event.track, event.function, event.span.start, event.order);
        break;
    case EventKind::End:
        writer.end(event.track, event.span.start, event.order);
        break;
    case EventKind::Point:
        writer.point(event.track, event.span.start, event.order);
        break;
    }
    if (event.correlation)
        writer.correlation(*event.correlation);
    if (event.collective)
        writer.collective(*event.collective);
    for (const FactValue& fact : facts)
        writer.fact(fact.name, fact.type, fact.value);
}

void writeHeld(StageWriter& writer, const HeldEvent& held, std::span<const FactValue> facts)
{
    const std::int64_t lead
        = held.role == HeldRole::Describes || held.role == HeldRole::DescribesCollective ? descriptionLead : 0;
    writer.point(heldTrack, held.event.span.start - lead, held.event.order);
    HeldWords words{};
    std::memcpy(words.data(), &held, sizeof words);
    for (std::size_t i = 0; i < words.size(); ++i) {
        if (words[i] != 0)
            writer.sample(CounterId(i), words[i]);
    }
    for (const FactValue& fact : facts)
        writer.fact(fact.name, fact.type, fact.value);
}

void joinHeldEvents(Reading& reading, std::int64_t end)
{
    HeldJoiner joiner(reading);
    HeldWithFacts next;
    for (RunMerger merger(reading.held, reading.held.takeRuns(heldTrack)); merger.next();) {
        throwIfStopped(reading.stage.stop());
        readHeld(merger.notes(), next);
        joiner.take(next);
    }
    joiner.finish(end);
}

} // namespace warpline::chrome
