#include "model/index/stored_definitions.h"

#include <cereal/archives/binary.hpp>
#include <cereal/types/chrono.hpp>
#include <cereal/types/common.hpp>
#include <cereal/types/string.hpp>
#include <cereal/types/vector.hpp>

#include <sstream>

namespace warpline {

void serialize(auto& archive, Function& f)
{
    archive(f.rawName, f.name, f.shortName, f.group, f.file, f.line, f.used);
}

void serialize(auto& archive, Node& node)
{
    archive(node.name);
}

void serialize(auto& archive, Process& process)
{
    archive(process.name, process.node, process.absent);
}

void serialize(auto& archive, Location& l)
{
    archive(l.name, l.kind, l.process, l.device, l.stream, l.lanes, l.events);
}

void serialize(auto& archive, Communicator& communicator)
{
    archive(communicator.name, communicator.self);
}

void serialize(auto& archive, Counter& c)
{
    archive(c.name, c.unit, c.scope, c.type, c.scale, c.accumulated, c.looksBack);
}

void serialize(auto& archive, Marker& m)
{
    archive(m.range.from, m.range.to, m.category, m.text, m.scope);
}

void serialize(auto& archive, Problem& problem)
{
    archive(problem.kind, problem.count, problem.example);
}

void serialize(auto& archive, Definitions& d)
{
    archive(d.format, d.title, d.creator, d.duration, d.events, d.messages, d.kernels, d.copies, d.functions, d.nodes,
            d.processes, d.locations, d.communicators, d.counters, d.strings, d.markers, d.problems);
}

std::string storeDefinitions(const Definitions& definitions)
{
    std::ostringstream out;
    cereal::BinaryOutputArchive{out}(definitions);
    return std::move(out).str();
}

Definitions loadDefinitions(std::span<const std::byte> bytes)
{
    std::istringstream in(std::string(reinterpret_cast<const char*>(bytes.data()), bytes.size()));
    Definitions definitions;
    cereal::BinaryInputArchive{in}(definitions);
    return definitions;
}

} // namespace warpline
