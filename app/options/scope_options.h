// The options that narrow a command to a part of a trace: one list, for the parser and for the hand-over to `render`.
#pragma once

#include "model/query/trace.h"
#include "model/view/saved_view.h"

#include <span>

namespace warpline {

/// The values of each flag that was given, as typed: "--from" has "1.5s".
using ScopeOptions = std::map<std::string, std::vector<std::string>>;

struct ScopeFlag {
    const char* name;
    const char* type;
    const char* help;
    void (*apply)(Scope&, const std::vector<std::string>& values, const Definitions&); ///< Null for `--view`.
    bool repeats = false;
};

std::span<const ScopeFlag> allScopeFlags();

/// Whether `--hide` with this name means that function.
bool goesByName(const Function& function, std::string_view name);

/// That of `--view`, or an empty one. Throws Error.
SavedView viewOf(const ScopeOptions& options);

struct Narrowed {
    Trace trace; ///< With the view's annotations.
    Scope scope;
};

/// Each flag replaces its part of the view. Warns on standard error of what in the view does not fit. Throws Error if
/// a flag is malformed, the window is empty, or the view's range or ranks lie wholly outside the trace.
Narrowed narrow(const Trace& trace, const SavedView& view, const ScopeOptions& options);

} // namespace warpline
