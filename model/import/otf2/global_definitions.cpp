#include "model/import/otf2/global_definitions.h"

#include "model/import/otf2/bytes.h"
#include "model/trace/errors.h"
#include "model/trace/names.h"

#include <fmt/core.h>

namespace warpline::otf2 {
namespace {

using Ref = GlobalDefinitions::Ref;

struct DefinitionCollector {
    GlobalDefinitions& all;
    ProblemLog& problems;

    template <class Map>
    void define(const char* what, Map& map, const typename Map::key_type& key, typename Map::mapped_type value)
    {
        const auto [entry, added] = map.try_emplace(key, value);
        if (!added && entry->second != value) {
            entry->second = std::move(value);
            problems.add(ProblemKind::DuplicateDefinition, [&] { return fmt::format("{} {}", what, key); });
        }
    }

    std::string text(const char* bytes)
    {
        std::string valid = validText(bytes ? bytes : "");
        if (bytes && valid != bytes)
            problems.add(ProblemKind::InvalidText, [&] { return fmt::format("{:.200}", valid); });
        return valid;
    }
};

using Collector = DefinitionCollector&;

/// Converts to any of libotf2's definition callbacks, and calls a `Handler` with the collector and the fields.
template <class Handler>
struct DefinitionCallback {
    explicit DefinitionCallback(Handler /*handler*/) { }

    template <class... Fields>
    using Pointer = OTF2_CallbackCode (*)(void*, Fields...);

