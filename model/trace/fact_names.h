// Facts that mean the same in every format. Importers write these names and words, and queries look for them.
#pragma once

#include <string_view>

namespace warpline::facts {

/// On a copy or memset: "pageable", "pinned", "device", "array" or "managed".
inline constexpr std::string_view sourceMemory = "Source memory";
inline constexpr std::string_view targetMemory = "Target memory";

/// On a host call, or on a mark that the call launched: one of the words below.
inline constexpr std::string_view dependency = "Dependency";
inline constexpr std::string_view eventFollowsStream = "event follows stream";
inline constexpr std::string_view streamWaitsForEvent = "stream waits for event";
inline constexpr std::string_view hostWaitsForEvent = "host waits for event";
inline constexpr std::string_view hostWaitsForStream = "host waits for stream";
inline constexpr std::string_view hostWaitsForDevice = "host waits for device";

/// Beside a dependency, as unsigned numbers. A wait for an event pairs with the "event follows stream" of the same
/// event and record; where no record is given, with the latest before it.
inline constexpr std::string_view device = "Device";
inline constexpr std::string_view stream = "Stream";
inline constexpr std::string_view event = "Event";
inline constexpr std::string_view eventRecord = "Event record";

/// In place of an event, where the trace does not mark its recording: the stream that it followed, and the
/// correlation of the call that recorded it. Correlations rise in the order of a process's calls.
inline constexpr std::string_view awaitedStream = "Awaited stream";
inline constexpr std::string_view awaitedCorrelation = "Awaited correlation";

/// On a call and on all that it launched.
inline constexpr std::string_view correlation = "Correlation";

/// "solver.c:12", or a function or file with an offset. The first is on a call, and the second comes with each sample.
inline constexpr std::string_view calledFrom = "Called from";
inline constexpr std::string_view sampledAt = "Sampled at";

} // namespace warpline::facts
