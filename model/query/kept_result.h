// Results that are computed once and then kept for as long as their trace is open.
#pragma once

#include "model/query/trace.h"

#include <typeindex>

namespace warpline {

/// For Trace's own use: the same index, with a place for results that goes when the last pointer to it does.
std::shared_ptr<const Index> withKeptResults(std::shared_ptr<const Index> index);

/// What keptResult() is made of.
std::shared_ptr<const void> keptResultOfType(const Trace& trace, std::type_index type, const std::stop_token& stop,
                                             const std::function<std::shared_ptr<const void>()>& compute);

/// The trace's one `Result`, which `compute()` returns by value if there is none yet. Threads that ask meanwhile wait
/// for it, or until their own `stop`. If `compute` throws, nothing is kept and the next thread has its turn.
///
/// Annotated copies of a trace share their results, so a result must not depend on annotations. Nor may it hold a
/// Trace, which would then never close.
template <class Result, class Compute>
std::shared_ptr<const Result> keptResult(const Trace& trace, const std::stop_token& stop, Compute&& compute)
{
    return std::static_pointer_cast<const Result>(
        keptResultOfType(trace, typeid(Result), stop, [&] { return std::make_shared<const Result>(compute()); }));
}

} // namespace warpline
