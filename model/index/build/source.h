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
        const auto [entry, added] = m_ids.try_emplace(std::string(text), static_cast<StringId>(m_next));
        m_next += added ? m_step : 0;
        return entry->second;
    }

    /// From now on, of each `members` ids only one is this table's to give.
    void shareIds(std::size_t member, std::size_t members)
    {
        m_next += member;
        m_step = members;
    }

    /// Takes in the list() of a table with which this one shares its ids. Nothing is interned afterwards.
    void adopt(const std::vector<std::string>& texts)
    {
        m_next = std::max(m_next, texts.size());
        for (std::size_t id = 0; id < texts.size(); ++id) {
            if (!texts[id].empty()
                && indexOf(m_ids.try_emplace(texts[id], static_cast<StringId>(id)).first->second) != id)
                m_twins.emplace_back(texts[id], static_cast<StringId>(id));
        }
    }

    /// Empty where an id was not given.
    std::vector<std::string> list() const
    {
        const std::scoped_lock lock(m_mutex);
        std::vector<std::string> texts(m_next);
        for (const auto& [text, id] : m_ids)
            texts[indexOf(id)] = text;
        for (const auto& [text, id] : m_twins)
            texts[indexOf(id)] = text;
        return texts;
    }

private:
    mutable std::mutex m_mutex;
    std::unordered_map<std::string, StringId> m_ids;
    std::vector<std::pair<std::string, StringId>> m_twins; ///< Further ids that other tables gave the same texts.
    std::size_t m_next = 0;
    std::size_t m_step = 1;
};

class Source {
public:
    virtual ~Source() = default;

    /// The work of reading a location, in the unit that read() passes to LocationBuilder::progress().
    virtual std::uint64_t weight(LocationId location) const = 0;

    /// Interns every text that events can name, in an order that is the same in each process that shares the reading.
    virtual void internAllTexts() { }

    /// Called once for each location, on several threads at once.
    virtual void read(LocationId location, LocationBuilder& builder) = 0;

    /// The builder adds what it counts, each function's readable names, the strings and the problems.
    Definitions definitions;
    StringTable strings;
    ProblemLog problems;
};

} // namespace warpline
