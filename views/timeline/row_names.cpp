#include "views/timeline/row_names.h"

#include <algorithm>

namespace warpline {

RowNames::RowNames(const Definitions& definitions)
{
    m_keys.reserve(definitions.nodes.size() + definitions.processes.size() + definitions.locations.size() + 1);
    std::unordered_map<std::string, std::size_t> repeats;
    const auto add = [&](RowKind kind, const std::string& name) {
        std::vector<std::string>& names = m_names[indexOf(kind)];
        std::string unique = name;
        while (!m_keys.try_emplace(unique, kind, names.size()).second)
            unique = name + '#' + std::to_string(++repeats[name] + 1);
        names.push_back(std::move(unique));
    };
    for (const Process& process : definitions.processes)
        add(RowKind::Process, process.name.empty() ? "Process" : process.name);
    for (const Location& location : definitions.locations)
        add(RowKind::Location, (*this)[{RowKind::Process, indexOf(location.process)}] + '/' + location.name);
    for (const Node& node : definitions.nodes)
        add(RowKind::Node, "Node " + node.name);
    // The ranks without a node stand under one more.
    add(RowKind::Node, "No node");
}

const std::string& RowNames::operator[](RowKey key) const
{
    return m_names[indexOf(key.first)][key.second];
}

std::optional<RowKey> RowNames::find(const std::string& name) const
{
    const auto found = m_keys.find(name);
    return found != m_keys.end() ? std::optional(found->second) : std::nullopt;
}

RowKey nodeKeyOf(const Definitions& definitions, ProcessId rank)
{
    return {RowKind::Node, std::min(indexOf(definitions[rank].node), definitions.nodes.size())};
}

} // namespace warpline
