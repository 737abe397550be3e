// What the replay of a lane hands to a writer. Times are those of the source.
#pragma once

#include "model/index/layout.h"
#include "model/trace/definitions.h"

#include <algorithm>
#include <optional>
#include <vector>

namespace warpline::convert {

struct FactValue {
    StringId name;
    ValueType type;
    std::uint64_t bits;
};

/// The start of a call, a kernel, a copy or a mark.
struct Opening {
    FunctionId function = FunctionId::None;
    std::uint64_t time = 0;
    bool resumes = false; ///< It goes on with a task that was suspended.
    std::optional<OperationRow> work; ///< Its `duration` is zero unless the cut ends its box early.
    std::uint64_t link = 0; ///< Shared by a call and all that it launched. Unique in the trace; zero for none.
    LocationId launcher = LocationId::None; ///< Of work with a link.
    std::uint64_t launchTime = 0;
    std::vector<FactValue> facts;
};

/// The halves of a request come in pairs. The comments say what `object`, `detail` and `extra` are.
enum class StepKind : std::uint8_t {
    Send, ///< Communicator, tag, and whether the message is received.
    CompleteSend,
    PostReceive,
    Receive, ///< Communicator and tag.
    BeginCollective,
    EndCollective, ///< Communicator, the operation's name and the bytes received. `peer` is the root.
    BeginIo, ///< The names of the file and the operation.
    EndIo, ///< Likewise.
    OneSided, ///< The window's name and the OneSidedKind.
    BeginCopy, ///< One that a thread makes, and that has no box. Function, Direction, and whether `bytes` is known.
    EndCopy,
    Sample, ///< The counter, and the bits of its value.
};

/// Something that happens at one instant, in the call that is then on top.
struct Step {
    StepKind kind{};
    std::uint64_t id = 0; ///< The same on all steps of one message, collective, file operation or copy.
    bool blocking = false; ///< A message's end has no other half; a collective nests with the calls.
    ProcessId peer = ProcessId::None;
    std::uint64_t object = 0;
    std::uint64_t detail = 0;
    std::uint64_t bytes = 0;
    std::uint64_t extra = 0;

    /// Above zero, and different for a message's two sides, a collective and the rest.
    std::uint64_t request() const { return id * 4 + std::min<std::uint64_t>(indexOf(kind) / 2, 3) + 1; }
};

/// Calls nest, and times never decrease.
class LaneSink {
public:
    virtual ~LaneSink() = default;

    virtual void enter(const Opening& opening) = 0;
    virtual void leave(FunctionId function, std::uint64_t time, bool suspends) = 0;
    virtual void step(std::uint64_t time, const Step& step) = 0;
};

} // namespace warpline::convert
