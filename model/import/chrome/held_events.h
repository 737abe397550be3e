// Events that mean something only together with others. They wait on disk, and are joined in the order of time.
#pragma once

#include "model/import/staging/stage_writer.h"

namespace warpline::chrome {

struct FactValue {
    StringId name;
    ValueType type;
    std::uint64_t value;
};

/// An event as it goes on the stage, less its facts.
struct Translated {
    EventKind kind = EventKind::Call;
    TrackId track = TrackId::None;
    FunctionId function = FunctionId::None;
    Span span;
    std::uint64_t order = 0;
    std::optional<std::uint64_t> correlation;
    std::optional<CollectivePart> collective;
    OperationRow row{};
};

void writeTranslated(StageWriter& writer, const Translated& event, std::span<const FactValue> facts);

enum class HeldRole : std::uint8_t {
    Opens, ///< It lasts until one of the same key closes it.
    Closes,
    Describes, ///< Its row says what the work of the same key lacks. It is not shown.
    DescribesCollective, ///< Its key is an operator's id, which the kernel has as its `value`.
    LacksDescription,
    Changes, ///< `value` is added to the counter that is its key.
    Sample, ///< Its key is the StringId of a stack frame's id.
};

struct HeldEvent {
    HeldRole role = HeldRole::Opens;
    std::uint64_t key = 0;
    std::uint64_t value = 0; ///< When opening and closing: tells processes apart, since each may use the same ids.
    Translated event;
};

/// All held events go on this track of a spool of their own.
inline constexpr TrackId heldTrack{0};

void writeHeld(StageWriter& writer, const HeldEvent& held, std::span<const FactValue> facts);

class Reading;

/// After all writers have flushed. What is never closed lasts until `end`.
void joinHeldEvents(Reading& reading, std::int64_t end);

} // namespace warpline::chrome
