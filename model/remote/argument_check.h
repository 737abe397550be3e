// Refuses a client's arguments if they name what the trace does not have, or ask for an answer without bounds.
// Queries trust their arguments, so each type that can hold such a thing has its overload here.
#pragma once

#include "model/analysis/timeline_marks.h"
#include "model/query/call_counters.h"
#include "model/query/call_stack.h"
#include "model/query/call_tree.h"
#include "model/query/group_load.h"
#include "model/query/messages.h"
#include "model/query/operation_calls.h"
#include "model/query/process_profiles.h"
#include "model/query/quantity_series.h"
#include "model/query/search.h"
#include "model/query/traffic.h"
#include "model/trace/fields.h"

namespace warpline::remote {

/// Each call throws MalformedBytes.
struct ArgumentCheck {
    /// The only plain `int` that a query takes is a number of pixels.
    void operator()(int pixels) const;
    void operator()(Nanoseconds time) const;
    void operator()(FunctionId id) const;
    void operator()(const std::vector<FunctionId>& ids) const;
    void operator()(LocationId id) const;
    void operator()(ProcessId id) const;
    void operator()(CounterId id) const;
    void operator()(Group group) const;
    void operator()(CallId id) const;
    void operator()(MessageId id) const;
    void operator()(const Call& call) const;
    void operator()(const Operation& operation) const;
    void operator()(const Filter& filter) const;
    void operator()(const RankBins& bins) const;
    void operator()(const Quantity& quantity) const;
    void operator()(const ProfileSegment& segment) const;
    void operator()(const SearchTarget& target) const;
    void operator()(const SearchPlace& place) const { (*this)(place.time); }
    void operator()(const Instance& instance) const { std::visit(*this, instance); }
    void operator()(const CounterRowsQuery& query) const;
    void operator()(const StackQuery& query) const;
    void operator()(const RowsQuery& query) const;
    void operator()(const RowLoadsQuery& query) const;
    void operator()(const QuantityQuery& query) const;
    void operator()(const WaitBandsQuery& query) const;

    /// These are only compared with.
    void operator()(const KernelClass& /*key*/) const { }
    void operator()(const PathStep& /*step*/) const { }
    void operator()(const std::string& /*text*/) const { }

    template <class Value>
    void operator()(const Value& value) const
    {
        if constexpr (std::ranges::range<Value>) {
            for (const auto& each : value)
                (*this)(each);
        } else if constexpr (requires { value.has_value(); }) {
            if (value)
                (*this)(*value);
        } else if constexpr (PlainStruct<Value>) {
            fields(value);
        }
    }

    void fields(const auto& value) const
    {
        std::apply([this](const auto&... each) { ((*this)(each), ...); }, fieldsOf(value));
    }

    const Trace& trace;
    mutable std::size_t matrixCells = 1; ///< A request has a list of bins for each side.
};

} // namespace warpline::remote
