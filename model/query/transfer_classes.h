// GPU copies by direction and size. It takes whole copies that start in the scope.
#pragma once

#include "model/query/gpu.h"
#include "model/query/listing.h"

#include <compare>

namespace warpline {

struct TransferSplit {
    bool byDirection = true;
    bool bySize = false;
};

/// Only the fields of the split are set.
struct TransferClass {
    Direction direction = Direction::Unknown;
    std::optional<std::uint64_t> size; ///< See sizeClassOf(). Empty if the trace does not say.

    auto operator<=>(const TransferClass&) const = default;
};

struct TransferClassStatistics {
    TransferClass key;
    std::uint64_t count = 0;
    Nanoseconds total{};

    /// Of the copies whose size is known.
    std::uint64_t sized = 0;
    std::uint64_t bytes = 0;
    Nanoseconds sizedTotal{};
};

/// By key.
std::vector<TransferClassStatistics> queryTransferClasses(const Trace& trace, const Scope& scope, TransferSplit split,
                                                          const std::stop_token& stop = {});

TransferClass transferClassOf(const Operation& copy, TransferSplit split);

/// A copy without a box of its own is stood for by the call that made it, and left out if there is none.
Listing listTransfers(const Trace& trace, const Scope& scope, TransferSplit split, const TransferClass& key,
                      const std::stop_token& stop = {});

/// The copies without a box that start while `call` is the innermost of its thread. It looks at the first few thousand.
std::vector<Operation> queryCopiesInside(const Trace& trace, const Call& call);

} // namespace warpline
