// What a filter says about calls, and about the things that happen inside one. Ranks are not its concern.
#pragma once

#include "model/query/calls.h"

namespace warpline {

class Lane;

class CallFilter {
public:
    /// Throws Error if `match` is no regular expression.
    CallFilter(const Definitions& definitions, const Filter& filter);

    bool keepsAllFunctions() const { return m_functions.empty(); }
    bool keepsAll() const { return keepsAllFunctions() && !m_duration.isSet(); }
    const Bounds<Nanoseconds>& duration() const { return m_duration; }

    bool keeps(FunctionId function) const { return keepsAllFunctions() || m_functions[indexOf(function)]; }
    bool keeps(FunctionId function, Nanoseconds length) const { return m_duration.contains(length) && keeps(function); }
    bool keeps(const Call& call) const { return keeps(call.function, call.duration()); }

    /// What happens outside any call is in no hidden function, but it has no name for an expression to find.
    bool keepsNameless() const { return m_keepsNameless; }

    /// A collective or file operation of this length, in the call of `lane` that a row's `call1` names.
    bool keepsInside(const Lane& lane, std::uint64_t call1, Nanoseconds length) const;

private:
    std::vector<bool> m_functions; ///< Empty if all are kept.
    Bounds<Nanoseconds> m_duration;
    bool m_keepsNameless;
};

/// For each communicator, whether the filter keeps its messages and collectives.
std::vector<bool> matchingCommunicators(const Definitions& definitions, const Filter& filter);

} // namespace warpline
