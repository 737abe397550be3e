// Turns the text of a batch into events.
#pragma once

#include "model/import/chrome/json_framer.h"

#include <memory>

namespace warpline::chrome {

/// Keeps its buffers from batch to batch.
class BatchParser {
public:
    BatchParser();
    ~BatchParser();

    /// The events live until the next call, and no longer than the batch's text.
    std::span<const Event> parse(Batch& batch, const std::filesystem::path& file, ProblemLog& problems);

private:
    class Reader;
    std::unique_ptr<Reader> m_reader;
};

} // namespace warpline::chrome
