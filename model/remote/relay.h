// What ssh runs for a client: it joins standard input and output to a server's socket.
#pragma once

#include "model/query/opened_trace.h"

namespace warpline::remote {

/// To the server that is announced for this trace, through a second ssh if that is on another node. If there is
/// none, it starts one, under $WARPLINE_SERVER_LAUNCHER if that is set. Returns an exit status. Throws Error.
int relayToServerOf(const TraceRequest& request);

/// The same for a socket on this node.
int relayToSocket(const std::filesystem::path& path);

} // namespace warpline::remote
