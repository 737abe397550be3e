#include "model/index/index.h"

#include "model/index/stored_definitions.h"
#include "model/trace/errors.h"

namespace warpline {

Index::Index(const File& file)
    : m_sections(file)
    , m_root(m_sections.values<RootLayout>(m_sections.root()).data())
    , m_locations(m_sections.values<LocationLayout>(m_root->locations))
    , m_definitions(loadDefinitions(m_sections.bytes(m_root->definitions)))
{
}

const LocationLayout& Index::operator[](LocationId location) const
{
    if (indexOf(location) >= m_locations.size())
        throw Error("The trace has no such location");
    return m_locations[indexOf(location)];
}

const LaneLayout& Index::operator[](LaneId lane) const
{
    static const LaneLayout empty{};
    const auto lanes = m_sections.values<LaneLayout>((*this)[lane.location].lanes);
    return lane.number < lanes.size() ? lanes[lane.number] : empty;
}

std::pair<std::size_t, std::size_t> Index::locationsOf(ProcessId process) const
{
    const auto& all = m_definitions.locations;
    return {std::ranges::lower_bound(all, process, {}, &Location::process) - all.begin(),
            std::ranges::upper_bound(all, process, {}, &Location::process) - all.begin()};
}

} // namespace warpline
