// Compares the data of two stored checks of one type, a chunk at a time.
#pragma once

#include "model/values/elements.h"
#include "model/values/value_reader.h"

namespace warpline::values {

/// The base's and the new run's, each at its check.
using ReaderPair = std::array<const RankReader*, 2>;

/// One for each slot of the task arena, of about 4 MiB once it is used.
using DecoderPool = std::vector<std::array<ChunkDecoder, 2>>;

struct PairErrors {
    ElementErrors errors;
    std::array<bool, 2> damaged{}; ///< A chunk of that side was passed over.
};

/// Of the part that both have. Throws Cancelled.
PairErrors compareCheckData(const ReaderPair& readers, DecoderPool& decoders, const ComparisonOptions& options,
                            std::size_t mostListed);

} // namespace warpline::values
