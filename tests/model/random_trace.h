// A seeded random trace, with a plain record of what went into it. The record is the oracle for every query.
#pragma once

#include "model/query/scope.h"
#include "model/query/trace.h"
#include "model/trace/operations.h"

#include <optional>
#include <random>

namespace warpline::test {

/// Nanoseconds since the first event.
using Time = std::int64_t;

struct TrueCall {
    std::string function; ///< Its raw name; for a copy, its direction.
    Time start = 0;
    Time end = 0;
    std::uint32_t depth = 0;
};

struct TrueLane {
    LaneId id;
    std::uint32_t rank = 0;
    std::vector<TrueCall> calls; ///< In order of entry.
};

struct TrueOperation {
    LaneId lane;
    std::uint32_t rank = 0;
    TrueCall call;
    Direction direction = Direction::Unknown; ///< Unknown for a kernel.
    std::uint64_t amount = 0; ///< A copy's bytes, or a kernel's blocks.
    Time launch = 0;
    TrueCall launchCall;
};

struct TrueMessage {
    std::uint32_t sender = 0;
    std::uint32_t receiver = 0;
    std::string communicator;
    std::uint32_t tag = 0;
    std::uint64_t bytes = 0; ///< Its place in the list, plus one.
    Time sent = 0;
    Time received = 0;
    TrueCall sendCall;
    TrueCall postCall;
    TrueCall receiveCall;
};

/// One rank's part in a collective, or one file operation.
struct TruePart {
    std::uint32_t rank = 0;
    std::string operation;
    std::string object; ///< The communicator or the file.
    std::size_t instance = 0;
    std::uint64_t bytes = 0;
    TrueCall call;
};

struct TrueSample {
    LocationId location = LocationId::None;
    std::uint32_t rank = 0;
    Time time = 0;
    double value = 0;
};

struct Truth {
    std::uint32_t ranks = 0;
    Time duration = 0;
    std::vector<TrueLane> lanes;
    std::vector<TrueOperation> operations;
    std::vector<TrueMessage> messages;
    std::vector<TruePart> collectives;
    std::vector<TruePart> io;
    std::vector<TrueSample> samples;
};

/// Each rank has a master thread that takes `steps` shared steps, a worker of up to 16 times as many calls, and two
/// streams. Locations are numbered as Definitions orders them.
Truth writeRandomTrace(const std::filesystem::path& folder, unsigned seed, int steps);

struct RandomTrace {
    Truth truth;
    Trace trace;
    std::vector<Scope> scopes; ///< The whole trace, then windows of all sizes, some on events' edges, some filtered.

    /// The name under which the truth knows a function.
    std::string nameOf(FunctionId function) const;
};

/// A few traces from tiny to large, written on first use.
const std::vector<RandomTrace>& randomTraces();

/// Checks each scope of each trace, and stops at the first that fails.
void forEachScope(const std::function<void(const RandomTrace&, const Scope&)>& check);

/// The same, and then scopes that use every part of a Filter. In their traces the user has a group "Mine".
void forEachFilteredScope(const std::function<void(const RandomTrace&, const Scope&)>& check);

Group builtInGroupOf(const std::string& name);

/// In the traces that have the user's group.
std::string shownGroupOf(const std::string& name);

/// By name and length, whatever its rank.
bool keepsTrueCall(const Scope& scope, const TrueCall& call);
bool keepsTrueMessage(const Scope& scope, const TrueMessage& message);
bool keepsCommunicator(const Scope& scope, const std::string& name);
bool keepsRank(const Scope& scope, std::uint32_t rank);
bool keepsName(const Scope& scope, const std::string& name);
bool startsIn(const Scope& scope, Time time);
bool overlaps(const Scope& scope, const TrueCall& call);
std::string describe(const Scope& scope);

} // namespace warpline::test
