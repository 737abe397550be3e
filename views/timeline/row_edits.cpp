#include "views/timeline/row_edits.h"

#include <algorithm>

namespace warpline {

namespace {

void moveRanks(RowOptions& options, const Definitions& definitions, const RowNames& names, const RowLayout& layout,
               const Row& row, const Row& target, bool after)
{
    // A node also takes along its ranks that are out of sight.
    const auto belongsTo = [&](const Row& owner) {
        return [&definitions, key = owner.key](ProcessId rank) {
            return key == RowKey{RowKind::Process, indexOf(rank)} || key == nodeKeyOf(definitions, rank);
        };
    };
    std::vector<ProcessId> ranks;
    std::vector<ProcessId> moved;
    std::ranges::partition_copy(layout.rankOrder(), std::back_inserter(moved), std::back_inserter(ranks),
                                belongsTo(row));
    const auto at = after ? std::find_if(ranks.rbegin(), ranks.rend(), belongsTo(target)).base()
                          : std::ranges::find_if(ranks, belongsTo(target));
    ranks.insert(at, moved.begin(), moved.end());

    // The ranks at the end that are in their usual order need no mention.
    std::vector<std::size_t> usualPlace(definitions.processes.size());
    std::size_t next = 0;
    for (const ProcessId rank : ranksByNode(definitions))
        usualPlace[indexOf(rank)] = next++;
    const auto later = [&](ProcessId a, ProcessId b) { return usualPlace[indexOf(a)] > usualPlace[indexOf(b)]; };
    ranks.erase(std::is_sorted_until(ranks.rbegin(), ranks.rend(), later).base(), ranks.end());

    std::erase_if(options.order, [&](const std::string& name) {
        const std::optional<RowKey> key = names.find(name);
        return key && key->first == RowKind::Process;
    });
    for (const ProcessId rank : ranks)
        options.order.push_back(names[{RowKind::Process, indexOf(rank)}]);
    options.sort.clear();
    options.sortFunction.clear();
    options.reverse = false;
}

} // namespace

void setListed(NameList& list, const std::string& name, bool listed)
{
    std::erase(list, name);
    if (listed)
        list.push_back(name);
}

void setFolded(RowOptions& options, const RowNames& names, RowKey key, bool folded)
{
    const bool byLevel = (key.first == RowKind::Process && options.fold == "ranks")
        || (key.first == RowKind::Node && options.fold == "nodes");
    setListed(options.folded, names[key], folded && !byLevel);
    setListed(options.unfolded, names[key], !folded && byLevel);
}

void uncoverLocation(RowOptions& options, const Definitions& definitions, const RowLayout& layout, LaneId lane)
{
    const Row* row = layout.rowOf(lane);
    if (row && !row->folded)
        return;
    const RowNames names(definitions);
    const Location& location = definitions[lane.location];
    for (const RowKey& key :
         {nodeKeyOf(definitions, location.process), RowKey{RowKind::Process, indexOf(location.process)},
          RowKey{RowKind::Location, indexOf(lane.location)}}) {
        setFolded(options, names, key, false);
        setListed(options.hidden, names[key], false);
    }
    if (!row && options.kinds == (location.kind == LocationKind::Stream ? "threads" : "streams"))
        options.kinds.clear();
}

const Row& ownerOf(const Row& row)
{
    const Row* owner = &row;
    while (owner->kind != owner->key.first)
        --owner;
    return *owner;
}

const Row& lastRowUnder(const RowLayout& layout, const Row& row)
{
    const Row* last = &row;
    while (last != &layout.rows().back() && last[1].indent > row.indent)
        ++last;
    return *last;
}

std::vector<const Row*> siblingsOf(const RowLayout& layout, const Row& row)
{
    const bool pinned = layout.isPinned(row);
    std::span<const Row> rows = layout.rows();
    rows = pinned ? rows.first(layout.pinnedRows()) : rows.subspan(layout.pinnedRows());
    // A rank may leave its node, unless that is pinned. A location stays with its rank.
    if (row.indent > 0 && (pinned || row.kind == RowKind::Location)) {
        const Row* parent = &row;
        while (parent->indent >= row.indent)
            --parent;
        rows = {parent + 1, &lastRowUnder(layout, *parent) + 1};
    }
    std::vector<const Row*> siblings;
    for (const Row& other : rows) {
        if (other.indent == row.indent)
            siblings.push_back(&other);
    }
    return siblings;
}

void moveRow(RowOptions& options, const Definitions& definitions, const RowLayout& layout, const Row& row,
             std::size_t place)
{
    std::vector<const Row*> siblings = siblingsOf(layout, row);
    const auto from = static_cast<std::size_t>(std::ranges::find(siblings, &row) - siblings.begin());
    if (place == from || place == from + 1)
        return;
    const RowNames names(definitions);
    const bool pin = layout.isPinned(row) && row.indent == 0;
    if (!pin && row.kind != RowKind::Location) {
        // Where a gap lies between two nodes, the rank stays with the sibling that it passed last.
        moveRanks(options, definitions, names, layout, row, *siblings[place > from ? place - 1 : place], place > from);
        return;
    }
    siblings.erase(siblings.begin() + static_cast<std::ptrdiff_t>(from));
    siblings.insert(siblings.begin() + static_cast<std::ptrdiff_t>(place > from ? place - 1 : place), &row);
    for (const Row* sibling : siblings)
        setListed(pin ? options.pinned : options.order, names[sibling->key], true);
}

} // namespace warpline
