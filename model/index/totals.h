// Running totals per function of one lane. The builder advances them and stores checkpoints; a query loads a
// checkpoint and advances it by the same code.
#pragma once

#include "model/index/layout.h"

namespace warpline {

class Totals {
public:
    /// While a function is active, `inclusive` lacks the current time; see at().
    std::vector<TotalsRow> rows;
    std::uint64_t time = 0;
    std::uint32_t top = 0;

    void advance(std::uint64_t now, std::uint64_t code)
    {
        // Enter and leave alternate at random, so this is written without branches.
        const std::uint32_t next = topOf(code);
        const std::uint64_t push = pushes(code);
        const std::uint64_t real = (code & 2) == 0; // Not a task's suspension or resumption.
        const std::uint64_t step = 2 * push - 1;
        rows[top].exclusive += now - time;
        TotalsRow& row = rows[top ^ ((top ^ next) & -push)];
        row.calls += push & real;
        row.open += step * real;
        row.inclusive -= step * now * (row.active == 1 - push);
        row.active += step;
        time = now;
        top = next;
    }

    /// A function's totals at `now`, which lies between the last record and the next.
    TotalsRow at(std::uint32_t function, std::uint64_t now) const
    {
        TotalsRow row = rows[function];
        row.inclusive += row.active ? now : 0;
        row.exclusive += function == top ? now - time : 0;
        return row;
    }

    /// The reverse of at(function, time).
    void load(std::uint32_t function, TotalsRow row)
    {
        row.inclusive -= row.active ? time : 0;
        rows[function] = row;
    }
};

} // namespace warpline
