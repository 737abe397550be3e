// What the builder needs to index only a time range of a trace.
#pragma once

#include <algorithm>
#include <cstdint>
#include <vector>

namespace warpline {

/// Both ends are inside.
struct KeptRange {
    std::uint64_t from = 0;
    std::uint64_t to = 0;

    bool contains(std::uint64_t time) const { return from <= time && time <= to; }
    bool overlaps(std::uint64_t start, std::uint64_t end) const { return start <= to && end >= from; }
};

/// What happens in the range may be tied to a call outside it: a kernel to its launch, a wait to the send that ends
/// it. Which those are shows only when all is read. So a location keeps the calls of this many launches and GPU
/// operations before the range, and of this many of those, message ends and collectives after it.
inline constexpr std::size_t tiesBesideRange = 2048;

/// The new numbers of a list from which some entries were dropped. All numbers are plus one, and 0 is "none".
class KeptNumbers {
public:
    /// In ascending order.
    void keep(std::uint64_t old1, std::uint64_t new1)
    {
        Run* last = m_runs.empty() ? nullptr : &m_runs.back();
        if (last && last->old1 + last->count == old1 && last->new1 + last->count == new1)
            ++last->count;
        else
            m_runs.push_back({old1, new1, 1});
    }

    std::uint64_t operator()(std::uint64_t old1) const
    {
        const auto after = std::ranges::upper_bound(m_runs, old1, {}, &Run::old1);
        if (after == m_runs.begin() || old1 - after[-1].old1 >= after[-1].count)
            return 0;
        return after[-1].new1 + (old1 - after[-1].old1);
    }

private:
    struct Run {
        std::uint64_t old1, new1, count;
    };

    std::vector<Run> m_runs;
};

} // namespace warpline
