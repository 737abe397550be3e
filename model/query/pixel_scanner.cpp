#include "model/query/pixel_scanner.h"

namespace warpline {

void PixelScanner::crossPixels(std::uint64_t position)
{
    const LaneFunction& function = m_functions[m_stretch.function];
    const bool painted = function.group != indexOf(Group::Idle) && m_stretch.busy > 0;
    const std::uint64_t wide = m_stretch.single && position - m_position >= pixel ? ++m_wideStretches : 0;
    const auto addPart = [&](std::uint64_t length) {
        m_histogram.add(m_stretch.function, length * m_stretch.busy);
        if (wide != 0 && length >= pixel / 2) {
            m_owner = wide;
            m_ownerFunction = m_stretch.function;
        }
    };
    addPart(m_pixelEnd - m_position);
    endPixel();
    const std::uint64_t whole = (position - m_pixelEnd) / pixel;
    if (whole > 0 && painted) {
        addRun({static_cast<std::int32_t>(m_pixelEnd / pixel), static_cast<std::int32_t>(whole), function.id,
                static_cast<std::uint8_t>(m_stretch.busy), wide != 0},
               wide);
    }
    m_pixelEnd += (whole + 1) * pixel;
    m_position = position;
    addPart(position % pixel);
}

void PixelScanner::endPixel()
{
    const std::uint64_t owner = std::exchange(m_owner, 0);
    Share* const end = m_histogram.drain(m_functions, m_shares.data());
    if (end == m_shares.data())
        return;
    const Share leader = leadingShare({m_shares.data(), end});
    const bool single = owner != 0 && m_ownerFunction == leader.function;
    constexpr std::uint64_t roundingError = 1024;
    const std::uint64_t busy = (std::max(leader.time, roundingError) - roundingError) / pixel + 1;
    addRun({static_cast<std::int32_t>(m_pixelEnd / pixel - 1), 1, m_functions[leader.function].id,
            single ? fullyBusy : static_cast<std::uint8_t>(busy), single},
           single ? owner : 0);
}

void PixelScanner::addRun(Run run, std::uint64_t stretch)
{
    Run* last = m_runs.empty() ? nullptr : &m_runs.back();
    if (last && last->function == run.function && last->busy == run.busy && last->x + last->width == run.x
        && stretch == m_lastRunStretch)
        last->width += run.width;
    else
        m_runs.push_back(run);
    m_lastRunStretch = stretch;
}

std::vector<Run> PixelScanner::finish()
{
    advanceTo(m_end);
    return std::move(m_runs);
}

} // namespace warpline
