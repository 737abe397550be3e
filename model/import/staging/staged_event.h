// An event as the spool keeps it: a head, and a list of notes made of variable-length integers.
#pragma once

#include "model/index/build/location_builder.h"

namespace warpline {

/// A series of events that the importer knows to belong together, before it knows to which location.
enum class TrackId : std::uint32_t { None = UINT32_MAX };

/// `start` is not after `end`.
struct Span {
    std::int64_t start = 0;
    std::int64_t end = 0;
};

/// Times and shifts are kept within this distance of zero, which reaches past the year 2096 on the Unix clock.
inline constexpr std::int64_t stagedTimeLimit = 4'000'000'000'000'000'000;

enum class Edge : std::uint8_t { Start, End };

enum class EventKind : std::uint8_t { Call, Range, Work, Begin, End, Point };

struct EventHead {
    Span span;
    std::uint64_t order = 0;
    FunctionId function = FunctionId::None;
    std::uint32_t noteBytes = 0;
    std::uint32_t notesAt = 0; ///< Only while a writer holds it.
    EventKind kind = EventKind::Point;
    bool needsFirstLane = false; ///< It has a note that only a call on the first lane can carry.
    bool hasEndNotes = false;
    bool mayOverlap = false; ///< It is the one to leave the first lane, and that is no problem.

    /// Outer intervals come before inner ones, and all of them before what has only a time.
    auto key() const { return std::tuple(span.start, kind < EventKind::Begin ? span.start - span.end - 1 : 0, order); }
};

enum class NoteKind : std::uint8_t {
    Fact,
    Operation,
    Correlation,
    Send,
    Receive,
    Cancel,
    Collective,
    BeginCollective,
    EndCollective,
    BeginIo,
    EndIo,
    OneSided,
    Sample,
    TaskSwitch,
    BeginCopy,
    EndCopy,
};

struct Note {
    NoteKind kind;
    Edge edge;
    std::array<std::uint64_t, 12> values;
};

/// Returns the end of what it wrote, at most `longestNote` bytes.
inline std::uint8_t* encodeNote(std::uint8_t* out, NoteKind kind, Edge edge,
                                std::initializer_list<std::uint64_t> values)
{
    *out++ = static_cast<std::uint8_t>(kind);
    *out++ = static_cast<std::uint8_t>(values.size() << 1 | indexOf(edge));
    for (std::uint64_t value : values) {
        for (; value >= 0x80; value >>= 7)
            *out++ = static_cast<std::uint8_t>(value | 0x80);
        *out++ = static_cast<std::uint8_t>(value);
    }
    return out;
}

inline constexpr std::size_t longestNote = 2 + 10 * std::tuple_size_v<decltype(Note::values)>;

template <class Visit>
void decodeNotes(std::span<const std::uint8_t> notes, Visit&& visit)
{
    Note note{};
    for (const std::uint8_t* in = notes.data(); in != notes.data() + notes.size(); visit(std::as_const(note))) {
        note.kind = static_cast<NoteKind>(*in++);
        note.edge = static_cast<Edge>(*in & 1);
        for (std::uint64_t& value : std::span(note.values).first(*in++ >> 1)) {
            value = *in & 0x7f;
            for (int shift = 7; *in++ >= 0x80; shift += 7)
                value |= std::uint64_t{*in & 0x7fU} << shift;
        }
    }
}

} // namespace warpline
