// A finished index file, mapped. Only queries look inside.
#pragma once

#include "model/index/layout.h"
#include "model/trace/definitions.h"

namespace warpline {

class Index {
public:
    /// Throws DamagedIndex.
    explicit Index(const File& file);

    const Sections& sections() const { return m_sections; }
    const Definitions& definitions() const { return m_definitions; }
    const OverviewLayout& overview() const { return m_root->overview; }

    /// These throw Error for a location that the trace does not have. A lane that it does not have is empty.
    const LocationLayout& operator[](LocationId location) const;
    const LaneLayout& operator[](LaneId lane) const;

    template <class Row>
    TableReader<Row> read(Table<Row> table) const
    {
        return {m_sections, table};
    }

    ColumnReader read(Column column) const { return {m_sections, column}; }
    MinTreeReader read(MinTree tree) const { return {m_sections, tree}; }

    /// The locations of one process: `first` up to `last`.
    std::pair<std::size_t, std::size_t> locationsOf(ProcessId process) const;

private:
    Sections m_sections;
    const RootLayout* m_root;
    std::span<const LocationLayout> m_locations;
    Definitions m_definitions;
};

/// A time as the index stores it: what lies before the trace is its start.
inline std::uint64_t storedTime(Nanoseconds time)
{
    return std::clamp<std::int64_t>(time.count(), 0, timeLimit);
}

/// The rows of an ascending time column that lie in `range`: `first` up to `last`.
inline std::pair<std::uint64_t, std::uint64_t> rowsIn(const ColumnReader& times, TimeRange range)
{
    return {times.lowerBound(storedTime(range.from)), times.lowerBound(storedTime(std::max(range.from, range.to)))};
}

} // namespace warpline
