// Calls summed by their path, and the calls behind one path. These are scans.
#pragma once

#include "model/query/calls.h"
#include "model/query/instances.h"

namespace warpline {

struct PathStep {
    FunctionId function = FunctionId::None;
    bool onGpu = false;

    bool operator==(const PathStep&) const = default;
};

/// Outermost first.
using CallPath = std::vector<PathStep>;

enum class PathKind : std::uint8_t {
    Stack, ///< As on each location's stack, so a kernel is a root. Functions of one name are one step, never `onGpu`.
    Launch, ///< GPU work follows the path of its launch. Idle regions and marks on streams are left out.
};

struct PathFigures {
    bool kept = false; ///< Otherwise the path only leads to kept calls, and has just `host` and `gpu`.
    std::uint64_t calls = 0;
    Nanoseconds inclusive{}; ///< Clipped to the window. A host call's never holds GPU time.
    Nanoseconds exclusive{};
    Nanoseconds host{}; ///< `inclusive` of a host path, or what is kept below it if that is more.
    Nanoseconds gpu{}; ///< The kept GPU work at or below this path.
    CallId longest;
    Nanoseconds longestDuration{-1};

    /// Adds all but `host` and `gpu`.
    void add(const PathFigures& other);
};

struct PathNode {
    PathStep step;
    std::uint32_t parent = 0;
    std::uint32_t end = 0; ///< The first node after those below it.
    PathFigures figures;
};

/// In depth-first order, with the heaviest sibling first. Node 0 stands for the empty path.
using CallTree = std::vector<PathNode>;

inline constexpr std::size_t mostCallPaths = 2'000'000;

class TooManyPaths : public Error {
public:
    using Error::Error;
};

/// Throws TooManyPaths if there are more than `limit`.
CallTree queryCallTree(const Trace& trace, const Scope& scope, PathKind kind, const std::stop_token& stop = {},
                       std::size_t limit = mostCallPaths);

/// Hands over each node but the first with its names, joined by ";".
void visitNamedPaths(const Definitions& definitions, const CallTree& tree,
                     const std::function<void(std::string_view, const PathNode&)>& visit,
                     const std::stop_token& stop = {});

/// The path of one call, as PathKind::Launch has it.
CallPath queryCallPath(const Trace& trace, CallId id);

/// The kept calls whose path is `path`, or with `anyStart` ends with it.
Instances queryPathInstances(const Trace& trace, const Scope& scope, const CallPath& path, bool anyStart,
                             const std::stop_token& stop = {});

} // namespace warpline
