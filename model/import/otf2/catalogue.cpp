#include "model/import/otf2/catalogue.h"

#include "model/import/otf2/converted.h"
#include "model/import/otf2/extension.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

namespace warpline::otf2 {
namespace {

template <class Map>
const typename Map::mapped_type* entryOf(const Map& map, std::uint64_t reference)
{
    const auto entry = map.find(static_cast<typename Map::key_type>(reference));
    return entry == map.end() ? nullptr : &entry->second;
}

std::vector<LocationId> membersOf(const Catalogue& catalogue, OTF2_GroupRef reference)
{
    const GlobalDefinitions& all = catalogue.global;
    const auto* group = entryOf(all.groups, reference);
    // A communicator may also name the paradigm's list itself.
    const auto* everyone = entryOf(all.paradigmLocations, group ? group->paradigm : std::uint32_t{OTF2_PARADIGM_MPI});
    const auto idOf = [&](OTF2_LocationRef location) {
        const LocationId* id = entryOf(catalogue.locations, location);
        if (!id)
            id = entryOf(catalogue.placeholders, location);
        return id ? *id : LocationId::None;
    };
    std::vector<LocationId> members;
    if (group && group->type == OTF2_GROUP_TYPE_LOCATIONS) {
        std::ranges::transform(group->members, std::back_inserter(members), idOf);
    } else if (everyone && (!group || (group->flags & OTF2_GROUP_FLAG_GLOBAL_MEMBERS) != 0)) {
        std::ranges::transform(*everyone, std::back_inserter(members), idOf);
    } else if (everyone) {
        for (const std::uint64_t rank : group->members)
            members.push_back(rank < everyone->size() ? idOf((*everyone)[rank]) : LocationId::None);
    }
    return members;
}

void catalogueCommunicators(Catalogue& catalogue, Source& source)
{
    const GlobalDefinitions& all = catalogue.global;
    std::set<std::string> names;
    for (const auto& [reference, defined] : all.communicators) {
        const auto* group = entryOf(all.groups, defined.groupRef);
        CommunicatorMeaning meaning{static_cast<CommunicatorId>(source.definitions.communicators.size()),
                                    group && group->type == OTF2_GROUP_TYPE_COMM_SELF};
        meaning.members = membersOf(catalogue, defined.groupRef);
        if (defined.otherGroupRef != OTF2_UNDEFINED_GROUP) {
            meaning.otherMembers = membersOf(catalogue, defined.otherGroupRef);
            for (const LocationId member : meaning.members) {
                if (member != LocationId::None)
                    meaning.processes.insert(catalogue.processOf(member));
            }
        }
        std::string name = all.text(defined.name);
        if (name.empty())
            name = fmt::format("{} {}", meaning.self ? "Self" : "Communicator", reference);
        while (!names.insert(name).second)
            name += fmt::format(" ({})", reference);
        source.definitions.communicators.push_back({name, meaning.self});
        catalogue.communicators.set(reference, std::move(meaning));
    }
    for (const auto& [reference, window] : all.windows) {
        const std::string& name = all.text(window.first);
        catalogue.windows.set(
            reference,
            {source.strings.intern(name.empty() ? fmt::format("Window {}", reference) : name), window.second});
    }
}

bool isKnownMetric(const GlobalDefinitions::MetricMember& member)
{
    return (member.mode & OTF2_METRIC_VALUE_MASK) <= OTF2_METRIC_VALUE_RELATIVE
        && (member.mode & OTF2_METRIC_TIMING_MASK) <= OTF2_METRIC_TIMING_NEXT
        && ((member.type >= OTF2_TYPE_UINT8 && member.type <= OTF2_TYPE_INT64) || member.type == OTF2_TYPE_DOUBLE);
}

Counter counterOf(const GlobalDefinitions& all, const GlobalDefinitions::MetricMember& member)
{
    const ValueType whole = member.type >= OTF2_TYPE_INT8 ? ValueType::Signed : ValueType::Unsigned;
    return {.name = all.text(member.name),
            .unit = all.text(member.unit),
            .type = member.type == OTF2_TYPE_DOUBLE ? ValueType::Real : whole,
            .scale = std::pow(member.base == OTF2_BASE_BINARY ? 2 : 10, static_cast<double>(member.exponent)),
            .accumulated = member.mode == OTF2_METRIC_ACCUMULATED_START || member.mode == OTF2_METRIC_ACCUMULATED_POINT,
            .looksBack = (member.mode & OTF2_METRIC_TIMING_MASK) == OTF2_METRIC_TIMING_LAST};
}

void catalogueMetrics(Catalogue& catalogue, Source& source)
{
    const GlobalDefinitions& all = catalogue.global;
    std::vector<Counter>& counters = source.definitions.counters;
    std::map<std::pair<OTF2_MetricMemberRef, std::string>, CounterId> known;
    const auto add
        = [&](OTF2_MetricRef reference, const std::vector<std::uint32_t>& members, const std::string& scope) {
              std::vector<CounterId> ids;
              for (const OTF2_MetricMemberRef memberRef : members) {
                  const auto* member = entryOf(all.metricMembers, memberRef);
                  const bool usable = member && isKnownMetric(*member);
                  const auto next = usable ? static_cast<CounterId>(counters.size()) : CounterId::None;
                  const auto [entry, added] = known.try_emplace({memberRef, scope}, next);
                  if (added && usable) {
                      counters.emplace_back(counterOf(all, *member)).scope
                          = catalogue.converted ? all.text(member->description) : scope;
                  }
                  ids.push_back(entry->second);
              }
              catalogue.metrics.set(reference, std::move(ids));
          };
    for (const auto& [reference, members] : all.metricClasses)
        add(reference, members, {});
    constexpr std::array scopes{OTF2_TYPE_LOCATION, OTF2_TYPE_LOCATION_GROUP, OTF2_TYPE_NONE, OTF2_TYPE_GROUP};
    for (const auto& [reference, instance] : all.metricInstances) {
        if (const auto* members = entryOf(all.metricClasses, instance.classRef))
            add(reference, *members, catalogue.describe(scopes[std::min(instance.scope, 3U)], instance.scopeRef));
    }
}

Meaning meaningOfKey(extension::Key key)
{
    using extension::Key;
    if (key >= Key::GridX && key <= Key::BlockZ)
        return static_cast<Meaning>(indexOf(Meaning::GridX) + indexOf(key) - indexOf(Key::GridX));
    if (key == Key::Correlation)
        return Meaning::Correlation;
    return key == Key::Bytes ? Meaning::Bytes : Meaning::None;
}

NamedValue namedValue(const std::string& name, StringTable& strings)
{
    for (std::size_t key = 0; key < extension::attributes.size(); ++key) {
        if (name == extension::attributes[key].name)
            return {strings.intern(extension::attributes[key].label), meaningOfKey(static_cast<extension::Key>(key))};
    }
    static const std::map<std::string_view, Meaning> meanings{
        {"CUDA_STREAM_REF", Meaning::Stream},
        {"OPENCL_QUEUE_REF", Meaning::Stream},
        {"callsite id", Meaning::CallSite},
        {"blocks per grid", Meaning::Blocks},
        {"threads per block", Meaning::Threads},
        {"static shared memory", Meaning::StaticShared},
        {"dynamic shared memory", Meaning::DynamicShared},
        {"registers per thread", Meaning::Registers},
        {extension::work, Meaning::Work},
        {extension::direction, Meaning::Direction},
        {extension::sharedBytes, Meaning::SharedBytes},
        {extension::wholeDuration, Meaning::WholeDuration},
        {extension::link, Meaning::Link},
        {extension::task, Meaning::Task},
        {extension::operation, Meaning::Operation},
        {extension::region, Meaning::Region},
        {extension::repeated, Meaning::Repeated},
    };
    const auto known = meanings.find(name);
    return {strings.intern(name), known == meanings.end() ? Meaning::None : known->second};
}

void catalogueNames(Catalogue& catalogue, StringTable& strings)
{
    const GlobalDefinitions& all = catalogue.global;
    for (const auto& [reference, name] : all.attributes)
        catalogue.attributes.set(reference, namedValue(all.text(name), strings));
    for (const auto& [reference, name] : all.parameters)
        catalogue.parameters.set(reference, namedValue(all.text(name), strings));
    for (const auto& [reference, handle] : all.handles) {
        const auto* file = entryOf(all.files, handle.second);
        catalogue.handleFiles.set(reference, strings.intern(all.text(file ? *file : handle.first)));
    }
    for (const std::string_view name : extension::collectiveNames)
        catalogue.collectiveNames.push_back(strings.intern(name));
    for (const std::string_view name : extension::ioNames)
        catalogue.ioNames.push_back(strings.intern(name));
    for (auto* names : {&catalogue.collectiveNames, &catalogue.ioNames})
        names->push_back(strings.intern("unknown"));
}

} // namespace

Catalogue::Catalogue(const GlobalDefinitions& all, Source& source)
    : global(all)
    , definitions(source.definitions)
{
    catalogueLocations(*this, source);
    catalogueRegions(*this, source);
    catalogueCommunicators(*this, source);
    catalogueMetrics(*this, source);
    catalogueNames(*this, source.strings);
}

bool Catalogue::isInFirstGroup(const CommunicatorMeaning& communicator, LocationId location) const
{
    return communicator.processes.contains(definitions[location].process);
}

std::string Catalogue::describe(OTF2_Type type, std::uint64_t reference) const
{
    const auto named = [&](const auto& map, const char* what) {
        const auto* entry = entryOf(map, reference);
        return entry && !global.text(entry->name).empty() ? global.text(entry->name) : std::string(what);
    };
    switch (type) {
    case OTF2_TYPE_NONE:
        return named(global.treeNodes, "Unnamed node");
    case OTF2_TYPE_STRING:
        return global.text(reference);
    case OTF2_TYPE_REGION:
        return named(global.regions, "Unnamed region");
    case OTF2_TYPE_LOCATION_GROUP:
        return named(global.locationGroups, "Unnamed process");
    case OTF2_TYPE_LOCATION:
        if (const LocationId* id = entryOf(locations, reference))
            return definitions.fullName(*id);
        break;
    case OTF2_TYPE_COMM:
        if (const CommunicatorMeaning* communicator = communicators.find(reference))
            return definitions[communicator->id].name;
        break;
    case OTF2_TYPE_IO_FILE:
        if (const auto* name = entryOf(global.files, reference))
            return global.text(*name);
        break;
    case OTF2_TYPE_SOURCE_CODE_LOCATION:
        if (const auto* line = entryOf(global.sourceLines, reference))
            return fmt::format("{}:{}", global.text(line->first), line->second);
        break;
    case OTF2_TYPE_CALLING_CONTEXT:
        if (const auto* context = entryOf(global.callingContexts, reference))
            return describe(OTF2_TYPE_REGION, context->first);
        break;
    default:
        break;
    }
    return fmt::format("Definition {}", reference);
}

} // namespace warpline::otf2
