#include "model/import/otf2/lane_merger.h"

#include <queue>

namespace warpline::otf2 {

void mergeLanes(std::deque<MergedLane>& lanes, Clock clock)
{
    // At one instant, what ends goes before what begins, so that its lane is free again.
    using Turn = std::tuple<std::uint64_t, bool, std::size_t>;
    std::priority_queue<Turn, std::vector<Turn>, std::greater<>> turns;
    std::vector<EventQueue> queues(lanes.size(), {clock});
    for (std::size_t i = 0; i < lanes.size(); ++i) {
        const std::optional<std::uint64_t> first = lanes[i].firstTicks;
        turns.emplace(first && clock.holds(*first) ? clock(*first) : 0, false, i);
    }
    while (!turns.empty()) {
        const std::size_t i = std::get<2>(turns.top());
        turns.pop();
        MergedLane& lane = lanes[i];
        std::deque<Event>& events = queues[i].events;
        if (!events.empty()) {
            lane.translator.time(events.front().time);
            lane.translator.event(events.front());
            events.pop_front();
        }
        while (events.empty() && lane.readMore) {
            if (!lane.readMore(queues[i]))
                lane.readMore = nullptr;
        }
        if (events.empty()) {
            lane.translator.finish();
            continue;
        }
        const Event& next = events.front();
        const bool begins
            = next.record == Record::Enter || next.record == Record::RmaGet || next.record == Record::RmaPut;
        turns.emplace(clock.holds(next.time) ? clock(next.time) : 0, begins, i);
    }
}

} // namespace warpline::otf2
