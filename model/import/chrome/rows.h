// The rows of a Chrome file, as its events name them, and what its metadata says about them.
#pragma once

#include "model/import/chrome/json_events.h"
#include "model/import/staging/staged_event.h"

#include <array>

namespace warpline::chrome {

/// The last three hold flow ends, which cannot tell whether their pid and tid are a thread's or a stream's.
enum class RowKind : std::uint8_t { Thread, Stream, Counters, Flows, FlowStarts, FlowEnds };

template <class Text>
struct BasicRowKey {
    RowKind kind = RowKind::Thread;
    Text process;
    Text thread;
    std::int64_t device = -1; ///< Negative if the event does not say.
    std::int64_t stream = -1;
    Text title; ///< For a row that is neither an ordinary thread nor one stream.
    Text owner; ///< The process that it belongs to, if that is known and is not `process`.
    bool ofHost = false; ///< Like a stream, it belongs to the process that uses the GPU.
};

using RowKey = BasicRowKey<std::string_view>;

struct Row {
    BasicRowKey<std::string> key;
    TrackId track = TrackId::None;
    bool atZero = false; ///< It holds the key's events at time 0, which may turn out to mean "unknown".
    bool correlated = false; ///< Some of its events have a correlation id.
    std::uint64_t events = 0;
    std::uint64_t firstOrder = UINT64_MAX;
    std::uint64_t lastOrder = 0;
    Span span{INT64_MAX, INT64_MIN};

    void merge(const Row& other);
};

/// What the events of phase M say. Of two that disagree, the later in the file holds.
class RowMetadata {
public:
    void add(const Event& event);

    std::string_view processName(std::string_view process) const { return find("process_name", process); }
    std::string_view processLabels(std::string_view process) const { return find("process_labels", process); }
    std::string_view threadName(std::string_view process, std::string_view thread) const;
    std::optional<std::int64_t> processIndex(std::string_view process) const;
    std::optional<std::int64_t> threadIndex(std::string_view process, std::string_view thread) const;

private:
    std::string_view find(std::string_view what, std::string_view process, std::string_view thread = {}) const;

    std::map<std::array<std::string, 3>, std::pair<std::uint64_t, std::string>> m_values;
};

/// Where a row is shown. Rows with equal places are one location.
struct RowPlace {
    std::string owner; ///< Any text that tells the file's processes apart.
    Location location;
    std::array<std::int64_t, 3> order{};
};

} // namespace warpline::chrome
