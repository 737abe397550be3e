// What an importer hands to the builder: definitions up front, then each location's events on demand.
#pragma once

#include "model/trace/definitions.h"

#include <mutex>
#include <unordered_map>

namespace warpline {

class LocationBuilder;

/// Gives equal texts the same id. Thread-safe.
class StringTable {
public:
    StringId intern(std::string_view text)
    {
        const std::scoped_lock lock(m_mutex);
        return m_ids.try_emplace(std::string(text), static_cast<StringId>(m_ids.size())).first->second;
    }

    std::vector<std::string> list() const
    {
        std::vector<std::string> texts(m_ids.size());
        for (const auto& [text, id] : m_ids)
            texts[indexOf(id)] = text;
        return texts;
    }

private:
    std::mutex m_mutex;
    std::unordered_map<std::string, StringId> m_ids;
};

class Source {
public:
    virtual ~Source() = default;

    /// The work of reading a location, in the unit that read() passes to LocationBuilder::progress().
    virtual std::uint64_t weight(LocationId location) const = 0;

    /// Called once for each location, on several threads at once.
    virtual void read(LocationId location, LocationBuilder& builder) = 0;

    /// The builder adds what it counts, each function's readable names, the strings and the problems.
    Definitions definitions;
    StringTable strings;
    ProblemLog problems;
};

} // namespace warpline
