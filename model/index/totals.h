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
        const Steps& steps = stepsOfKind[code & 3];
        rows[top].exclusive += now - time;
        TotalsRow& row = rows[top ^ ((top ^ next) & steps.pushMask)];
        const std::uint64_t active = row.active;
        row.calls += steps.calls;
        row.open += steps.open;
        row.active = active + steps.active;
        row.inclusive -= steps.active * now * (active == (code & 1));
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

private:
    struct Steps {
        std::int64_t calls, open, active, pushMask;
    };

    /// By RecordKind. A task's suspension or resumption neither ends nor begins a call.
    static constexpr std::array<Steps, 4> stepsOfKind{{{1, 1, 1, -1}, {0, -1, -1, 0}, {0, 0, 1, -1}, {0, 0, -1, 0}}};
};

} // namespace warpline
