// An archive's global definitions and markers as they stand in the files, before any meaning is given to them.
#pragma once

#include "model/import/otf2/archive.h"
#include "model/trace/problems.h"

#include <map>
#include <optional>
#include <unordered_map>
#include <vector>

namespace warpline::otf2 {

/// A field's name ends in `Ref` where it refers to a definition other than a string. `name` and `text` are strings.
struct GlobalDefinitions {
    using Ref = std::uint32_t;

    struct TreeNode {
        Ref name, kind, parentRef;
        bool operator==(const TreeNode&) const = default;
    };
    struct LocationGroup {
        Ref name, type, nodeRef, creatorRef;
        bool operator==(const LocationGroup&) const = default;
    };
    struct Location {
        Ref name, type, groupRef;
        bool operator==(const Location&) const = default;
    };
    struct Region {
        Ref name, role, paradigm, file, line;
        bool operator==(const Region&) const = default;
    };
    struct Group {
        Ref type, paradigm, flags;
        std::vector<std::uint64_t> members;
        Ref name;

        bool operator==(const Group& other) const
        {
            return type == other.type && paradigm == other.paradigm && flags == other.flags && members == other.members;
        }
    };
    struct Communicator {
        Ref name, groupRef, otherGroupRef;
        bool operator==(const Communicator&) const = default;
    };
    struct MetricMember {
        Ref name, mode, type, base, unit;
        std::int64_t exponent;
        Ref description;
        bool operator==(const MetricMember&) const = default;
    };
    struct MetricInstance {
        Ref classRef, scope;
        std::uint64_t scopeRef;
        bool operator==(const MetricInstance&) const = default;
    };
    struct Marker {
        std::uint64_t time, duration;
        Ref kindRef, scope;
        std::uint64_t scopeRef;
        std::string text;
    };
    using Pair = std::pair<Ref, Ref>;

    /// Empty if it is not defined.
    const std::string& text(Ref string) const;

    std::uint64_t ticksPerSecond = 0;
    std::unordered_map<Ref, std::string> strings;
    std::map<Ref, TreeNode> treeNodes;
    std::map<Ref, LocationGroup> locationGroups;
    std::map<OTF2_LocationRef, Location> locations;
    std::map<Ref, Region> regions;
    std::map<Ref, Group> groups;
    std::map<Ref, std::vector<OTF2_LocationRef>> paradigmLocations; ///< The COMM_LOCATIONS group of each paradigm.
    std::map<Ref, Communicator> communicators;
    std::map<Ref, Pair> windows; ///< Name and communicator.
    std::map<Ref, MetricMember> metricMembers;
    std::map<Ref, std::vector<Ref>> metricClasses;
    std::map<Ref, MetricInstance> metricInstances;
    std::map<Ref, Ref> attributes; ///< Their names.
    std::map<Ref, Ref> parameters;
    std::map<Ref, Ref> files;
    std::map<Ref, Pair> handles; ///< Name and file.
    std::map<Ref, Pair> sourceLines; ///< File and line.
    std::map<Ref, Pair> callingContexts; ///< Region and parent.
    std::map<std::pair<OTF2_LocationRef, Ref>, std::uint64_t> locationProperties; ///< Numbers, by location and name.
    std::map<std::pair<OTF2_LocationRef, Ref>, Ref> locationTexts; ///< The properties that are strings.
    std::map<Ref, std::string> markerKinds;
    std::vector<Marker> markers;
};

/// Reads what it can of a damaged file. Throws Error if that leaves no location.
GlobalDefinitions readGlobalDefinitions(const Archive& archive, ProblemLog& problems);

} // namespace warpline::otf2
