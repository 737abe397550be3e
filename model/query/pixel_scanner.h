// Turns a lane's stretches of time, from records or tiles, into runs of pixels. For the queries' own use.
#pragma once

#include "model/index/tiles.h"
#include "model/query/timeline.h"

namespace warpline {

/// Positions are in fixed point, 2^32 to the pixel.
class PixelScanner {
public:
    static constexpr std::uint64_t pixel = std::uint64_t{1} << 32;

    PixelScanner(TimeRange range, int width, std::span<const LaneFunction> functions)
        : m_from(range.from.count())
        , m_scale(static_cast<double>(pixel) * width / static_cast<double>(range.length().count()))
        , m_end(pixel * width)
        , m_functions(functions)
        , m_shares(functions.size() + 1)
    {
        m_histogram.reserveFunctions(functions.size());
    }

    std::uint64_t positionOf(std::uint64_t time) const
    {
        const double position = static_cast<double>(static_cast<std::int64_t>(time) - m_from) * m_scale + 0.5;
        return static_cast<std::int64_t>(
            std::clamp(position, 0.0, static_cast<double>(static_cast<std::int64_t>(m_end))));
    }

    /// A new stretch begins: `function` is on top for `busy` fifteenths of it. A `single` one has no record inside.
    void begin(std::uint64_t time, std::uint32_t function, std::uint64_t busy, bool single)
    {
        advanceTo(positionOf(time));
        m_stretch = {function, busy, single};
    }

    /// The same at the edge of a tile, where no record need lie.
    void resume(std::uint64_t time, std::uint32_t function, std::uint64_t busy, bool single)
    {
        if (!(single && m_stretch.single && function == m_stretch.function))
            begin(time, function, busy, single);
    }

    std::vector<Run> finish();

private:
    struct Stretch {
        std::uint32_t function = 0;
        std::uint64_t busy = 0;
        bool single = false;
    };

    void advanceTo(std::uint64_t position)
    {
        if (position < m_pixelEnd) {
            m_histogram.add(m_stretch.function, (position - m_position) * m_stretch.busy);
            m_position = position;
        } else {
            crossPixels(position);
        }
    }

    void crossPixels(std::uint64_t position);
    void endPixel();
    void addRun(Run run, std::uint64_t stretch);

    std::int64_t m_from;
    double m_scale;
    std::uint64_t m_end;
    std::span<const LaneFunction> m_functions;
    std::vector<Share> m_shares;
    TimeHistogram m_histogram;
    Stretch m_stretch;
    std::uint64_t m_position = 0;
    std::uint64_t m_pixelEnd = pixel;

    // Stretches of a pixel or more are numbered from 1. One that has half of a pixel and wins it keeps it in its run.
    std::uint64_t m_wideStretches = 0;
    std::uint64_t m_owner = 0;
    std::uint32_t m_ownerFunction = 0;
    std::uint64_t m_lastRunStretch = 0;
    std::vector<Run> m_runs;
};

} // namespace warpline
