// Location groups become processes in rank order, and locations become their threads, streams and counters.
#include "model/import/otf2/catalogue.h"

#include "model/import/otf2/converted.h"
#include "model/import/otf2/extension.h"

#include <fmt/core.h>
#include <re2/re2.h>

#include <algorithm>

namespace warpline::otf2 {
namespace {

/// An accelerator's group belongs to the process that created it.
OTF2_LocationGroupRef processGroupOf(const GlobalDefinitions& all, OTF2_LocationGroupRef group)
{
    for (std::size_t steps = 0; steps < all.locationGroups.size(); ++steps) {
        const auto entry = all.locationGroups.find(group);
        if (entry == all.locationGroups.end() || entry->second.type == OTF2_LOCATION_GROUP_TYPE_PROCESS
            || !all.locationGroups.contains(entry->second.creatorRef))
            break;
        group = entry->second.creatorRef;
    }
    return group;
}

Location locationOf(const GlobalDefinitions& all, OTF2_LocationRef reference, ProcessId process)
{
    const GlobalDefinitions::Location& defined = all.locations.at(reference);
    Location location{all.text(defined.name), LocationKind::Thread, process};
    if (defined.type == OTF2_LOCATION_TYPE_METRIC)
        location.kind = LocationKind::Counters;
    if (defined.type == OTF2_LOCATION_TYPE_ACCELERATOR_STREAM) {
        location.kind = LocationKind::Stream;
        static const RE2 pattern(R"((CUDA|HIP|MIC) ?\[(\d{1,9}):(\d{1,18})\](.*))");
        static const RE2 ofDevice(R"(CUDA\[(\d{1,9})\] (.+))");
        static const RE2 ofOpenCl(R"(OpenCL\[(\d{1,9}):(\d{1,18})\])");
        std::string api;
        std::string rest;
        if (RE2::FullMatch(location.name, pattern, &api, &location.device, &location.stream, &rest)) {
            location.name = fmt::format("{} {} · stream {}{}", api == "MIC" ? api : "GPU", location.device,
                                        location.stream, rest);
        } else if (RE2::FullMatch(location.name, ofOpenCl, &location.device, &location.stream)) {
            location.name = fmt::format("OpenCL device {} · queue {}", location.device, location.stream);
        } else if (RE2::FullMatch(location.name, ofDevice, &location.device, &rest)) {
            location.name = fmt::format("GPU {} · {}", location.device, rest);
        }
    }
    if (location.name.empty()) {
        constexpr std::array kinds{"Thread", "Stream", "Counters"};
        location.name
            = fmt::format("{} {}", kinds[indexOf(location.kind)], reference >> 32 ? reference >> 32 : reference);
    }
    return location;
}

/// The location that each extra lane belongs to. A claim that makes no sense leaves the lane a location of its own.
std::map<OTF2_LocationRef, OTF2_LocationRef> ownersOfLanes(const GlobalDefinitions& all)
{
    std::map<OTF2_LocationRef, OTF2_LocationRef> claims;
    for (const auto& [key, owner] : all.locationProperties) {
        if (all.text(key.second) == extension::laneOf)
            claims[key.first] = owner;
    }
    std::map<OTF2_LocationRef, OTF2_LocationRef> owners;
    for (const auto& [lane, owner] : claims) {
        if (all.locations.contains(lane) && all.locations.contains(owner) && !claims.contains(owner)
            && all.locations.at(lane).type == all.locations.at(owner).type
            && all.locations.at(lane).groupRef == all.locations.at(owner).groupRef)
            owners[lane] = owner;
    }
    return owners;
}

using ReferencedLocation = std::pair<Location, OTF2_LocationRef>;

/// Threads are defined as they happen to start. Names that differ only in a final number go by that number, and such
/// families stay in the order of their first members, which keeps the main thread on top.
void sortLocations(std::vector<ReferencedLocation>& locations)
{
    using Family = std::pair<ProcessId, std::string>;
    const auto familyOf = [](const Location& location) {
        return Family(location.process, location.name.substr(0, location.name.find_last_not_of("0123456789") + 1));
    };
    std::map<Family, std::size_t> families;
    std::unordered_map<OTF2_LocationRef, std::size_t> familyNumbers;
    for (const auto& [location, reference] : locations)
        familyNumbers[reference] = families.try_emplace(familyOf(location), families.size()).first->second;
    std::ranges::stable_sort(locations, {}, [&](const ReferencedLocation& entry) {
        const Location& location = entry.first;
        return std::tuple(location.process, location.kind, location.device, static_cast<std::uint64_t>(location.stream),
                          familyNumbers[entry.second], location.name.size(), std::string_view(location.name));
    });
}

/// What a converted archive says about a location.
struct StatedPlace {
    std::map<std::string_view, std::uint64_t> numbers;
    std::map<std::string_view, std::string> texts;
};

/// Gives the locations of a converted archive their own names, numbers and order, and returns the placeholders.
std::vector<ReferencedLocation> restoreLocations(const GlobalDefinitions& all,
                                                 std::vector<ReferencedLocation>& locations,
                                                 std::vector<Process>& processes)
{
    std::unordered_map<OTF2_LocationRef, StatedPlace> stated;
    for (const auto& [key, number] : all.locationProperties)
        stated[key.first].numbers[all.text(key.second)] = number;
    for (const auto& [key, text] : all.locationTexts)
        stated[key.first].texts[all.text(key.second)] = all.text(text);
    for (Process& process : processes)
        process.absent = true;

    std::vector<ReferencedLocation> placeholders;
    for (auto& [location, reference] : std::exchange(locations, {})) {
        StatedPlace& place = stated[reference];
        Process& process = processes[indexOf(location.process)];
        location.name = place.texts.try_emplace(extension::shownName, location.name).first->second;
        process.name = place.texts.try_emplace(extension::processName, process.name).first->second;
        location.device = place.numbers.try_emplace(extension::deviceNumber, -1).first->second;
        location.stream = place.numbers.try_emplace(extension::streamNumber, -1).first->second;
        const bool keepsPlace = place.numbers.contains(extension::placeholder);
        process.absent &= keepsPlace;
        (keepsPlace ? placeholders : locations).emplace_back(std::move(location), reference);
    }
    std::ranges::stable_sort(locations, {}, [&](const ReferencedLocation& entry) {
        return std::tuple(entry.first.process, entry.first.kind, stated[entry.second].numbers[extension::position]);
    });
    return placeholders;
}

} // namespace

void catalogueLocations(Catalogue& catalogue, Source& source)
{
    const GlobalDefinitions& all = catalogue.global;
    Definitions& definitions = source.definitions;
    std::map<OTF2_LocationGroupRef, ProcessId> processes;
    std::map<OTF2_SystemTreeNodeRef, NodeId> nodes;

    const auto addProcess = [&](OTF2_LocationGroupRef reference, bool ranked) {
        const std::size_t rank = processes.size();
        if (!processes.try_emplace(reference, static_cast<ProcessId>(rank)).second)
            return;
        const auto group = all.locationGroups.find(reference);
        const bool defined = group != all.locationGroups.end();
        const auto nodeRef = defined ? group->second.nodeRef : OTF2_UNDEFINED_SYSTEM_TREE_NODE;
        const auto [node, added] = nodes.try_emplace(nodeRef, static_cast<NodeId>(nodes.size()));
        if (added)
            definitions.nodes.push_back({catalogue.describe(OTF2_TYPE_NONE, nodeRef)});
        std::string name = defined ? all.text(group->second.name) : "";
        if (ranked || name.empty())
            name = fmt::format("{} {}", ranked ? "Rank" : "Process", rank);
        definitions.processes.push_back({name, node->second});
    };

    if (const auto world = all.paradigmLocations.find(OTF2_PARADIGM_MPI); world != all.paradigmLocations.end()) {
        for (const OTF2_LocationRef member : world->second) {
            if (const auto location = all.locations.find(member); location != all.locations.end())
                addProcess(processGroupOf(all, location->second.groupRef), true);
        }
    }
    std::set<OTF2_LocationGroupRef> inhabited;
    for (const auto& [reference, location] : all.locations)
        inhabited.insert(processGroupOf(all, location.groupRef));
    for (const OTF2_LocationGroupRef group : inhabited)
        addProcess(group, false);

    std::vector<ReferencedLocation> locations;
    const auto owners = ownersOfLanes(all);
    for (const auto& [reference, location] : all.locations) {
        if (!owners.contains(reference))
            locations.emplace_back(locationOf(all, reference, processes[processGroupOf(all, location.groupRef)]),
                                   reference);
    }
    catalogue.converted = std::ranges::any_of(all.locationProperties, [&](const auto& property) {
        return all.text(property.first.second) == extension::position;
    });
    std::vector<ReferencedLocation> placeholders;
    if (catalogue.converted)
        placeholders = restoreLocations(all, locations, definitions.processes);
    else
        sortLocations(locations);
    for (auto& [location, reference] : locations) {
        catalogue.locations[reference] = static_cast<LocationId>(definitions.locations.size());
        catalogue.locationReferences.push_back(reference);
        catalogue.processes.push_back(location.process);
        definitions.locations.push_back(std::move(location));
    }
    for (const auto& [location, reference] : placeholders) {
        catalogue.placeholders[reference] = static_cast<LocationId>(catalogue.processes.size());
        catalogue.processes.push_back(location.process);
    }
    for (const auto& [lane, owner] : owners) {
        if (catalogue.placeholders.contains(owner))
            continue;
        const LocationId id = catalogue.locations.at(owner);
        catalogue.locations[lane] = id;
        catalogue.extraLanes[id].push_back(lane);
    }
}

} // namespace warpline::otf2
