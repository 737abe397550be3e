// Reads several tables as one, in order of a column that ascends in each.
#pragma once

#include "model/index/storage/table.h"

#include <queue>

namespace warpline {

template <class Row>
struct TableSlice {
    Table<Row> table;
    std::uint64_t first = 0;
    std::uint64_t last = table.size;
};

/// Calls visit(slice number, index, row). Of equal keys, the earlier slice comes first.
template <class Row, class Visit>
void mergeTables(const Sections& sections, const std::vector<TableSlice<Row>>& slices, std::uint64_t Row::*key,
                 Visit&& visit)
{
    using Head = std::array<std::uint64_t, 4>; // Key, slice, index, reader.
    std::priority_queue<Head, std::vector<Head>, std::greater<>> heads;
    std::vector<TableReader<Row>> readers;
    for (std::size_t i = 0; i < slices.size(); ++i) {
        if (slices[i].first < slices[i].last) {
            readers.emplace_back(sections, slices[i].table);
            heads.push({readers.back().column(key)[slices[i].first], i, slices[i].first, readers.size() - 1});
        }
    }
    while (!heads.empty()) {
        const Head head = heads.top();
        heads.pop();
        const std::size_t slice = head[1];
        const std::uint64_t next = head[2] + 1;
        const TableReader<Row>& reader = readers[head[3]];
        if (heads.empty()) {
            reader.scan(head[2], slices[slice].last, [&](std::uint64_t i, const Row& row) { visit(slice, i, row); });
            return;
        }
        visit(slice, head[2], reader[head[2]]);
        if (next < slices[slice].last)
            heads.push({reader.column(key)[next], slice, next, head[3]});
    }
}

} // namespace warpline
