// What the user does to rows, as changes of the options.
#pragma once

#include "views/timeline/row_layout.h"

namespace warpline {

void setFolded(RowOptions& options, const RowNames& names, RowKey key, bool folded);

/// Adds the name at the end, or takes it out.
void setListed(NameList& list, const std::string& name, bool listed);

/// Undoes whatever hides or folds away a location.
void uncoverLocation(RowOptions& options, const Definitions& definitions, const RowLayout& layout, LaneId lane);

/// For a lane or projection its location's row, and else the row itself.
const Row& ownerOf(const Row& row);

/// The last of the rows that go with `row` when it moves.
const Row& lastRowUnder(const RowLayout& layout, const Row& row);

/// The rows among which one can move, itself included, from the top.
std::vector<const Row*> siblingsOf(const RowLayout& layout, const Row& row);

/// Puts `row` before the sibling at `place`, or after the last. Ranks that were sorted stay where they are.
void moveRow(RowOptions& options, const Definitions& definitions, const RowLayout& layout, const Row& row,
             std::size_t place);

} // namespace warpline
