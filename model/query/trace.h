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

struct OpenOptions {
    /// Called with 0 to 1 while the index is built, from worker threads, one call at a time.
    std::function<void(double)> progress;
    std::stop_token stop;
};

/// Immutable and cheap to copy.
class Trace {
public:
    /// Opens a trace file or the folder that holds it, building its index unless the cache has it.
    static Trace open(const std::filesystem::path& path, const OpenOptions& options = {});

    explicit Trace(std::shared_ptr<const Index> index);

    const Definitions& definitions() const;

    /// For the queries' own use.
    const Index& index() const { return *m_index; }

private:
    std::shared_ptr<const Index> m_index;
};

} // namespace warpline
