// HOST:PATH, and the ssh that reaches it.
#pragma once

#include "model/query/opened_trace.h"

namespace warpline::remote {

struct Address {
    std::string host; ///< As ssh takes it: an alias, or "user@host".
    std::string path;
};

/// As for scp, a colon before any slash makes a name remote, unless a file here has that name.
std::optional<Address> addressOf(const std::filesystem::path& name);

/// A local name made absolute, or a remote one as it is.
std::filesystem::path lastingName(const std::filesystem::path& name);

/// The words that run a shell's `command` on `host`, through $WARPLINE_SSH or else ssh.
std::vector<std::string> sshWords(const std::string& host, const std::string& command);

/// The options that tell the servers of one trace apart: `--align` and the part.
std::vector<std::string> openingWords(const TraceRequest& request);

/// What follows `warpline serve` to name this trace.
std::vector<std::string> serveWords(const TraceRequest& request);

/// As a shell reads them back.
std::string shellLine(const std::vector<std::string>& words);

} // namespace warpline::remote
