// Which ranks and locations get rows, and in what order: the row options with their names looked up.
#pragma once

#include "views/timeline/row_facts.h"
#include "views/timeline/row_names.h"

#include <map>
#include <optional>

namespace warpline {

inline RowKey rowKeyOf(ProcessId rank)
{
    return {RowKind::Process, indexOf(rank)};
}

inline RowKey rowKeyOf(LocationId id)
{
    return {RowKind::Location, indexOf(id)};
}

/// It refers to its arguments.
class RowChoice {
public:
    /// `times` are those to sort the ranks by, if any.
    RowChoice(const Definitions& definitions, const Filter& filter, const RowOptions& options,
              const std::vector<Nanoseconds>& times);

    /// All of the trace's, shown or not.
    const std::vector<ProcessId>& ranks() const { return m_ranks; }
    bool hasNodeRows() const { return m_nodeRows; }

    /// Those that stand under the rank, and whether the options took any away.
    const std::vector<LocationId>& locationsOf(ProcessId rank) const { return m_locations[indexOf(rank)]; }
    bool isThinnedOut(ProcessId rank) const { return m_thinnedOut[indexOf(rank)]; }

    bool isShown(ProcessId rank) const;
    bool isShown(LocationId id) const;
    bool isFolded(RowKey key) const;
    bool isPinned(RowKey key) const { return m_pinned.contains(key); }

    /// From top to bottom.
    std::vector<RowKey> pinned() const;

    /// Those of the options' hidden names that this trace has.
    NameList hidden() const;

private:
    using Places = std::map<RowKey, std::size_t>;

    Places placesOf(const NameList& list);
    template <class Id>
    void sortAsDragged(std::vector<Id>& ids) const;
    void orderRanks(const std::vector<Nanoseconds>& times);
    void collectLocations();

    const Definitions& m_definitions;
    const Filter& m_filter;
    const RowOptions& m_options;
    std::optional<RowNames> m_names;
    Places m_folded;
    Places m_unfolded;
    Places m_pinned;
    Places m_hidden;
    Places m_order;
    std::vector<ProcessId> m_ranks;
    bool m_nodeRows = false;
    std::vector<std::vector<LocationId>> m_locations; ///< By rank.
    std::vector<bool> m_thinnedOut; ///< By rank.
};

} // namespace warpline
