// Distinct types for time and for each kind of id. An id is a position in the matching list of Definitions.
#pragma once

#include <chrono>
#include <cstddef>
#include <cstdint>
#include <type_traits>

namespace warpline {

/// A duration, or a point in time counted from the trace's earliest event.
using Nanoseconds = std::chrono::nanoseconds;

/// Half-open: `from` is inside, `to` is not.
struct TimeRange {
    Nanoseconds from{};
    Nanoseconds to{};

    Nanoseconds length() const { return to - from; }
    bool contains(Nanoseconds time) const { return from <= time && time < to; }
    bool operator==(const TimeRange&) const = default;
};

enum class FunctionId : std::uint32_t { None = UINT32_MAX };
enum class NodeId : std::uint32_t { None = UINT32_MAX };
enum class ProcessId : std::uint32_t { None = UINT32_MAX };
enum class LocationId : std::uint32_t { None = UINT32_MAX };
enum class CommunicatorId : std::uint32_t { None = UINT32_MAX };
enum class CounterId : std::uint32_t { None = UINT32_MAX };
enum class StringId : std::uint32_t { None = UINT32_MAX };

template <class Id>
requires std::is_enum_v<Id>
constexpr std::size_t indexOf(Id id)
{
    return static_cast<std::size_t>(id);
}

/// One properly nested stream of calls. Lane 0 is the location's own; work that overlaps it lies on further lanes.
struct LaneId {
    LocationId location = LocationId::None;
    std::uint32_t number = 0;

    bool operator==(const LaneId&) const = default;
};

/// A call, kernel or copy, named by the record that enters it.
struct CallId {
    LaneId lane;
    std::uint64_t record = 0;

    bool operator==(const CallId&) const = default;
};

/// A message, named by its place among its sender's.
struct MessageId {
    LocationId sender = LocationId::None;
    std::uint64_t row = 0;

    bool operator==(const MessageId&) const = default;
};

} // namespace warpline
