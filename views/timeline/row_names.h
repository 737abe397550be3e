// The names by which options refer to rows: "Node n01", "Rank 3", "Rank 3/Master thread". A name that would
// occur twice gets "#2" the second time.
#pragma once

#include "model/trace/definitions.h"

#include <array>
#include <unordered_map>

namespace warpline {

enum class RowKind : std::uint8_t { Node, Process, Location, Lane, Projection };

/// One of the first three kinds, and the id of its node, process or location.
using RowKey = std::pair<RowKind, std::size_t>;

class RowNames {
public:
    explicit RowNames(const Definitions& definitions);

    const std::string& operator[](RowKey key) const;
    std::optional<RowKey> find(const std::string& name) const;

private:
    std::array<std::vector<std::string>, 3> m_names;
    std::unordered_map<std::string, RowKey> m_keys;
};

RowKey nodeKeyOf(const Definitions& definitions, ProcessId rank);

} // namespace warpline
