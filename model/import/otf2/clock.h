// From an archive's ticks to nanoseconds since its earliest event.
#pragma once

#include "model/index/layout.h"

namespace warpline::otf2 {

/// Rounds to the nearest nanosecond, by a multiplication in fixed point.
class Clock {
public:
    Clock() = default;

    Clock(std::uint64_t ticksPerSecond, std::uint64_t zero)
        : m_zero(zero)
        , m_whole(second / ticksPerSecond)
        , m_fraction(static_cast<std::uint64_t>((Wide{second % ticksPerSecond} << 64) / ticksPerSecond))
        , m_limit(static_cast<std::uint64_t>(std::min<Wide>(Wide{timeLimit - 2} * ticksPerSecond / second, UINT64_MAX)))
    {
    }

    bool holds(std::uint64_t ticks) const { return sinceZero(ticks) <= m_limit; }

    std::uint64_t operator()(std::uint64_t ticks) const
    {
        const std::uint64_t since = sinceZero(ticks);
        if (m_fraction == 0)
            return since * m_whole;
        return since * m_whole + static_cast<std::uint64_t>((Wide{since} * m_fraction + (Wide{1} << 63)) >> 64);
    }

private:
    using Wide = __uint128_t;
    static constexpr std::uint64_t second = 1'000'000'000;

    /// A clock offset can take a time below zero, so times are compared as signed numbers.
    std::uint64_t sinceZero(std::uint64_t ticks) const
    {
        return std::max<std::int64_t>(static_cast<std::int64_t>(ticks - m_zero), 0);
    }

    std::uint64_t m_zero = 0;
    std::uint64_t m_whole = 1;
    std::uint64_t m_fraction = 0;
    std::uint64_t m_limit = 0;
};

} // namespace warpline::otf2
