#include "model/query/sampled_lines.h"

#include "model/index/lane.h"
#include "model/query/forwarding.h"
#include "model/query/row_scanner.h"
#include "model/trace/fact_names.h"

#include <map>

namespace warpline {

std::vector<SampledLine> querySampledLines(const Trace& trace, const Scope& scope, const std::stop_token& stop)
{
    if (trace.isRemote())
        return askServer(querySampledLines, trace, scope, stop);
    throwIfStopped(stop);
    const Definitions& definitions = trace.definitions();
    const auto name = static_cast<std::uint64_t>(std::ranges::find(definitions.strings, facts::sampledAt)
                                                 - definitions.strings.begin());
    if (name == definitions.strings.size())
        return {};
    const std::vector<bool> kept = matchingFunctions(definitions, scope.filter);
    using Counts = std::map<std::pair<FunctionId, StringId>, std::uint64_t>;
    std::vector<Counts> parts(definitions.locations.size());
    const auto tableOf = [](const LocationLayout& layout) { return layout.facts; };
    scanLocationRows(trace, scope, tableOf, &FactRow::time, stop, [&](LocationId location) {
        return [&, location, lane = Lane(trace.index(), {location})](std::uint64_t /*number*/, const FactRow& row) {
            if (row.name != name || row.type != indexOf(ValueType::Text) || row.lane != 0 || row.call1 == 0)
                return;
            if (const FunctionId function = lane.functionAfter(row.call1 - 1); kept[indexOf(function)])
                ++parts[indexOf(location)][{function, static_cast<StringId>(row.value)}];
        };
    });
    Counts all;
    for (const Counts& part : parts) {
        for (const auto& [key, count] : part)
            all[key] += count;
    }
    std::vector<SampledLine> lines;
    lines.reserve(all.size());
    for (const auto& [key, count] : all)
        lines.push_back({key.first, key.second, count});
    std::ranges::stable_sort(lines, std::greater{}, &SampledLine::samples);
    return lines;
}

} // namespace warpline
