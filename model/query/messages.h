// Point-to-point messages. A message belongs to the window of its send record. A filter keeps it if it keeps both
// ranks, and the function of the sending or of the receiving call.
#pragma once

#include "model/query/calls.h"

namespace warpline {

struct Message {
    MessageId id; ///< Names the sending location.
    ProcessId sender = ProcessId::None;
    ProcessId receiver = ProcessId::None;
    LocationId receiverLocation = LocationId::None; ///< None if no receive matches.
    CommunicatorId communicator = CommunicatorId::None;
    std::uint32_t tag = 0;
    std::uint64_t bytes = 0;
    Nanoseconds sendTime{};
    Nanoseconds receiveTime{}; ///< When the receive completed. Before `sendTime` where clocks disagree.
    std::optional<CallId> sendCall; ///< The calls that posted and completed each end.
    std::optional<CallId> sendDoneCall;
    std::optional<CallId> receivePostCall;
    std::optional<CallId> receiveCall;

    bool matched() const { return receiverLocation != LocationId::None; }
};

Message queryMessage(const Trace& trace, MessageId id);

struct LinesQuery {
    Scope scope;
    std::size_t limit = 0; ///< About the most lines that are wanted.
    int densityBins = 0;
};

struct MessageLine {
    MessageId id;
    LocationId receiver = LocationId::None;
    Nanoseconds sendTime{};
    Nanoseconds receiveTime{};
};

struct MessageLines {
    /// All matched messages that cross the range, or else a sample that stays put under panning and only gains
    /// lines when zooming in.
    std::vector<MessageLine> lines;
    std::uint64_t total = 0; ///< How many cross the range. Exact.
    std::vector<float> density; ///< If thinned: sends in each of `densityBins` slices, estimated from a larger sample.
};

MessageLines queryMessageLines(const Trace& trace, const LinesQuery& query, const std::stop_token& stop = {});

struct PairStatistics {
    ProcessId sender = ProcessId::None;
    ProcessId receiver = ProcessId::None;
    std::uint64_t count = 0; ///< Sent, matched or not.
    std::uint64_t bytes = 0;
    std::uint64_t unmatched = 0;
};

/// By sender, then receiver.
std::vector<PairStatistics> queryMessagePairs(const Trace& trace, const Scope& scope, const std::stop_token& stop = {});

/// Hands over each matched message in order of sending, holding none of them.
void visitMessages(const Trace& trace, const Scope& scope, const std::function<void(const Message&)>& visit,
                   const std::stop_token& stop = {});

} // namespace warpline
