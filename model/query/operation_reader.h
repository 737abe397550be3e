// Reads the GPU operations of one location with their launches. For the queries' own use.
#pragma once

#include "model/index/index.h"
#include "model/query/call_filter.h"
#include "model/query/gpu.h"

namespace warpline {

/// The call that a `call1` field names.
inline std::optional<CallId> storedCall(std::uint64_t location, std::uint64_t call1, std::uint64_t lane = 0)
{
    if (call1 == 0)
        return std::nullopt;
    return CallId{{static_cast<LocationId>(location), static_cast<std::uint32_t>(lane)}, call1 - 1};
}

inline bool keepsOperation(const CallFilter& filter, const OperationRow& row)
{
    return filter.keeps(static_cast<FunctionId>(row.function), Nanoseconds(row.duration));
}

struct OperationReader {
    OperationReader(const Index& index, LocationId id)
        : location(id)
        , rows(index.read(index[id].operations))
        , links(index.read(index[id].links))
    {
    }

    std::pair<std::uint64_t, std::uint64_t> startingIn(TimeRange range) const
    {
        return rowsIn(rows.column(&OperationRow::start), range);
    }

    Operation operation(std::uint64_t index, const OperationRow& row) const
    {
        const auto known = [](std::uint64_t value1) { return value1 ? std::optional(value1 - 1) : std::nullopt; };
        const LinkRow link = links.size() > 0 ? links[index] : LinkRow{};
        return {location,
                storedCall(indexOf(location), row.call1, row.lane),
                static_cast<OperationKind>(row.kind),
                static_cast<FunctionId>(row.function),
                Nanoseconds(row.start),
                Nanoseconds(row.duration),
                storedCall(link.location1 - 1, link.call1),
                link.call1 ? std::optional(Nanoseconds(link.time)) : std::nullopt,
                static_cast<Direction>(row.direction),
                known(row.bytes1),
                {row.gridX, row.gridY, row.gridZ},
                {row.blockX, row.blockY, row.blockZ},
                known(row.registers1),
                known(row.sharedBytes1)};
    }

    LocationId location;
    TableReader<OperationRow> rows;
    TableReader<LinkRow> links;
};

} // namespace warpline
