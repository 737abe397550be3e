// Everything about a trace that is small enough to hand out whole: what ran where, and what the ids mean.
// All text is valid UTF-8, but it comes from the trace: never treat it as markup or as a command.
#pragma once

#include "model/trace/group.h"
#include "model/trace/ids.h"
#include "model/trace/problems.h"

#include <algorithm>
#include <optional>
#include <string>
#include <vector>

namespace warpline {

/// 0xRRGGBB.
using Color = std::uint32_t;

struct GroupStyle {
    std::string name;
    std::optional<Color> color; ///< Only if the user chose one.
};

inline std::vector<GroupStyle> builtInGroups()
{
    std::vector<GroupStyle> groups;
    for (std::size_t i = 0; i < groupCount; ++i)
        groups.push_back({std::string(groupName(static_cast<Group>(i)))});
    return groups;
}

/// A name in a group. A kernel and a host function may share a name; they are two functions.
struct Function {
    std::string rawName; ///< As in the trace.
    std::string name; ///< Demangled. May be tens of kilobytes long.
    std::string shortName; ///< For labels: no return type, namespaces or parameters; long templates folded.
    Group group = Group::Application; ///< What kind of thing it is. Always a built-in group.
    std::string file;
    std::uint32_t line = 0;
    bool used = false; ///< False if no event refers to it; its texts are then empty.
    std::optional<Group> userGroup;
    std::optional<Color> color;

    /// The group that it is listed, summed and coloured under: a place in Definitions::groups.
    Group shownGroup() const { return userGroup.value_or(group); }
};

struct Node {
    std::string name;
};

/// A process. Its id is its rank: the world rank, or the process order where there is no MPI.
struct Process {
    std::string name; ///< For display: "Rank 3" under MPI, else the trace's own name.
    NodeId node{};
    bool absent = false; ///< It was not opened. It only keeps the place of its rank.
};

enum class LocationKind : std::uint8_t { Thread, Stream, Counters };

struct Location {
    std::string name; ///< For display: "Master thread", "GPU 0 · stream 7".
    LocationKind kind = LocationKind::Thread;
    ProcessId process{};
    std::int64_t device = -1; ///< Streams only; negative if the trace does not say.
    std::int64_t stream = -1;
    std::uint32_t lanes = 0; ///< Zero if it has no calls.
    std::uint64_t events = 0;
};

struct Communicator {
    std::string name; ///< Never empty, and unique in the trace.
    bool self = false; ///< Each process has one of its own.
};

enum class ValueType : std::uint8_t { Unsigned, Signed, Real, Text };

struct Counter {
    std::string name;
    std::string unit;
    std::string scope; ///< What it measures, if that is not the location that recorded it.
    ValueType type = ValueType::Unsigned;
    double scale = 1; ///< Recorded values times this are in `unit`.
    bool accumulated = false; ///< Each value includes the earlier ones.
    bool looksBack = false; ///< A value holds since the sample before, rather than until the next.
};

/// A note that came with the trace, or one of the user's.
struct Marker {
    TimeRange range;
    std::string category;
    std::string text;
    std::string scope; ///< Empty for the whole trace.
    bool own = false; ///< The user's.

    bool operator==(const Marker&) const = default;
};

/// What to open of a trace that is too large to open whole. Ids and time zero stay those of the whole.
struct TracePart {
    std::string ranks; ///< As parseRanks() reads it. Empty means all. The others are absent.
    std::optional<Nanoseconds> from;
    std::optional<Nanoseconds> to;

    bool isTimeRange() const { return from || to; }
    bool isWhole() const { return ranks.empty() && !isTimeRange(); }
    bool operator==(const TracePart&) const = default;
};

struct Definitions {
    std::string format; ///< "otf2".
    std::string title; ///< A short name for the run, from its folder or file.
    std::string creator;
    Nanoseconds duration{};
    std::uint64_t events = 0;
    std::uint64_t messages = 0; ///< Sent ones, matched or not.
    std::uint64_t kernels = 0;
    std::uint64_t copies = 0;

    /// A preview: it has calls of some locations, and as yet no messages, launch links, overview or problems. Ranks of
    /// which nothing has been read are absent, and `duration` may still grow. Ids are those of the finished trace.
    bool loading = false;
    TracePart part;

    std::vector<GroupStyle> groups = builtInGroups(); ///< The user's own follow the built-in ones.
    std::vector<Function> functions;
    std::vector<Node> nodes;
    std::vector<Process> processes;
    std::vector<Location> locations; ///< Ordered by process; in each, threads, then streams, then counters.
    std::vector<Communicator> communicators;
    std::vector<Counter> counters;
    std::vector<std::string> strings;
    std::vector<Marker> markers;
    std::vector<Problem> problems;

    const GroupStyle& operator[](Group id) const { return groups[indexOf(id)]; }
    const Function& operator[](FunctionId id) const { return functions[indexOf(id)]; }
    const Node& operator[](NodeId id) const { return nodes[indexOf(id)]; }
    const Process& operator[](ProcessId id) const { return processes[indexOf(id)]; }
    const Location& operator[](LocationId id) const { return locations[indexOf(id)]; }
    const Communicator& operator[](CommunicatorId id) const { return communicators[indexOf(id)]; }
    const Counter& operator[](CounterId id) const { return counters[indexOf(id)]; }
    const std::string& operator[](StringId id) const { return strings[indexOf(id)]; }

    std::size_t presentProcesses() const { return std::ranges::count(processes, false, &Process::absent); }

    /// From the first event to the last, which is included.
    TimeRange runRange() const { return {{}, duration + Nanoseconds{1}}; }

    /// The default window: what was opened of the run.
    TimeRange wholeRange() const
    {
        const Nanoseconds end = std::min(runRange().to, part.to.value_or(Nanoseconds::max()));
        return {std::min(part.from.value_or(Nanoseconds{}), end - Nanoseconds{1}), end};
    }

    /// "Rank 2 · GPU 0 · stream 7".
    std::string fullName(LocationId id) const { return (*this)[(*this)[id].process].name + " · " + (*this)[id].name; }
};

} // namespace warpline
