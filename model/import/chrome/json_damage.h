// Finds the way past text that cannot be repaired, and counts repairs and losses with their place in the file.
#pragma once

#include "model/import/chrome/json_input.h"
#include "model/import/chrome/json_repair.h"

namespace warpline::chrome {

/// The length of the damaged text that `text` starts with: up to the next event, or to what may be the start of one.
std::size_t lengthOfDamage(std::string_view text);

/// Counts what was found in a stretch of text that starts at `place`.
struct RepairLog {
    ProblemLog& problems;
    const std::filesystem::path& file;
    TextPlace place;
    std::string_view text;

    void add(const Repair& repair, std::uint64_t count = 1) const;
    void addRepairs(const RepairedValue& value, std::size_t start) const;
    void addDamage(std::size_t start, std::size_t length) const;
    void addSeparator(std::size_t offset, std::size_t commas, std::size_t expected) const;
    [[noreturn]] void refuseNesting(std::size_t offset) const;
};

/// The events in the log's text as a valid JSON array.
std::string repairedBatch(const RepairLog& log);

/// In text that runs to the end of the file, the place of the bracket that closes the events.
std::optional<std::size_t> findEndOfEvents(std::string_view text, bool withinObject);

} // namespace warpline::chrome
