// The definitions and the names of the rows, then the events of all lanes in blocks, as the threads finish them.
#include "model/export/convert/json_lane.h"
#include "model/export/convert/writers.h"

#include <fmt/core.h>
#include <nlohmann/json.hpp>
#include <tbb/parallel_for_each.h>

namespace warpline::convert {
namespace {

using OrderedJson = nlohmann::ordered_json;

OrderedJson jsonPlaces(const Cut& cut, std::span<const std::uint64_t> firstThreads)
{
    OrderedJson processes = OrderedJson::array();
    ProcessId last = ProcessId::None;
    for (const LocationId id : cut.locations) {
        const Location& location = cut.definitions[id];
        if (std::exchange(last, location.process) != location.process) {
            const Process& process = cut.definitions[location.process];
            processes.push_back(
                {{"pid", indexOf(last)}, {"name", process.name}, {"node", cut.definitions[process.node].name}});
        }
        processes.back()["locations"].push_back({{"tid", firstThreads[indexOf(id)]},
                                                 {"lanes", cut.lanes[indexOf(id)].size()},
                                                 {"name", location.name},
                                                 {"kind", chrome::extension::locationKinds[indexOf(location.kind)]},
                                                 {"device", location.device},
                                                 {"stream", location.stream}});
    }
    return processes;
}

OrderedJson jsonDefinitions(const Replay& replay, std::span<const std::uint64_t> firstThreads)
{
    const Cut& cut = replay.cut();
    const Definitions& definitions = cut.definitions;
    OrderedJson all{{"version", chrome::extension::version},
                    {"creator", definitions.creator},
                    {"start_ns", cut.from},
                    {"end_ns", cut.end},
                    {"ranks", definitions.processes.size()},
                    {"processes", jsonPlaces(cut, firstThreads)}};
    for (const char* list : {"functions", "communicators", "counters", "markers", "problems"})
        all[list] = OrderedJson::array();
    for (std::size_t i = 0; i < definitions.functions.size(); ++i) {
        if (const Function& function = definitions.functions[i]; function.used && cut.filter.keeps(FunctionId(i))) {
            all["functions"].push_back({{"name", function.rawName},
                                        {"cat", chrome::extension::categories[indexOf(function.group)]},
                                        {"file", function.file},
                                        {"line", function.line}});
        }
    }
    for (const auto& [id, members] : replay.usage().members)
        all["communicators"].push_back({{"name", definitions[id].name}, {"self", definitions[id].self}});
    for (const CounterId id : replay.usage().counters) {
        const Counter& counter = definitions[id];
        const ValueType type = counter.scale == 1 ? counter.type : ValueType::Real;
        all["counters"].push_back({{"number", indexOf(id)},
                                   {"name", counter.name},
                                   {"unit", counter.unit},
                                   {"scope", counter.scope},
                                   {"type", chrome::extension::valueTypes[indexOf(type)]},
                                   {"accumulated", counter.accumulated},
                                   {"looks_back", counter.looksBack}});
    }
    for (const Marker& marker : markersIn(cut)) {
        all["markers"].push_back({{"from_ns", marker.range.from.count()},
                                  {"to_ns", marker.range.to.count()},
                                  {"category", marker.category},
                                  {"text", marker.text},
                                  {"scope", marker.scope}});
    }
    for (const Problem& problem : recordingProblems(definitions)) {
        all["problems"].push_back(
            {{"kind", problemName(problem.kind)}, {"count", problem.count}, {"example", problem.example}});
    }
    return all;
}

/// What other viewers need in place of the definitions. The first event has no comma before it.
std::string jsonMetadata(const Cut& cut, std::span<const std::uint64_t> firstThreads)
{
    std::string text;
    const auto describe = [&](const char* what, std::size_t rank, std::uint64_t thread, std::string_view name) {
        const auto head = fmt::format(",\n{{\"ph\":\"M\",\"pid\":{},\"tid\":{},\"name\":\"{}_", rank, thread, what);
        text += fmt::format(R"({0}name","args":{{"name":{1}}}}}{0}sort_index","args":{{"sort_index":{2}}}}})", head,
                            jsonString(name), thread == 0 ? rank : thread);
    };
    ProcessId last = ProcessId::None;
    for (const LocationId id : cut.locations) {
        const Location& location = cut.definitions[id];
        if (std::exchange(last, location.process) != location.process)
            describe("process", indexOf(last), 0, cut.definitions[last].name);
        for (std::size_t lane = 0; lane < cut.lanes[indexOf(id)].size(); ++lane) {
            describe("thread", indexOf(last), firstThreads[indexOf(id)] + lane,
                     lane == 0 ? location.name : fmt::format("{} · lane {}", location.name, lane + 1));
        }
    }
    for (const Marker& marker : markersIn(cut)) {
        text
            += fmt::format(",\n{{\"ph\":\"i\",\"s\":\"g\",\"cat\":\"marker\",\"name\":{},\"pid\":{},\"tid\":{},\"ts\":",
                           jsonString(marker.text), indexOf(cut.definitions[cut.locations.front()].process),
                           firstThreads[indexOf(cut.locations.front())]);
        appendMicroseconds(text, marker.range.from.count());
        text += '}';
    }
    return text.substr(1);
}

} // namespace

std::string jsonString(std::string_view text)
{
    return OrderedJson(text).dump(-1, ' ', false, OrderedJson::error_handler_t::replace);
}

void writeChromeJson(Replay& replay, std::ostream& out, bool gzip)
{
    const Cut& cut = replay.cut();
    std::vector<std::uint64_t> firstThreads{1};
    std::vector<std::pair<LocationId, std::size_t>> lanes;
    for (std::size_t i = 0; i < cut.lanes.size(); ++i) {
        firstThreads.push_back(firstThreads.back() + cut.lanes[i].size());
        for (std::size_t lane = 0; lane < cut.lanes[i].size(); ++lane)
            lanes.emplace_back(static_cast<LocationId>(i), lane);
    }

    TextSink sink(out, gzip);
    sink.write(
        fmt::format("{{\"warpline\":{},\n\"displayTimeUnit\":\"ns\",\n\"traceEvents\":[{}",
                    jsonDefinitions(replay, firstThreads).dump(-1, ' ', false, OrderedJson::error_handler_t::replace),
                    jsonMetadata(cut, firstThreads)));
    tbb::parallel_for_each(lanes, [&](const std::pair<LocationId, std::size_t>& place) {
        JsonLane lane(cut, firstThreads, place.first, place.second, sink);
        replay.play({place.first, cut.lanes[indexOf(place.first)][place.second]}, lane);
        lane.finish();
    });
    sink.finish("\n]}\n");
}

} // namespace warpline::convert