    template <class... Fields>
    operator Pointer<Fields...>() const // NOLINT(google-explicit-constructor)
    {
        return [](void* user, Fields... fields) noexcept {
            try {
                Handler{}(*static_cast<DefinitionCollector*>(user), fields...);
                return static_cast<OTF2_CallbackCode>(OTF2_CALLBACK_SUCCESS);
            } catch (const std::exception&) {
                return static_cast<OTF2_CallbackCode>(OTF2_CALLBACK_INTERRUPT);
            }
        };
    }
};

#define WARPLINE_ON(name, ...) OTF2_GlobalDefReaderCallbacks_Set##name##Callback(to, DefinitionCallback(__VA_ARGS__))

void collectPlaces(OTF2_GlobalDefReaderCallbacks* to)
{
    WARPLINE_ON(SystemTreeNode, [](Collector c, Ref self, Ref name, Ref kind, Ref parent) {
        c.define("system tree node", c.all.treeNodes, self, {name, kind, parent});
    });
    WARPLINE_ON(LocationGroup, [](Collector c, Ref self, Ref name, Ref type, Ref node, Ref creator) {
        c.define("location group", c.all.locationGroups, self, {name, type, node, creator});
    });
    WARPLINE_ON(Location, [](Collector c, OTF2_LocationRef self, Ref name, Ref type, auto /*events*/, Ref group) {
        c.define("location", c.all.locations, self, {name, type, group});
    });
    WARPLINE_ON(LocationProperty, [](Collector c, OTF2_LocationRef location, Ref name, Ref type, auto value) {
        if (type == OTF2_TYPE_UINT64 || type == OTF2_TYPE_LOCATION)
            c.all.locationProperties[{location, name}] = value.uint64;
        else if (type == OTF2_TYPE_STRING)
            c.all.locationTexts[{location, name}] = value.stringRef;
    });
    WARPLINE_ON(Group, [](Collector c, Ref self, Ref name, Ref type, Ref paradigm, Ref flags, Ref count, auto members) {
        // These are found by paradigm, never by reference, and EZTrace gives them a reference that is taken.
        if (type != OTF2_GROUP_TYPE_COMM_LOCATIONS)
            return c.define("group", c.all.groups, self, {type, paradigm, flags, {members, members + count}, name});
        // Score-P gives OpenMP a second list, for target devices, which is often empty.
        if (auto& known = c.all.paradigmLocations[paradigm]; count > known.size())
            known.assign(members, members + count);
    });
    WARPLINE_ON(Comm, [](Collector c, Ref self, Ref name, Ref group, auto...) {
        c.define("communicator", c.all.communicators, self, {name, group, OTF2_UNDEFINED_GROUP});
    });
    WARPLINE_ON(InterComm, [](Collector c, Ref self, Ref name, Ref group, Ref other, auto...) {
        c.define("communicator", c.all.communicators, self, {name, group, other});
    });
    WARPLINE_ON(RmaWin, [](Collector c, Ref self, Ref name, Ref communicator, auto...) {
        c.define("window", c.all.windows, self, {name, communicator});
    });
}

void collectNames(OTF2_GlobalDefReaderCallbacks* to)
{
    WARPLINE_ON(Unknown,
                [](Collector c) { c.problems.add(ProblemKind::UnknownRecord, [] { return "a global definition"; }); });
    WARPLINE_ON(ClockProperties, [](Collector c, std::uint64_t ticks, auto...) { c.all.ticksPerSecond = ticks; });
    WARPLINE_ON(String,
                [](Collector c, Ref self, const char* text) { c.define("string", c.all.strings, self, c.text(text)); });
    WARPLINE_ON(Region,
                [](Collector c, Ref self, Ref name, Ref, Ref, Ref role, Ref paradigm, Ref, Ref file, Ref line, Ref) {
                    c.define("region", c.all.regions, self, {name, role, paradigm, file, line});
                });
    WARPLINE_ON(Attribute,
                [](Collector c, Ref self, Ref name, auto...) { c.define("attribute", c.all.attributes, self, name); });
    WARPLINE_ON(Parameter,
                [](Collector c, Ref self, Ref name, auto...) { c.define("parameter", c.all.parameters, self, name); });
    const auto file = [](Collector c, Ref self, Ref name, auto...) { c.define("file", c.all.files, self, name); };
    WARPLINE_ON(IoRegularFile, file);
    WARPLINE_ON(IoDirectory, file);
    WARPLINE_ON(IoHandle, [](Collector c, Ref self, Ref name, Ref fileRef, auto...) {
        c.define("file handle", c.all.handles, self, {name, fileRef});
    });
    WARPLINE_ON(SourceCodeLocation, [](Collector c, Ref self, Ref name, Ref line) {
        c.define("source line", c.all.sourceLines, self, {name, line});
    });
    WARPLINE_ON(CallingContext, [](Collector c, Ref self, Ref region, Ref, Ref parent) {
        c.define("calling context", c.all.callingContexts, self, {region, parent});
    });
}

void collectMetrics(OTF2_GlobalDefReaderCallbacks* to)
{
    WARPLINE_ON(
        MetricMember,
        [](Collector c, Ref self, Ref name, Ref about, Ref, Ref mode, Ref type, Ref base, auto exponent, Ref unit) {
            c.define("metric member", c.all.metricMembers, self, {name, mode, type, base, unit, exponent, about});
        });
    WARPLINE_ON(MetricClass, [](Collector c, Ref self, Ref count, const Ref* members, auto...) {
        c.define("metric", c.all.metricClasses, self, {members, members + count});
    });
    WARPLINE_ON(MetricInstance, [](Collector c, Ref self, Ref metricClass, auto /*recorder*/, Ref scope, auto what) {
        c.define("metric", c.all.metricInstances, self, {metricClass, scope, what});
    });
}

#undef WARPLINE_ON

/// libotf2 reads past a cut, so it is told how many records are whole. Calls read(count), which returns its code.
template <class Read>
void readWholeRecords(const Archive& archive, const char* extension, ProblemLog& problems, Read&& read)
{
    const auto path = archive.file(extension);
    std::uint64_t count = archive.plain ? 0 : UINT64_MAX;
    const bool whole = !archive.plain || walkRecords(path, archive.definitionChunkBytes, [&](auto&&...) { ++count; });
    if ((count > 0 && read(count) != OTF2_SUCCESS) || !whole)
        problems.add(ProblemKind::DamagedDefinitions, [&] { return path.filename().string(); });
}

void readMarkers(const Archive& archive, OTF2_Reader* reader, DefinitionCollector& collector)
{
    const std::unique_ptr<OTF2_MarkerReaderCallbacks, decltype(&OTF2_MarkerReaderCallbacks_Delete)> callbacks(
        OTF2_MarkerReaderCallbacks_New(), &OTF2_MarkerReaderCallbacks_Delete);
    const auto kind = [](Collector c, Ref self, const char* group, const char* category, auto /*severity*/) {
        c.all.markerKinds[self] = c.text(group) + (*group && *category ? ": " : "") + c.text(category);
    };
    const auto marker = [](Collector c, auto time, auto duration, Ref kindRef, Ref scope, auto what, const char* text) {
        c.all.markers.push_back({time, duration, kindRef, scope, what, c.text(text)});
    };
    OTF2_MarkerReaderCallbacks_SetDefMarkerCallback(callbacks.get(), DefinitionCallback(kind));
    OTF2_MarkerReaderCallbacks_SetMarkerCallback(callbacks.get(), DefinitionCallback(marker));
    readWholeRecords(archive, ".marker", collector.problems, [&](std::uint64_t count) {
        OTF2_MarkerReader* markers = OTF2_Reader_GetMarkerReader(reader);
        OTF2_Reader_RegisterMarkerCallbacks(reader, markers, callbacks.get(), &collector);
        return OTF2_Reader_ReadMarkers(reader, markers, count, &count);
    });
}

} // namespace

const std::string& GlobalDefinitions::text(Ref string) const
{
    static const std::string none;
    const auto entry = strings.find(string);
    return entry == strings.end() ? none : entry->second;
}

GlobalDefinitions readGlobalDefinitions(const Archive& archive, ProblemLog& problems)
{
    const std::string path = archive.file(".def").string();
    std::error_code ignored;
    if (!std::filesystem::exists(path, ignored)) {
        throw Error(fmt::format("{}: the file is missing. An OTF2 trace is its anchor file, this file and the folder "
                                "of the same name: copy all three",
                                path));
    }
    const Reader reader = archive.open();
    GlobalDefinitions all;
    DefinitionCollector collector{all, problems};
    const std::unique_ptr<OTF2_GlobalDefReaderCallbacks, decltype(&OTF2_GlobalDefReaderCallbacks_Delete)> callbacks(
        OTF2_GlobalDefReaderCallbacks_New(), &OTF2_GlobalDefReaderCallbacks_Delete);
    collectPlaces(callbacks.get());
    collectNames(callbacks.get());
    collectMetrics(callbacks.get());
    readWholeRecords(archive, ".def", problems, [&](std::uint64_t count) {
        OTF2_GlobalDefReader* definitions = OTF2_Reader_GetGlobalDefReader(reader.get());
        OTF2_Reader_RegisterGlobalDefCallbacks(reader.get(), definitions, callbacks.get(), &collector);
        return OTF2_Reader_ReadGlobalDefinitions(reader.get(), definitions, count, &count);
    });
    if (all.locations.empty())
        throw Error(fmt::format("{}: the file is cut or damaged: it defines no thread or stream. Copy it again", path));
    if (std::filesystem::exists(archive.file(".marker"), ignored))
        readMarkers(archive, reader.get(), collector);
    return all;
}

} // namespace warpline::otf2
