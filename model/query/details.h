// All that is known about one call, for the selection panel and tooltips.
#pragma once

#include "model/query/gpu.h"
#include "model/query/messages.h"

namespace warpline {

/// A named value in words: an attribute, a parameter, or a collective, one-sided or I/O operation inside the call.
struct Fact {
    std::string name;
    std::string value;
};

/// The lists of a CallDetails stop at this length.
inline constexpr std::size_t detailLimit = 32;

struct CallDetails {
    Call call;
    std::vector<Call> parents; ///< Innermost first.
    std::optional<Operation> operation; ///< If the call is a kernel, copy or memset.
    std::optional<Call> launch; ///< The call that launched that operation.
    std::vector<Call> launchParents; ///< Innermost first.
    std::vector<Operation> launched; ///< What this call launched.
    std::vector<Message> messages; ///< Those that this very call sends or finishes receiving.
    std::vector<Fact> facts;
};

CallDetails queryCallDetails(const Trace& trace, CallId id, const std::stop_token& stop = {});

struct LaunchPath {
    std::string source; ///< The file and line of the launch, if they were recorded.
    std::string path; ///< Names, outermost first and joined by ";".
};

/// Empty for a launch that is unknown.
std::vector<LaunchPath> queryLaunchPaths(const Trace& trace, const std::vector<std::optional<CallId>>& launches);

} // namespace warpline
