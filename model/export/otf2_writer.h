// Writes an OTF2 archive through libotf2, following Score-P's conventions. Owns the handles and the definitions;
// events go straight to libotf2's event writers.
#pragma once

#include <otf2/otf2.h>

#include <filesystem>
#include <functional>
#include <map>
#include <mutex>
#include <string>
#include <unordered_map>
#include <vector>

namespace warpline {

/// Even a rank without events takes two files, so one number in a small input could ask for millions.
inline constexpr std::uint64_t mostAbsentRanks = 100'000;

/// Define things in any order, write each location's events in time order, then call finish(). All members may be
/// called from several threads. They throw Error.
class Otf2Writer {
public:
    /// Writes `folder`/traces.otf2, with one tick a nanosecond unless said otherwise.
    explicit Otf2Writer(const std::filesystem::path& folder, const std::string& creator = "Warpline",
                        std::uint64_t ticksPerSecond = 1'000'000'000, std::uint64_t chunkBytes = 1 << 20);
    ~Otf2Writer();
    Otf2Writer(const Otf2Writer&) = delete;
    Otf2Writer& operator=(const Otf2Writer&) = delete;

    /// These give the same reference for the same name.
    OTF2_StringRef string(const std::string& text);
    OTF2_RegionRef region(const std::string& name, OTF2_Paradigm paradigm = OTF2_PARADIGM_USER,
                          OTF2_RegionRole role = OTF2_REGION_ROLE_FUNCTION, const std::string& file = {},
                          std::uint32_t line = 0);
    OTF2_AttributeRef attribute(const std::string& name, OTF2_Type type);
    /// A new one each time: an event can hold each attribute only once.
    OTF2_AttributeRef addAttribute(const std::string& name, OTF2_Type type);
    OTF2_ParameterRef parameter(const std::string& name, OTF2_ParameterType type);
    /// A metric class of one member. Not for an archive that also has metrics from define().
    OTF2_MetricRef counter(const std::string& name, const std::string& unit, OTF2_MetricMode mode,
                           OTF2_Type type = OTF2_TYPE_UINT64);

    /// Processes are numbered from 0; define them all before the first stream.
    OTF2_LocationGroupRef addProcess(const std::string& name, const std::string& node);
    OTF2_LocationRef addThread(OTF2_LocationGroupRef process, const std::string& name);
    OTF2_LocationRef addStream(OTF2_LocationGroupRef process, std::uint32_t device, const std::string& name,
                               const std::string& api = "CUDA");
    OTF2_LocationRef addCounterLocation(OTF2_LocationGroupRef process, const std::string& name);

    /// A further location for the intervals that overlap those of `location`. Warpline shows the two as one.
    OTF2_LocationRef addLane(OTF2_LocationRef location);
    void describeLocation(OTF2_LocationRef location, const std::string& property, const std::string& text);
    void describeLocation(OTF2_LocationRef location, const std::string& property, std::uint64_t number);

    /// After the regions in it.
    void addRegionGroup(const std::string& name, const std::vector<std::uint64_t>& regions);

    /// The list that `paradigm`'s communicators take their members from. For MPI, a thread of each world rank.
    void setRanks(OTF2_Paradigm paradigm, const std::vector<OTF2_LocationRef>& locations);
    /// Builds that list a location at a time, instead of setRanks(). Returns the rank.
    std::uint64_t addRank(OTF2_Paradigm paradigm, OTF2_LocationRef location);
    OTF2_CommRef addCommunicator(const std::string& name, const std::vector<std::uint64_t>& ranks,
                                 OTF2_Paradigm paradigm = OTF2_PARADIGM_MPI);
    OTF2_CommRef addSelfCommunicator(const std::string& name);
    OTF2_CommRef addInterCommunicator(const std::string& name, const std::vector<std::uint64_t>& ranksA,
                                      const std::vector<std::uint64_t>& ranksB);
    OTF2_RmaWinRef addWindow(const std::string& name, OTF2_CommRef communicator);

    /// Any other definition, written after those above. Get the strings that it needs beforehand.
    void define(std::function<void(OTF2_GlobalDefWriter*)> write);

    /// Opens the location's writers on first use.
    OTF2_EvtWriter* events(OTF2_LocationRef location);
    OTF2_DefWriter* localDefinitions(OTF2_LocationRef location);

    /// Flushes a location and frees its buffers. finish() does it for those that are still open.
    void closeLocation(OTF2_LocationRef location);

    /// Of the locations that are closed.
    std::uint64_t eventCount() const;

    /// Throws unless a call of libotf2 succeeded.
    void check(OTF2_ErrorCode code) const;

    OTF2_Archive* archive() const { return m_archive; }

    /// `first` and `last` must bracket every timestamp. Returns the anchor file.
    std::filesystem::path finish(OTF2_TimeStamp first, OTF2_TimeStamp last);

private:
    struct LocationEntry {
        OTF2_StringRef name;
        OTF2_LocationType type;
        OTF2_LocationGroupRef group;
        std::uint64_t events = 0;
        bool closed = false;
        OTF2_EvtWriter* eventWriter = nullptr;
        OTF2_DefWriter* definitionWriter = nullptr;
    };
    using Definition = std::function<void(OTF2_GlobalDefWriter*)>;

    [[noreturn]] void fail(std::string_view cause) const;
    bool copyEmptyFile(OTF2_LocationRef location, const std::string& extension);
    OTF2_SystemTreeNodeRef treeNode(const std::string& name, const std::string& kind, OTF2_SystemTreeNodeRef parent);
    OTF2_LocationRef addLocation(OTF2_LocationGroupRef group, const std::string& name, OTF2_LocationType type);
    OTF2_GroupRef addGroup(OTF2_GroupType type, OTF2_Paradigm paradigm, const std::vector<std::uint64_t>& members,
                           const std::string& name = {});
    OTF2_CommRef addCommunicatorOf(const std::string& name, OTF2_GroupRef group);

    std::filesystem::path m_folder;
    std::uint64_t m_ticksPerSecond;
    OTF2_Archive* m_archive = nullptr;
    mutable std::recursive_mutex m_mutex;
    std::unordered_map<std::string, OTF2_StringRef> m_strings;
    std::map<std::tuple<OTF2_StringRef, OTF2_Paradigm, OTF2_RegionRole>, OTF2_RegionRef> m_regions;
    std::map<std::string, OTF2_AttributeRef> m_attributes;
    std::map<std::pair<std::string, OTF2_ParameterType>, OTF2_ParameterRef> m_parameters;
    std::map<std::string, OTF2_MetricRef> m_counters;
    std::map<OTF2_Paradigm, std::vector<std::uint64_t>> m_ranks;
    std::map<std::pair<OTF2_SystemTreeNodeRef, std::string>, OTF2_SystemTreeNodeRef> m_treeNodes;
    std::map<std::pair<OTF2_LocationGroupRef, std::uint32_t>, OTF2_LocationGroupRef> m_devices;
    std::vector<OTF2_SystemTreeNodeRef> m_groupNodes;
    std::vector<LocationEntry> m_locations;
    std::map<std::string, std::filesystem::path> m_emptyFiles; ///< By extension.
    OTF2_AttributeRef m_attributeCount = 0;
    OTF2_GroupRef m_groups = 0;
    OTF2_GroupRef m_selfGroup = OTF2_UNDEFINED_GROUP; ///< A paradigm may have only one.
    OTF2_CommRef m_communicators = 0;
    OTF2_RmaWinRef m_windows = 0;
    std::vector<Definition> m_beforeLocations;
    std::vector<Definition> m_afterLocations;
    std::vector<Definition> m_last;
};

} // namespace warpline
