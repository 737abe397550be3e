// Colour tiles, and the rule that picks the colour of a stretch of time.
//
// A tile of level L is 256 cells of 2^L nanoseconds, run-length coded. It is stored only if it spans more than 2,560
// records; below that, scanning the records is as quick. Bytes: under 0.4 a record, for all levels together.
#pragma once

#include "model/index/layout.h"

namespace warpline {

inline constexpr unsigned tileShift = 8;
inline constexpr std::uint64_t tileCells = 1 << tileShift;
inline constexpr std::uint64_t tileRecords = 2560;
inline constexpr unsigned topTileLevel = std::bit_width(timeLimit) - 1 - tileShift;
inline constexpr std::uint64_t busySteps = 15;

/// Sorts coarse levels first.
constexpr std::uint64_t tileKey(unsigned level, std::uint64_t index)
{
    return std::uint64_t{topTileLevel - level} << 56 | index;
}

constexpr unsigned levelOfTile(std::uint64_t key)
{
    return topTileLevel - (key >> 56);
}

struct TileRun {
    std::uint64_t cells; ///< 1 to 256.
    std::uint64_t busy; ///< 0 to busySteps.
    bool unbroken; ///< No record lies in these cells.
    std::uint32_t function;

    std::uint64_t packed() const { return std::uint64_t{function} << 13 | unbroken << 12 | busy << 8 | (cells - 1); }

    static TileRun unpack(std::uint64_t bits)
    {
        return {(bits & 255) + 1, bits >> 8 & 15, (bits >> 12 & 1) != 0, static_cast<std::uint32_t>(bits >> 13)};
    }
};

struct Share {
    std::uint32_t function;
    std::uint32_t group;
    std::uint64_t time;
};

/// The top function of the top group, with the time of all groups. `shares` is not empty.
inline Share leadingShare(std::span<const Share> shares)
{
    if (shares.size() == 1)
        return shares.front();
    std::array<std::uint64_t, groupCount> groups{};
    std::uint64_t all = 0;
    for (const Share& share : shares) {
        groups[share.group] += share.time;
        all += share.time;
    }
    std::uint32_t group = shares.front().group;
    for (const Share& share : shares)
        group = groups[share.group] > groups[group] ? share.group : group;
    std::uint32_t function = 0;
    std::uint64_t longest = 0;
    for (const Share& share : shares) {
        const std::uint64_t time = share.group == group ? share.time : 0;
        function = time > longest ? share.function : function;
        longest = std::max(time, longest);
    }
    return {function, group, all};
}

/// Adds up time by function. Emptying it costs only what was added.
class TimeHistogram {
public:
    void reserveFunctions(std::size_t count)
    {
        if (count > m_times.size()) {
            m_times.resize(count);
            m_touched.resize(count + 1);
        }
    }

    void add(std::uint32_t function, std::uint64_t time)
    {
        m_touched[m_count] = function;
        m_count += (m_times[function] == 0) & (time != 0);
        m_times[function] += time;
    }

    std::size_t size() const { return m_count; }
    std::uint64_t operator[](std::uint32_t function) const { return m_times[function]; }

    /// Moves all but the idle time to `out`, which has room for size() shares. Returns their end.
    Share* drain(std::span<const LaneFunction> functions, Share* out)
    {
        for (std::size_t i = 0, count = m_count; i < count; ++i) {
            const std::uint32_t function = m_touched[i];
            const std::uint32_t group = functions[function].group;
            *out = {function, group, m_times[function]};
            out += group != indexOf(Group::Idle);
            m_times[function] = 0;
        }
        m_count = 0;
        return out;
    }

private:
    std::vector<std::uint64_t> m_times;
    std::vector<std::uint32_t> m_touched;
    std::uint32_t m_count = 0;
};

} // namespace warpline
