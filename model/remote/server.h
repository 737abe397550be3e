// `warpline serve`: each rank indexes a share of the trace, and the first takes clients and asks the others.
#pragma once

#include "model/index/team.h"
#include "model/query/opened_trace.h"

namespace warpline::remote {

/// The ranks of a server. But for send(), only the main thread uses it. This class is itself the one of a single rank.
class Ranks : public Team {
public:
    using Receive = std::function<void(std::size_t from, std::string_view message)>;

    /// In place of this rank's next meet(), which then throws on the others. Does nothing if one has thrown here.
    virtual void fail(const std::string& /*cause*/) { }

    /// Messages from one rank to another keep their order.
    // NOLINTNEXTLINE(performance-unnecessary-value-param): an override keeps it.
    virtual void send(std::size_t /*to*/, std::string /*message*/) { }

    /// Moves messages for a moment.
    virtual void deliver(const Receive& receive);

    /// Ends the traffic, on all ranks in step.
    virtual void close() { }
};

struct ServeRequest {
    TraceRequest trace;
    std::chrono::seconds idle{}; ///< It exits once no client has asked anything for this long. Zero means never.
    std::string host; ///< The name under which ssh reaches the first rank. Empty for its own.
};

/// For handing a request to another program, and the reverse.
std::vector<std::string> serverArguments(const ServeRequest& request);
ServeRequest parseServerArguments(const std::vector<std::string>& arguments);

/// Returns when it is idle or told to end. Tells standard error how it goes. Throws Error on all ranks or on none.
void serve(const ServeRequest& request, Ranks& ranks);

} // namespace warpline::remote
