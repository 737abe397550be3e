// Reports: named tables of figures. The command line and the window's export menu both read this one list.
#pragma once

#include "model/query/scope.h"
#include "model/query/trace.h"

#include <span>
#include <variant>

namespace warpline {

/// Empty (unknown), a whole number, a real number or text. Text is only borrowed for the call that takes the row.
using Cell = std::variant<std::monostate, std::int64_t, std::uint64_t, double, std::string_view>;

/// Borrowed, like its text.
struct CellRow : std::span<const Cell> {
    CellRow(std::initializer_list<Cell> cells)
        : span(cells.begin(), cells.size())
    {
    }
    CellRow(const std::vector<Cell>& cells)
        : span(cells)
    {
    }
};

/// Takes rows one by one, so that a report of millions of rows needs no memory for them.
using RowSink = std::function<void(CellRow)>;

struct Report {
    std::string_view name; ///< As given to `--report`.
    std::string_view title; ///< For menus.
    std::vector<std::string_view> columns;
    void (*produce)(const Trace&, const Scope&, const RowSink&, const std::stop_token&);

    /// Those that follow `columns` for one trace, such as its counters. Null if there never are any.
    std::vector<std::string> (*moreColumns)(const Trace&) = nullptr;
};

std::span<const Report> allReports();

/// Throws Error, listing the names, if there is no such report.
const Report& findReport(std::string_view name);

} // namespace warpline
