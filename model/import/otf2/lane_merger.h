// Reads a location and its extra lanes as one, in time order. It holds one chunk of each lane that has begun.
#pragma once

#include "model/import/otf2/translator.h"

#include <functional>

namespace warpline::otf2 {

/// A handler like Translator, which keeps the events for later.
struct EventQueue {
    bool time(std::uint64_t ticks)
    {
        now = ticks;
        return clock.holds(ticks);
    }
    void call(bool leaves, std::uint64_t region) { events.push_back({callRecord(leaves), now, {region}}); }
    void event(const Event& event) { events.emplace_back(event).time = now; }

    Clock clock;
    std::uint64_t now = 0;
    std::deque<Event> events;
};

struct MergedLane {
    std::optional<std::uint64_t> firstTicks;
    std::function<bool(EventQueue&)> readMore; ///< Returns whether still more follows.
    Translator translator;
};

void mergeLanes(std::deque<MergedLane>& lanes, Clock clock);

} // namespace warpline::otf2
