// Point-to-point messages by size, tag or communicator. A message belongs to the window of its send record.
#pragma once

#include "model/query/listing.h"
#include "model/query/messages.h"

namespace warpline {

enum class MessageSplit : std::uint8_t { Size, Tag, Communicator };

struct MessageClassStatistics {
    std::uint64_t key = 0; ///< See sizeClassOf(); or the tag; or the communicator's index.
    std::uint64_t count = 0; ///< Sent, matched or not.
    std::uint64_t bytes = 0;

    /// Of those that have a time: they are matched, and not received before they are sent.
    std::uint64_t timed = 0;
    std::uint64_t timedBytes = 0;
    Nanoseconds total{};
    Nanoseconds min = Nanoseconds::max();
    Nanoseconds max{};
};

/// By key.
std::vector<MessageClassStatistics> queryMessageClasses(const Trace& trace, const Scope& scope, MessageSplit split,
                                                        const std::stop_token& stop = {});

std::uint64_t messageClassOf(const Message& message, MessageSplit split);

/// One without a time is the longest only if none has one.
Listing listMessageClass(const Trace& trace, const Scope& scope, MessageSplit split, std::uint64_t key,
                         const std::stop_token& stop = {});

} // namespace warpline
