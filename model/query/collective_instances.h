// Which parts of which ranks form one instance of a collective. Every query that pairs them asks here.
// A scan of all collectives, and 32 bytes for each part.
#pragma once

#include "model/index/index.h"

#include <stop_token>

namespace warpline {

/// One member's part. A member is a process, or for kernels one GPU of a process.
struct CollectiveShare {
    std::int64_t start;
    std::int64_t end;
    LocationId location; ///< Where it ended.
    StringId operation;
    std::uint32_t row; ///< In the location's collectives, which its adopted ones follow.
    std::uint32_t instance;
};

/// All parts on one communicator, each in exactly one instance. A part that cannot be paired safely is alone in its.
struct CommunicatorInstances {
    CommunicatorId communicator = CommunicatorId::None;
    std::vector<CollectiveShare> shares; ///< By instance, and then by rank.
    std::vector<std::size_t> firsts; ///< Of each instance in `shares`, and once more for the end.

    std::size_t size() const { return firsts.size() - 1; }
    std::span<const CollectiveShare> operator[](std::size_t instance) const
    {
        return std::span(shares).subspan(firsts[instance], firsts[instance + 1] - firsts[instance]);
    }
};

/// For each communicator that has collectives, in the order of their ids, or for `only` that one.
std::vector<CommunicatorInstances> matchCollectives(const Index& index, CommunicatorId only = CommunicatorId::None,
                                                    const std::stop_token& stop = {});

std::vector<CommunicatorInstances> matchCollectives(const Index& index, const std::vector<bool>& wanted,
                                                    const std::stop_token& stop);

/// It has no instance yet.
inline CollectiveShare shareOfRow(LocationId location, std::uint64_t number, const CollectiveRow& row)
{
    const auto end = static_cast<std::int64_t>(row.end);
    return {end - static_cast<std::int64_t>(row.duration),
            end,
            location,
            static_cast<StringId>(row.operation),
            static_cast<std::uint32_t>(number),
            0};
}

CollectiveRow collectiveRowOf(const Index& index, const CollectiveShare& share);

/// Calls visit(share, row) for each part that ended on a location. The share has no instance yet.
template <class Visit>
void scanCollectives(const Index& index, LocationId location, Visit&& visit)
{
    std::uint32_t number = 0;
    for (const auto table : {index[location].collectives, index[location].adoptedCollectives}) {
        index.read(table).scan([&](std::uint64_t /*inTable*/, const CollectiveRow& row) {
            visit(shareOfRow(location, number++, row), row);
        });
    }
}

/// Whether no member of such an operation can end before all have started.
bool waitsForAllMembers(std::string_view operation);

/// Times of different ranks that are no further apart may be the same: formats round to microseconds, and a GPU's clock
/// is mapped to its host's.
inline constexpr std::int64_t clockToleranceNs = 5000;

} // namespace warpline
