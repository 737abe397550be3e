// What an archive's references mean in Warpline's terms. Built once from the global definitions, then only read.
#pragma once

#include "model/import/otf2/global_definitions.h"
#include "model/import/otf2/reference_map.h"
#include "model/index/build/source.h"
#include "model/trace/operations.h"

#include <set>

namespace warpline::otf2 {

/// What an attribute or parameter says beyond its value.
enum class Meaning : std::uint8_t {
    None,
    Stream,
    CallSite,
    Blocks,
    Threads,
    StaticShared,
    DynamicShared,
    Registers,
    Correlation,
    Work, ///< From here on, the attributes of a converted archive are no facts.
    Direction,
    SharedBytes,
    WholeDuration,
    Link,
    Task,
    Operation,
    Region,
    Repeated,
    Bytes,
    GridX, ///< These six are in the order of extension::Key.
    GridY,
    GridZ,
    BlockX,
    BlockY,
    BlockZ,
};

struct NamedValue {
    StringId name = StringId::None;
    Meaning meaning = Meaning::None;
};

struct RegionMeaning {
    FunctionId onHost = FunctionId::None;
    FunctionId onStream = FunctionId::None;
    OperationKind launches = OperationKind::Other; ///< What it puts on a stream that it names.
    OperationKind work = OperationKind::Other; ///< What it is on a stream.
    Direction direction = Direction::Unknown;
};

struct CommunicatorMeaning {
    CommunicatorId id = CommunicatorId::None;
    bool self = false;
    std::vector<LocationId> members; ///< By rank. None where a member is not defined.
    std::vector<LocationId> otherMembers; ///< The second group of an inter-communicator.
    std::set<ProcessId> processes; ///< Of `members`, for an inter-communicator only.
};

struct WindowMeaning {
    StringId name = StringId::None;
    OTF2_CommRef communicator = OTF2_UNDEFINED_COMM;
};

struct Catalogue {
    /// Fills in the source's definitions.
    Catalogue(const GlobalDefinitions& all, Source& source);

    /// Who has `rank` in a communicator, as `issuer` sees it. None if nobody has.
    LocationId member(const CommunicatorMeaning& communicator, std::uint64_t rank, LocationId issuer) const
    {
        if (communicator.self)
            return rank == 0 ? issuer : LocationId::None;
        const bool other = !communicator.processes.empty() && isInFirstGroup(communicator, issuer);
        const std::vector<LocationId>& members = other ? communicator.otherMembers : communicator.members;
        return rank < members.size() ? members[rank] : LocationId::None;
    }

    bool isInFirstGroup(const CommunicatorMeaning& communicator, LocationId location) const;

    /// Also for a placeholder, and for None.
    ProcessId processOf(LocationId location) const
    {
        return location == LocationId::None ? ProcessId::None : processes[indexOf(location)];
    }

    /// A reference of one of OTF2's attribute types, in words. OTF2_TYPE_NONE stands for a system tree node.
    std::string describe(OTF2_Type type, std::uint64_t reference) const;

    const GlobalDefinitions& global;
    const Definitions& definitions;

    bool converted = false; ///< `warpline convert` wrote the archive.
    std::vector<ProcessId> processes; ///< By LocationId.
    std::unordered_map<OTF2_LocationRef, LocationId> placeholders; ///< Their ids follow those of the locations.
    std::vector<OTF2_LocationRef> locationReferences; ///< By LocationId.
    std::unordered_map<OTF2_LocationRef, LocationId> locations; ///< A lane has the id of its location.
    std::map<LocationId, std::vector<OTF2_LocationRef>> extraLanes;
    ReferenceMap<RegionMeaning> regions;
    RegionMeaning undefinedRegion;
    std::array<FunctionId, directionCount> copies{};
    ReferenceMap<CommunicatorMeaning> communicators;
    ReferenceMap<WindowMeaning> windows;
    ReferenceMap<std::vector<CounterId>> metrics;
    ReferenceMap<NamedValue> attributes;
    ReferenceMap<NamedValue> parameters;
    ReferenceMap<StringId> handleFiles;
    std::vector<StringId> collectiveNames; ///< By OTF2_CollectiveOp; the last is for all unknown ones.
    std::vector<StringId> ioNames; ///< By OTF2_IoOperationMode, likewise.
};

/// The parts of the constructor.
void catalogueLocations(Catalogue& catalogue, Source& source);
void catalogueRegions(Catalogue& catalogue, Source& source);

} // namespace warpline::otf2
