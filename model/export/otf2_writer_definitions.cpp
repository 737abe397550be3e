// The definitions of an Otf2Writer. Each is kept as a closure until finish() writes them in the order readers need.
#include "model/export/otf2_writer.h"
#include "model/import/otf2/extension.h"

#include <fmt/format.h>

namespace warpline {

OTF2_StringRef Otf2Writer::string(const std::string& text)
{
    const std::scoped_lock lock(m_mutex);
    return m_strings.try_emplace(text, m_strings.size()).first->second;
}

OTF2_RegionRef Otf2Writer::region(const std::string& name, OTF2_Paradigm paradigm, OTF2_RegionRole role,
                                  const std::string& file, std::uint32_t line)
{
    const std::scoped_lock lock(m_mutex);
    const OTF2_StringRef text = string(name);
    const auto [entry, added] = m_regions.try_emplace({text, paradigm, role}, m_regions.size());
    if (added) {
        m_afterLocations.emplace_back(
            [=, this, self = entry->second, none = string(""), source = string(file)](auto* out) {
                check(OTF2_GlobalDefWriter_WriteRegion(out, self, text, text, none, role, paradigm,
                                                       OTF2_REGION_FLAG_NONE, source, line, line));
            });
    }
    return entry->second;
}

OTF2_AttributeRef Otf2Writer::attribute(const std::string& name, OTF2_Type type)
{
    const std::scoped_lock lock(m_mutex);
    const auto [entry, added] = m_attributes.try_emplace(name);
    if (added)
        entry->second = addAttribute(name, type);
    return entry->second;
}

OTF2_AttributeRef Otf2Writer::addAttribute(const std::string& name, OTF2_Type type)
{
    const std::scoped_lock lock(m_mutex);
    m_beforeLocations.emplace_back(
        [this, type, self = m_attributeCount, text = string(name), none = string("")](auto* out) {
            check(OTF2_GlobalDefWriter_WriteAttribute(out, self, text, none, type));
        });
    return m_attributeCount++;
}

OTF2_ParameterRef Otf2Writer::parameter(const std::string& name, OTF2_ParameterType type)
{
    const std::scoped_lock lock(m_mutex);
    const auto [entry, added] = m_parameters.try_emplace({name, type}, m_parameters.size());
    if (added) {
        m_afterLocations.emplace_back([this, type, self = entry->second, text = string(name)](auto* out) {
            check(OTF2_GlobalDefWriter_WriteParameter(out, self, text, type));
        });
    }
    return entry->second;
}

OTF2_MetricRef Otf2Writer::counter(const std::string& name, const std::string& unit, OTF2_MetricMode mode,
                                   OTF2_Type type)
{
    const std::scoped_lock lock(m_mutex);
    const auto [entry, added] = m_counters.try_emplace(name, m_counters.size());
    if (added) {
        m_afterLocations.emplace_back([this, mode, type, self = entry->second, text = string(name),
                                       units = string(unit), none = string("")](auto* out) {
            check(OTF2_GlobalDefWriter_WriteMetricMember(out, self, text, none, OTF2_METRIC_TYPE_OTHER, mode, type,
                                                         OTF2_BASE_DECIMAL, 0, units));
            check(OTF2_GlobalDefWriter_WriteMetricClass(out, self, 1, &self, OTF2_METRIC_ASYNCHRONOUS,
                                                        OTF2_RECORDER_KIND_ABSTRACT));
        });
    }
    return entry->second;
}

OTF2_SystemTreeNodeRef Otf2Writer::treeNode(const std::string& name, const std::string& kind,
                                            OTF2_SystemTreeNodeRef parent)
{
    const auto [entry, added] = m_treeNodes.try_emplace({parent, name}, m_treeNodes.size());
    if (added) {
        m_beforeLocations.emplace_back(
            [this, parent, self = entry->second, text = string(name), className = string(kind)](auto* out) {
                check(OTF2_GlobalDefWriter_WriteSystemTreeNode(out, self, text, className, parent));
            });
    }
    return entry->second;
}

OTF2_LocationGroupRef Otf2Writer::addProcess(const std::string& name, const std::string& node)
{
    const std::scoped_lock lock(m_mutex);
    const OTF2_SystemTreeNodeRef parent
        = treeNode(node, "node", treeNode("Linux", "machine", OTF2_UNDEFINED_SYSTEM_TREE_NODE));
    const OTF2_LocationGroupRef self = m_groupNodes.size();
    m_groupNodes.push_back(parent);
    m_beforeLocations.emplace_back([this, self, parent, text = string(name)](auto* out) {
        check(OTF2_GlobalDefWriter_WriteLocationGroup(out, self, text, OTF2_LOCATION_GROUP_TYPE_PROCESS, parent,
                                                      OTF2_UNDEFINED_LOCATION_GROUP));
    });
    return self;
}

OTF2_LocationRef Otf2Writer::addLocation(OTF2_LocationGroupRef group, const std::string& name, OTF2_LocationType type)
{
    const std::scoped_lock lock(m_mutex);
    m_locations.push_back({string(name), type, group});
    return m_locations.size() - 1;
}

OTF2_LocationRef Otf2Writer::addThread(OTF2_LocationGroupRef process, const std::string& name)
{
    return addLocation(process, name, OTF2_LOCATION_TYPE_CPU_THREAD);
}

OTF2_LocationRef Otf2Writer::addCounterLocation(OTF2_LocationGroupRef process, const std::string& name)
{
    return addLocation(process, name, OTF2_LOCATION_TYPE_METRIC);
}

OTF2_LocationRef Otf2Writer::addStream(OTF2_LocationGroupRef process, std::uint32_t device, const std::string& name,
                                       const std::string& api)
{
    const std::scoped_lock lock(m_mutex);
    const auto [entry, added] = m_devices.try_emplace({process, device}, m_groupNodes.size());
    if (added) {
        const OTF2_SystemTreeNodeRef parent
            = treeNode(fmt::to_string(device), api + " Device", m_groupNodes.at(process));
        const OTF2_StringRef text = string(fmt::format("{} Context {}", api, m_devices.size()));
        m_groupNodes.push_back(parent);
        m_beforeLocations.emplace_back([this, parent, process, text, self = entry->second](auto* out) {
            check(OTF2_GlobalDefWriter_WriteLocationGroup(out, self, text, OTF2_LOCATION_GROUP_TYPE_ACCELERATOR, parent,
                                                          process));
        });
    }
    return addLocation(entry->second, name, OTF2_LOCATION_TYPE_ACCELERATOR_STREAM);
}

OTF2_LocationRef Otf2Writer::addLane(OTF2_LocationRef location)
{
    const std::scoped_lock lock(m_mutex);
    const LocationEntry& first = m_locations.at(location);
    m_locations.push_back({first.name, first.type, first.group});
    describeLocation(m_locations.size() - 1, std::string(otf2::extension::laneOf), location);
    return m_locations.size() - 1;
}

void Otf2Writer::describeLocation(OTF2_LocationRef location, const std::string& property, const std::string& text)
{
    const std::scoped_lock lock(m_mutex);
    m_afterLocations.emplace_back([this, location, name = string(property), value = string(text)](auto* out) {
        check(OTF2_GlobalDefWriter_WriteLocationProperty(out, location, name, OTF2_TYPE_STRING, {.stringRef = value}));
    });
}

void Otf2Writer::describeLocation(OTF2_LocationRef location, const std::string& property, std::uint64_t number)
{
    const std::scoped_lock lock(m_mutex);
    m_afterLocations.emplace_back([this, location, number, name = string(property)](auto* out) {
        check(OTF2_GlobalDefWriter_WriteLocationProperty(out, location, name, OTF2_TYPE_UINT64, {.uint64 = number}));
    });
}

void Otf2Writer::addRegionGroup(const std::string& name, const std::vector<std::uint64_t>& regions)
{
    addGroup(OTF2_GROUP_TYPE_REGIONS, OTF2_PARADIGM_UNKNOWN, regions, name);
}

OTF2_GroupRef Otf2Writer::addGroup(OTF2_GroupType type, OTF2_Paradigm paradigm,
                                   const std::vector<std::uint64_t>& members, const std::string& name)
{
    const std::scoped_lock lock(m_mutex);
    const OTF2_GroupRef self = m_groups++;
    m_afterLocations.emplace_back([=, this, text = string(name)](auto* out) {
        check(OTF2_GlobalDefWriter_WriteGroup(out, self, text, type, paradigm, OTF2_GROUP_FLAG_NONE, members.size(),
                                              members.data()));
    });
    return self;
}

void Otf2Writer::setRanks(OTF2_Paradigm paradigm, const std::vector<OTF2_LocationRef>& locations)
{
    addGroup(OTF2_GROUP_TYPE_COMM_LOCATIONS, paradigm, locations);
}

std::uint64_t Otf2Writer::addRank(OTF2_Paradigm paradigm, OTF2_LocationRef location)
{
    const std::scoped_lock lock(m_mutex);
    std::vector<std::uint64_t>& ranks = m_ranks[paradigm];
    if (ranks.empty()) {
        m_afterLocations.emplace_back([this, paradigm, &ranks, self = m_groups++, none = string("")](auto* out) {
            check(OTF2_GlobalDefWriter_WriteGroup(out, self, none, OTF2_GROUP_TYPE_COMM_LOCATIONS, paradigm,
                                                  OTF2_GROUP_FLAG_NONE, ranks.size(), ranks.data()));
        });
    }
    ranks.push_back(location);
    return ranks.size() - 1;
}

OTF2_CommRef Otf2Writer::addCommunicatorOf(const std::string& name, OTF2_GroupRef group)
{
    const std::scoped_lock lock(m_mutex);
    const OTF2_CommRef self = m_communicators++;
    m_afterLocations.emplace_back([this, self, group, text = string(name)](auto* out) {
        check(OTF2_GlobalDefWriter_WriteComm(out, self, text, group, OTF2_UNDEFINED_COMM, OTF2_COMM_FLAG_NONE));
    });
    return self;
}

OTF2_CommRef Otf2Writer::addCommunicator(const std::string& name, const std::vector<std::uint64_t>& ranks,
                                         OTF2_Paradigm paradigm)
{
    return addCommunicatorOf(name, addGroup(OTF2_GROUP_TYPE_COMM_GROUP, paradigm, ranks));
}

OTF2_CommRef Otf2Writer::addSelfCommunicator(const std::string& name)
{
    const std::scoped_lock lock(m_mutex);
    if (m_selfGroup == OTF2_UNDEFINED_GROUP)
        m_selfGroup = addGroup(OTF2_GROUP_TYPE_COMM_SELF, OTF2_PARADIGM_MPI, {});
    return addCommunicatorOf(name, m_selfGroup);
}

OTF2_CommRef Otf2Writer::addInterCommunicator(const std::string& name, const std::vector<std::uint64_t>& ranksA,
                                              const std::vector<std::uint64_t>& ranksB)
{
    const std::scoped_lock lock(m_mutex);
    const OTF2_GroupRef groupA = addGroup(OTF2_GROUP_TYPE_COMM_GROUP, OTF2_PARADIGM_MPI, ranksA);
    const OTF2_GroupRef groupB = addGroup(OTF2_GROUP_TYPE_COMM_GROUP, OTF2_PARADIGM_MPI, ranksB);
    const OTF2_CommRef self = m_communicators++;
    m_afterLocations.emplace_back([this, self, groupA, groupB, text = string(name)](auto* out) {
        check(OTF2_GlobalDefWriter_WriteInterComm(out, self, text, groupA, groupB, OTF2_UNDEFINED_COMM,
                                                  OTF2_COMM_FLAG_NONE));
    });
    return self;
}

OTF2_RmaWinRef Otf2Writer::addWindow(const std::string& name, OTF2_CommRef communicator)
{
    const std::scoped_lock lock(m_mutex);
    const OTF2_RmaWinRef self = m_windows++;
    m_afterLocations.emplace_back([this, self, communicator, text = string(name)](auto* out) {
        check(OTF2_GlobalDefWriter_WriteRmaWin(out, self, text, communicator, OTF2_RMA_WIN_FLAG_NONE));
    });
    return self;
}

void Otf2Writer::define(std::function<void(OTF2_GlobalDefWriter*)> write)
{
    const std::scoped_lock lock(m_mutex);
    m_last.push_back(std::move(write));
}

} // namespace warpline
