// One pass over one Chrome file: what its threads share, and what is known once they are done.
#pragma once

#include "model/import/chrome/dialect.h"
#include "model/import/staging/stage.h"

#include <nlohmann/json_fwd.hpp>

namespace warpline::chrome {

/// Like ProblemLog, but an example is the first in the file, whichever thread met it.
class OrderedProblems {
public:
    template <class MakeExample>
    void add(ProblemKind kind, std::uint64_t order, MakeExample&& example, std::uint64_t count = 1)
    {
        Entry& entry = m_entries[kind];
        if (entry.count == 0 || order < entry.order)
            entry = {entry.count, order, example()};
        entry.count += count;
    }

    void merge(const OrderedProblems& other);
    ProblemLog log(const std::filesystem::path& file) const; ///< Each example names the file.

private:
    struct Entry {
        std::uint64_t count = 0;
        std::uint64_t order = 0;
        std::string example;
    };

    std::map<ProblemKind, Entry> m_entries;
};

/// The member of a JSON object as text, or nothing.
std::string memberText(const nlohmann::json& object, const char* name);

class Reading {
public:
    Reading(std::filesystem::path path, Stage& target, const Dialect& rules);
    ~Reading();

    /// Puts the events on tracks. Where `dialects` has one that claims an event, stops and returns that.
    const DialectEntry* translate(std::span<const DialectEntry> dialects = {});

    /// Makes the tracks a part of the trace. Without it, the pass leaves nothing that is shown.
    void commit();

    /// A member beside `traceEvents`, or null.
    nlohmann::json member(std::string_view name) const;

    /// For translators, on any thread. Keys are hashes.
    TrackId track(std::uint64_t row);
    std::optional<StringId> argumentText(std::uint64_t key, std::string_view text, StringId name);
    void addMetadata(const Event& event);
    void addMarker(std::uint64_t order, Marker marker);

    const std::filesystem::path file;
    Stage& stage;
    const Dialect& dialect;
    Spool held;

    /// Complete after translate().
    std::vector<Row> rows; ///< In the order of the file.
    RowMetadata metadata;
    OrderedProblems problems;

private:
    void dropUntimedRows();

    std::mutex m_mutex;
    std::unordered_map<std::uint64_t, TrackId> m_tracks;
    std::unordered_map<std::uint64_t, StringId> m_texts;
    std::unordered_map<StringId, std::size_t> m_bytesOfArgument;
    std::size_t m_textBytes = 0;
    std::multimap<std::uint64_t, Marker> m_markers;
    FileFacts m_facts;
};

/// Gives each row its process and location. `shift` brings the file's times on the common axis.
void placeRows(const Reading& reading, std::int64_t shift);

} // namespace warpline::chrome
