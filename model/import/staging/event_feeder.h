// Turns one location's staged events, in their order, into calls of its builder.
#pragma once

#include "model/import/staging/renumbering.h"
#include "model/import/staging/staged_event.h"

namespace warpline {

class EventFeeder {
public:
    /// `hasCalls` and `hasWork` say what the location holds, and so what may use its first lane.
    EventFeeder(LocationBuilder& builder, const Definitions& definitions, const Renumbering& ids, bool hasCalls,
                bool hasWork);

    /// A `straddling` call goes to an extra lane.
    void feed(const EventHead& head, std::span<const std::uint8_t> notes, bool straddling);

    /// Ends all whose end is known.
    void finish() { closeBefore(openEnded); }

private:
    static constexpr std::int64_t openEnded = INT64_MAX;

    struct Open {
        std::int64_t end;
        std::optional<std::uint64_t> ticket; ///< Unless it is a call on the first lane.
        std::vector<std::uint8_t> notes; ///< Kept only if some are for the end.

        auto key() const { return std::pair(end, ticket); }
    };

    void closeBefore(std::int64_t time);
    void closeCall(bool suspends = false);
    void closeWork();
    void applyNotes(std::span<const std::uint8_t> notes, Edge edge, std::optional<std::uint64_t> ticket);
    void applyNote(const Note& note, std::optional<std::uint64_t> ticket);
    void applyMessage(const Note& note);
    ProcessId rankOf(std::uint64_t value) const;
    CollectivePart collectiveOf(const Note& note) const;

    LocationBuilder& m_builder;
    const Definitions& m_definitions;
    const Renumbering& m_ids;
    Box m_workBox;
    Box m_rangeBox;
    std::vector<Open> m_calls;
    std::vector<Open> m_work; ///< A heap, with the first to end on top.
    std::optional<std::uint64_t> m_latestWork; ///< While it is open.
    std::multimap<std::uint64_t, std::uint64_t> m_copies; ///< The tickets of those without a box, by key.
    bool m_straddling = false; ///< The event in hand is a call on an extra lane.
};

} // namespace warpline
