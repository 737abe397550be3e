// What a location's own definition file says about its events: how references and times become global.
#pragma once

#include "model/import/otf2/reference_map.h"

#include <otf2/OTF2_GeneralDefinitions.h>

#include <array>
#include <cmath>
#include <filesystem>

namespace warpline::otf2 {

class LocalDefinitions {
public:
    /// Returns false if the file is cut or damaged. Throws Error if it cannot be read.
    bool read(const std::filesystem::path& path, std::uint64_t chunkBytes);

    [[gnu::always_inline]] std::uint64_t global(OTF2_MappingType type, std::uint64_t reference) const
    {
        return m_mappings[type].empty() ? reference : m_mappings[type].get(reference, reference);
    }

    /// Nothing changes that copy, so threads may share it.
    LocalDefinitions withoutClockOffsets() const
    {
        LocalDefinitions copy;
        copy.m_mappings = m_mappings;
        return copy;
    }

    /// Offsets are interpolated and extrapolated linearly, and a lone one is ignored, as libotf2 does.
    std::uint64_t corrected(std::uint64_t time)
    {
        if (m_offsets.size() < 2)
            return time;
        while (m_interval + 2 < m_offsets.size() && m_offsets[m_interval + 1].time < time)
            ++m_interval;
        const ClockOffset& from = m_offsets[m_interval];
        const auto since = static_cast<double>(static_cast<std::int64_t>(time - from.time));
        return time + from.offset + std::llrint(since * from.slope);
    }

private:
    struct ClockOffset {
        std::uint64_t time;
        std::uint64_t offset; ///< Two's complement.
        double slope;
    };

    std::array<ReferenceMap<std::uint64_t>, OTF2_MAPPING_LOCATION_GROUP + 1> m_mappings;
    std::vector<ClockOffset> m_offsets;
    std::size_t m_interval = 0;
};

} // namespace warpline::otf2
