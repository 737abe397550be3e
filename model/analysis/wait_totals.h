// Running totals over the waits, so that a picture finds the waiting in any slice by bisection. 8 bytes a wait.
#pragma once

#include "model/analysis/waits.h"

namespace warpline {

class WaitTotals {
public:
    WaitTotals(const Trace& trace, const std::stop_token& stop);

    const WaitStates& waits() const { return m_waits; }
    bool empty() const { return m_empty; }

    /// How long a location has waited before `time`. Waits that overlap count once.
    Nanoseconds before(LocationId location, Nanoseconds time) const;

private:
    WaitStates m_waits;
    std::vector<std::vector<Nanoseconds>> m_totals; ///< By location and wait: before that wait starts, then in all.
    bool m_empty = true;
};

/// Kept for as long as the trace is open.
std::shared_ptr<const WaitTotals> queryWaitTotals(const Trace& trace, const std::stop_token& stop = {});

} // namespace warpline
