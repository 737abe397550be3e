// Turns Chrome events into staged ones. Each thread has its own, with caches that spare it locks and allocations.
#pragma once

#include "model/import/chrome/held_events.h"
#include "model/import/chrome/reading.h"
#include "model/import/chrome/vocabulary.h"

namespace warpline::chrome {

/// A dialect starts a staged event with start() or startWork(), adds to it, and ends with write() or hold().
class Translator {
public:
    explicit Translator(Reading& reading);

    void translate(const Event& event);

    /// Flushes, and adds its rows to `rows`.
    void finish(std::map<TrackId, Row>& rows);

    /// Without a group, the name tells it. A point and an end have no function.
    Translated& start(EventKind kind, const RowKey& row, std::optional<Group> group = {});

    /// Finds a copy's direction, and whether a kernel is a collective, in the event's name.
    Translated& startWork(OperationKind kind, const RowKey& row);

    /// Links calls and work, and shows the id as a fact.
    void correlate(std::optional<std::int64_t> id);

    /// These add facts.
    void keep(const Argument& argument);
    void keepAll();
    void fact(std::string_view name, std::string_view text);
    void fact(std::string_view name, std::uint64_t number);

    void write();
    void hold(HeldRole role, std::uint64_t key, std::uint64_t value = 0);

    /// Writes the event as it is: a call, one end of a call, or a range, with all its arguments.
    void plain(EventKind kind, const RowKey& row, std::optional<Group> group = {});

    /// Writes a sample for each argument that is a number.
    void counters(const RowKey& row, std::string_view name);
    void marker(std::string_view category);

    /// `what` follows the event's name in the example.
    void problem(ProblemKind kind, std::string_view what);

    /// What `make` returns is kept for `key`, a hash.
    template <class Make>
    CounterId counter(std::uint64_t key, Make&& make)
    {
        const auto [entry, added] = m_counters.try_emplace(key);
        if (added)
            entry->second = m_reading.stage.counter(make());
        return entry->second;
    }

    CollectivePart collective(std::string_view operation, std::string_view processGroup);
    CommunicatorId world();

    /// For adding to what write() wrote.
    StageWriter& writer() { return m_writer; }

private:
    struct ArgumentName {
        std::string text;
        StringId id = StringId::None;
        ArgumentName* next = nullptr; ///< The one that followed it last, and most likely will again.
    };

    struct KnownFunction {
        FunctionId id = FunctionId::None;
        Direction direction = Direction::Unknown;
        bool isCollective = false;
        ArgumentName* firstArgument = nullptr;
    };

    struct KnownText {
        std::uint64_t key = 0;
        StringId id = StringId::None;
    };

    bool hasValidTimes();
    void translatePlain();
    void asynchronous();
    void flow();
    void instant(std::string_view factName = {}, std::string_view factText = {});
    void bindFlow();

    Row& rowOf(const RowKey& key);
    KnownFunction& functionOf(std::optional<Group> group);
    RowKey threadRow(RowKind kind = RowKind::Thread) const { return {kind, m_event->process, m_event->thread}; }

    Reading& m_reading;
    StageWriter m_writer;
    StageWriter m_heldWriter;
    OrderedProblems m_problems;

    const Event* m_event = nullptr;
    Translated m_current;
    std::vector<FactValue> m_facts;
    Row* m_row = nullptr;
    KnownFunction* m_function = nullptr;
    ArgumentName* m_firstOfUnnamed = nullptr;
    ArgumentName** m_expected = &m_firstOfUnnamed;

    /// By hashes.
    std::unordered_map<std::uint64_t, Row> m_rows;
    std::unordered_map<std::uint64_t, KnownFunction> m_functions;
    std::unordered_map<std::uint64_t, ArgumentName> m_names;
    std::unordered_map<std::uint64_t, CounterId> m_counters;
    std::unordered_map<std::uint64_t, CollectivePart> m_collectives;
    std::vector<KnownText> m_texts; ///< A text may push out another.
    CommunicatorId m_world = CommunicatorId::None;
};

} // namespace warpline::chrome
