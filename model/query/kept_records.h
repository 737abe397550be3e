// Replays a lane's records as if nothing were on top whenever a call of an unwanted length is. For the queries' own
// use.
#pragma once

#include "model/index/lane.h"
#include "model/query/scope.h"

namespace warpline {

/// A call's length is known only at its end, so records are taken in batches and looked at twice.
class KeptRecords {
public:
    /// Stands before `first`.
    KeptRecords(const Lane& lane, const Bounds<Nanoseconds>& duration, std::uint64_t first)
        : m_lane(lane)
        , m_duration(duration)
        , m_next(first)
        , m_outer(first)
    {
        m_stack.push_back(nextOuterTop());
    }

    /// The lane's number for the function on top, or 0 if that call is left out.
    std::uint32_t top() const { return m_stack.back(); }

    /// Goes on up to `last`, and calls visit(time, code) as Lane::scan() does. Memory follows the number of records.
    template <class Visit>
    void scanTo(std::uint64_t last, Visit&& visit)
    {
        readBatch(last);
        for (const Record& record : m_batch) {
            if (pushes(record.code))
                m_stack.push_back(topOf(record.code));
            else if (m_stack.size() > 1)
                m_stack.pop_back();
            else
                m_stack.back() = nextOuterTop();
            visit(record.time, recordCode(m_stack.back(), kindOf(record.code)));
        }
    }

private:
    struct Record {
        std::uint64_t time;
        std::uint64_t code;
    };

    /// Leaves the batch with no function in the records that enter an unwanted call.
    void readBatch(std::uint64_t last)
    {
        m_batch.resize(last - m_next);
        m_open.clear();
        const auto judge = [this](Record& enter, std::uint64_t end) {
            if (!m_duration.contains(Nanoseconds(end - enter.time)))
                enter.code = recordCode(0, kindOf(enter.code));
        };
        std::size_t place = 0;
        m_lane.scan(m_next, last, [&](std::uint64_t time, std::uint64_t code) {
            m_batch[place] = {time, code};
            if (pushes(code)) {
                m_open.push_back(place);
            } else if (!m_open.empty()) {
                judge(m_batch[m_open.back()], time);
                m_open.pop_back();
            }
            ++place;
        });
        for (const std::size_t open : m_open)
            judge(m_batch[open], m_lane.times[m_lane.closing(m_next + open)]);
        m_next = last;
    }

    /// The calls that were open at the start, innermost first. Each is looked up when it comes to the top.
    std::uint32_t nextOuterTop()
    {
        m_outer = m_lane.opening(m_outer.value_or(0));
        if (!m_outer)
            return 0;
        const Nanoseconds length(m_lane.times[m_lane.closing(*m_outer)] - m_lane.times[*m_outer]);
        return m_duration.contains(length) ? topOf(m_lane.codes[*m_outer]) : 0;
    }

    const Lane& m_lane;
    Bounds<Nanoseconds> m_duration;
    std::uint64_t m_next;
    std::optional<std::uint64_t> m_outer;
    std::vector<std::uint32_t> m_stack;
    std::vector<Record> m_batch;
    std::vector<std::size_t> m_open;
};

} // namespace warpline
