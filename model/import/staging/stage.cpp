// Stage: the definitions that importers add while they read.
#include "model/import/staging/stage.h"

#include "model/trace/names.h"

#include <fmt/core.h>

namespace warpline {
namespace {

/// Returns the id of `key`, which is the next one if `add` had to be called.
template <class Id, class Add>
Id idOfKey(std::unordered_map<std::string, Id>& ids, std::string key, Add&& add)
{
    const auto [entry, added] = ids.try_emplace(std::move(key), static_cast<Id>(ids.size()));
    if (added)
        add(entry->first);
    return entry->second;
}

} // namespace

Stage::Stage(std::filesystem::path scratch, std::uint64_t bytes, const OpenOptions& options)
    : m_scratch(std::move(scratch))
    , m_options(options)
    , m_progress(options)
    , m_spool(std::make_unique<Spool>(m_scratch / "spool"))
{
    m_progress.beginStage(1, bytes);
}

std::string Stage::valid(std::string_view text)
{
    std::string result = validText(text);
    m_problems.add(
        ProblemKind::InvalidText, [&] { return fmt::format("{:.200}", result); }, result == text ? 0 : 1);
    return result;
}

FunctionId Stage::function(std::string_view name, Group group, std::string_view file, std::uint32_t line)
{
    const std::scoped_lock lock(m_mutex);
    return idOfKey(m_functions, static_cast<char>(group) + valid(name), [&](const std::string& key) {
        m_definitions.functions.push_back(
            {.rawName = key.substr(1), .group = group, .file = valid(file), .line = line});
    });
}

StringId Stage::string(std::string_view text)
{
    const std::scoped_lock lock(m_mutex);
    return idOfKey(m_strings, valid(text), [](const std::string& /*key*/) {});
}

CommunicatorId Stage::communicator(std::string_view name, bool self)
{
    const std::scoped_lock lock(m_mutex);
    return idOfKey(m_communicators, valid(name.empty() ? "(unnamed)" : name), [&](const std::string& key) {
        m_definitions.communicators.push_back({key, self});
    });
}

CounterId Stage::counter(const Counter& counter)
{
    const std::scoped_lock lock(m_mutex);
    const auto key = fmt::format("{}\n{}\n{}\n{} {} {} {}", counter.name, counter.unit, counter.scope,
                                 indexOf(counter.type), counter.scale, counter.accumulated, counter.looksBack);
    return idOfKey(m_counters, key, [&](const std::string& /*key*/) {
        Counter& added = m_definitions.counters.emplace_back(counter);
        for (std::string* text : {&added.name, &added.unit, &added.scope})
            *text = valid(*text);
    });
}

TrackId Stage::addTrack()
{
    const std::scoped_lock lock(m_mutex);
    m_places.emplace_back();
    return static_cast<TrackId>(m_places.size() - 1);
}

StagedProcessId Stage::addProcess(const StagedProcess& process)
{
    const std::scoped_lock lock(m_mutex);
    m_processes.push_back({process.rank, valid(process.name), valid(process.node), process.showsName});
    return static_cast<StagedProcessId>(m_processes.size() - 1);
}

void Stage::place(TrackId track, TrackPlace place)
{
    const std::scoped_lock lock(m_mutex);
    place.location.name = valid(place.location.name);
    place.shift = std::clamp(place.shift, -stagedTimeLimit, stagedTimeLimit);
    m_places[indexOf(track)] = std::move(place);
}

void Stage::addMarker(Marker marker)
{
    const std::scoped_lock lock(m_mutex);
    for (std::string* text : {&marker.category, &marker.text, &marker.scope})
        *text = valid(*text);
    m_definitions.markers.push_back(std::move(marker));
}

void Stage::addProblems(const ProblemLog& problems)
{
    const std::scoped_lock lock(m_mutex);
    m_problems.merge(problems);
}

void Stage::setCreator(std::string_view creator)
{
    const std::scoped_lock lock(m_mutex);
    m_definitions.creator = valid(creator);
}

} // namespace warpline
