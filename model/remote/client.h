// Opening a trace that a server holds.
#pragma once

#include "model/query/opened_trace.h"
#include "model/remote/socket.h"

namespace warpline::remote {

/// Reaches HOST:PATH through ssh, where `warpline serve --connect` finds a server or starts one. The link lasts as
/// long as any copy of the trace. Throws Error or Cancelled.
OpenedTrace openRemoteTrace(const TraceRequest& request, const OpenOptions& options);

/// The same over a socket that leads to a server.
OpenedTrace openServedTrace(Descriptor socket, const OpenOptions& options = {});

} // namespace warpline::remote
