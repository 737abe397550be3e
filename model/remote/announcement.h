// How a server is found: it keeps a small file in the user's home folder, which all nodes of a cluster share.
#pragma once

#include "model/query/opened_trace.h"

namespace warpline::remote {

struct Whereabouts {
    std::string host;
    std::filesystem::path socket;

    bool operator==(const Whereabouts&) const = default;
};

/// A server of the same trace, opened in another way.
struct OtherServer {
    std::string host;
    std::string options; ///< As typed in a shell. Empty if it has none.
};

std::string ownHostName();

class Announcement {
public:
    /// A trace whose files have changed has another one. Throws Error if there is no such trace.
    explicit Announcement(const TraceRequest& request);

    /// Also to be called every few seconds, since that of a killed server must expire. Throws Error.
    void post(const Whereabouts& whereabouts) const;

    /// Unless another server has posted since.
    void withdraw(const Whereabouts& whereabouts) const;

    std::optional<Whereabouts> read() const;
    std::optional<OtherServer> findOther() const;

private:
    std::filesystem::path m_file;
    std::string m_traceKey; ///< The same whatever the options.
    std::string m_options;
};

} // namespace warpline::remote
