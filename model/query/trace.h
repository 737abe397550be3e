// An open trace: the handle that every query takes.
//
// Queries are free functions from plain values to plain values, declared in the other headers of this folder. They
// take no locks and may run on any number of threads at once. Each may throw Cancelled, DamagedIndex or Error.
// They work alike on a remote trace, unless their header says that they are for the queries' own use.
#pragma once

#include "model/trace/definitions.h"
#include "model/trace/errors.h"

#include <filesystem>
#include <functional>
#include <memory>

namespace warpline {

class Index;
class Peers;
class Team;
class Trace;
struct Annotations;
struct GroupEdit;

struct OpenOptions {
    /// Called with 0 to 1 while the index is built, from worker threads, one call at a time.
    std::function<void(double)> progress;
    std::stop_token stop;

    /// Called now and then like `progress`, with the locations that have been read. See Definitions::loading.
    std::function<void(const Trace&)> preview;
    std::chrono::milliseconds previewInterval{800};
    TracePart part;
    Team* team = nullptr; ///< If set, all its members open the trace at the same time.
};

/// What one rank of a server answers for: the processes `first` up to `last`. It can read all.
struct ServerShare {
    std::size_t member = 0;
    std::size_t members = 1;
    std::size_t first = 0;
    std::size_t last = SIZE_MAX;
};

struct LinkState {
    std::string host;
    std::uint64_t ranks = 0; ///< Of the server.
    std::uint64_t bytesMoved = 0;
    std::optional<std::string> loss; ///< Why the link has ended, if it has.
};

/// Immutable and cheap to copy.
class Trace {
public:
    /// Opens a trace file or the folder that holds it, building its index unless the cache has it.
    static Trace open(const std::filesystem::path& path, const OpenOptions& options = {});

    explicit Trace(std::shared_ptr<const Index> index);

    /// A remote one.
    Trace(Definitions definitions, std::shared_ptr<const Peers> server);

    /// The same trace, with these in its definitions instead of any earlier ones. Ids stay the same. Throws Error.
    Trace annotated(const Annotations& annotations) const;

    const Definitions& definitions() const { return *m_definitions; }

    /// Then every query takes a round trip, and may throw LinkLost.
    bool isRemote() const { return !m_index; }
    LinkState linkState() const;

    // The rest is for the queries' own use.

    /// Its definitions have no annotations. Throws Error if the trace is remote.
    const Index& index() const
    {
        if (!m_index)
            throw Error("This needs the trace's files. Run it on the machine that has them.");
        return *m_index;
    }

    /// The server of a remote trace, or on a server's first rank all its ranks. Otherwise null.
    const Peers* peers() const { return m_peers.get(); }
    const std::vector<GroupEdit>& userGroups() const;

    Trace withShare(ServerShare share, std::shared_ptr<const Peers> ranks = {}) const;
    const ServerShare& share() const { return m_share; }
    bool owns(ProcessId rank) const { return indexOf(rank) >= m_share.first && indexOf(rank) < m_share.last; }
    bool owns(LocationId location) const { return owns(definitions()[location].process); }

private:
    std::shared_ptr<const Index> m_index;
    std::shared_ptr<const Definitions> m_plainDefinitions;
    std::shared_ptr<const Definitions> m_definitions = m_plainDefinitions;
    std::shared_ptr<const std::vector<GroupEdit>> m_groups;
    std::shared_ptr<const Peers> m_peers;
    ServerShare m_share;
};

/// Runs queries that get the worker threads only while no others want them.
void runAtLowPriority(const std::function<void()>& queries);
bool isAtLowPriority();

/// Runs queries so that even the quick ones, which take no stop token, give up waiting for a server at `stop`.
void runUntilStopped(const std::stop_token& stop, const std::function<void()>& queries);
std::stop_token stopOfThisThread();

} // namespace warpline
