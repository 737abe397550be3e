// An open trace: the handle that every query takes.
//
// Queries are free functions from plain values to plain values, declared in the other headers of this folder. They
// take no locks and may run on any number of threads at once. Each may throw Cancelled, DamagedIndex or Error.
#pragma once

#include "model/trace/definitions.h"
#include "model/trace/errors.h"

#include <filesystem>
#include <functional>
#include <memory>

namespace warpline {

class Index;
class Team;
class Trace;
struct Annotations;

struct OpenOptions {
    /// Called with 0 to 1 while the index is built, from worker threads, one call at a time.
    std::function<void(double)> progress;
    std::stop_token stop;

    /// Called now and then like `progress`, with the locations that have been read. See Definitions::loading.
    std::function<void(const Trace&)> preview;
    std::chrono::milliseconds previewInterval{500};
    TracePart part;
    Team* team = nullptr; ///< If set, all its members open the trace at the same time.
};

/// Immutable and cheap to copy.
class Trace {
public:
    /// Opens a trace file or the folder that holds it, building its index unless the cache has it.
    static Trace open(const std::filesystem::path& path, const OpenOptions& options = {});

    explicit Trace(std::shared_ptr<const Index> index);

    /// The same trace, with these in its definitions instead of any earlier ones. Ids stay the same. Throws Error.
    Trace annotated(const Annotations& annotations) const;

    const Definitions& definitions() const { return *m_definitions; }

    /// For the queries' own use. Its definitions have no annotations.
    const Index& index() const { return *m_index; }

private:
    std::shared_ptr<const Index> m_index;
    std::shared_ptr<const Definitions> m_definitions;
};

/// Runs queries that get the worker threads only while no others want them.
void runAtLowPriority(const std::function<void()>& queries);

} // namespace warpline
