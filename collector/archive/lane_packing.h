// Spreads things that may overlap in time over as few lanes as will hold them.
#pragma once

#include "collector/archive/recording.h"

#include <queue>

namespace warpline::archive {

/// `items` are in order of their starts, and `timeOfItem` gives the Interval of one. Each goes to the first lane that
/// is free.
template <class Item, class TimeOf>
std::vector<std::vector<Item>> packIntoLanes(const std::vector<Item>& items, TimeOf timeOfItem)
{
    using Busy = std::pair<std::uint64_t, std::size_t>; // Until when, and which lane.
    std::priority_queue<Busy, std::vector<Busy>, std::greater<>> busy;
    std::priority_queue<std::size_t, std::vector<std::size_t>, std::greater<>> idle;
    std::vector<std::vector<Item>> lanes;
    for (const Item& item : items) {
        const Interval time = timeOfItem(item);
        for (; !busy.empty() && busy.top().first <= time.from; busy.pop())
            idle.push(busy.top().second);
        if (idle.empty()) {
            idle.push(lanes.size());
            lanes.emplace_back();
        }
        lanes[idle.top()].push_back(item);
        busy.emplace(time.to, idle.top());
        idle.pop();
    }
    return lanes;
}

} // namespace warpline::archive
