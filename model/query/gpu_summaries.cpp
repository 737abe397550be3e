#include "model/query/gpu_summaries.h"

#include "model/import/otf2/extension.h"
#include "model/query/call_scanner.h"
#include "model/query/operation_scanner.h"
#include "model/trace/whole_graphs.h"

#include <fmt/core.h>
#include <re2/re2.h>

#include <algorithm>
#include <map>
#include <tuple>

namespace warpline {
namespace {

/// What the values of one row have in common, before it has a name.
struct SummaryKey {
    FunctionId function = FunctionId::None;
    OperationKind kind = OperationKind::Other;
    Direction direction = Direction::Unknown;
    StringId domain = StringId::None;
    bool startEnd = false;

    auto operator<=>(const SummaryKey&) const = default;
};

/// One for each lane or location, so that threads share nothing and the order of the values is always the same.
using SummaryParts = std::vector<std::map<SummaryKey, std::vector<std::uint64_t>>>;

template <class NameOf>
std::vector<NamedSummary> summariseParts(SummaryParts parts, const std::stop_token& stop, NameOf&& nameOf)
{
    std::map<std::pair<std::string, bool>, std::vector<std::uint64_t>> byName;
    for (auto& part : parts) {
        for (const auto& [key, values] : part) {
            std::vector<std::uint64_t>& all = byName[{nameOf(key), key.startEnd}];
            all.insert(all.end(), values.begin(), values.end());
        }
        part.clear();
    }
    std::vector<NamedSummary> rows;
    for (auto& [key, values] : byName) {
        throwIfStopped(stop);
        rows.push_back({key.first, key.second, summariseValues(values)});
    }
    std::ranges::stable_sort(rows, {},
                             [](const NamedSummary& row) { return std::pair(~row.values.total, row.values.count); });
    return rows;
}

void collectOperations(const Trace& trace, const Scope& scope, OperationKind kind, Measure measure,
                       const std::stop_token& stop, SummaryParts& parts)
{
    parts.resize(trace.definitions().locations.size());
    scanOperations(trace, scope, kind, stop, [&] {
        return [&](const Operation& operation) {
            if (measure == Measure::Time || operation.bytes) {
                parts[indexOf(operation.location)][{operation.function, kind, operation.direction}].push_back(
                    measure == Measure::Time ? operation.duration.count() : *operation.bytes);
            }
        };
    });
}

/// Calls begin(lane) for each lane of a host thread that has functions of `groups`, and then what that returns with
/// each such call, for its key. What a stream shows of these groups is only a projection.
template <class Begin>
SummaryParts collectHostCalls(const Trace& trace, const Scope& scope, std::initializer_list<Group> groups,
                              const std::stop_token& stop, Begin&& begin)
{
    const Definitions& definitions = trace.definitions();
    const CallFilter filter(definitions, scope.filter);
    const auto isWanted = [&](FunctionId function) {
        return std::ranges::count(groups, definitions[function].group) > 0 && filter.keeps(function);
    };
    std::vector<LaneId> lanes = lanesOf(definitions, matchingLocations(definitions, scope.filter));
    std::erase_if(lanes, [&](LaneId lane) {
        return definitions[lane.location].kind == LocationKind::Stream
            || std::ranges::none_of(Lane(trace.index(), lane).functions.subspan(1), isWanted, &LaneFunction::id);
    });
    throwIfStopped(stop);
    const QueryProgress progress(stop, recordsIn(trace.index(), lanes, scope.range));
    SummaryParts parts(lanes.size());
    tbb::parallel_for_each(lanes, [&](const LaneId& lane) {
        auto& part = parts[&lane - lanes.data()];
        const auto keyOf = begin(lane);
        const auto leave = [&](const Call& call) {
            if (call.start < scope.range.from || call.resumed || !isWanted(call.function) || !filter.keeps(call))
                return;
            if (const std::optional<SummaryKey> key = keyOf(call))
                part[*key].push_back(call.duration().count());
        };
        scanCalls(
            trace.index(), lane, scope.range, progress, [](const Call& /*call*/) {}, leave);
    });
    return parts;
}

StringId placeOfText(const Definitions& definitions, std::string_view text)
{
    const auto found = std::ranges::find(definitions.strings, text);
    return found == definitions.strings.end() ? StringId::None : StringId(found - definitions.strings.begin());
}

/// The facts that set a range apart from the default. Ranges without any are absent.
class RangeFacts {
public:
    explicit RangeFacts(const Trace& trace)
        : m_index(trace.index())
        , m_domain(placeOfText(trace.definitions(), "Domain"))
        , m_style(placeOfText(trace.definitions(), "Style"))
        , m_startEnd(placeOfText(trace.definitions(), "StartEnd"))
    {
    }

    /// By the record that enters the range.
    std::map<std::uint64_t, SummaryKey> of(LaneId lane, TimeRange range) const
    {
        std::map<std::uint64_t, SummaryKey> keys;
        if (m_domain == StringId::None && m_style == StringId::None)
            return keys;
        const TableReader<FactRow> rows = m_index.read(m_index[lane.location].facts);
        const auto [first, last] = rowsIn(rows.column(&FactRow::time), range);
        rows.scan(first, last, [&](std::uint64_t /*number*/, const FactRow& fact) {
            if (fact.lane != lane.number || fact.call1 == 0 || fact.type != indexOf(ValueType::Text))
                return;
            if (fact.name == indexOf(m_domain))
                keys[fact.call1 - 1].domain = static_cast<StringId>(fact.value);
            else if (fact.name == indexOf(m_style) && fact.value == indexOf(m_startEnd))
                keys[fact.call1 - 1].startEnd = true;
        });
        return keys;
    }

private:
    const Index& m_index;
    StringId m_domain;
    StringId m_style;
    StringId m_startEnd;
};

} // namespace

std::vector<NamedSummary> summariseKernels(const Trace& trace, const Scope& scope, const std::stop_token& stop)
{
    SummaryParts parts;
    collectOperations(trace, scope, OperationKind::Kernel, Measure::Time, stop, parts);
    // The tool does not count a graph that it traced as a whole.
    for (auto& part : parts) {
        std::erase_if(part, [&](const auto& entry) {
            return trace.definitions()[entry.first.function].rawName.starts_with(wholeGraphPrefix);
        });
    }
    return summariseParts(std::move(parts), stop,
                          [&](const SummaryKey& key) { return trace.definitions()[key.function].name; });
}

std::vector<NamedSummary> summariseMemoryOperations(const Trace& trace, const Scope& scope, Measure measure,
                                                    const std::stop_token& stop)
{
    SummaryParts parts;
    for (const OperationKind kind : {OperationKind::Copy, OperationKind::Memset})
        collectOperations(trace, scope, kind, measure, stop, parts);
    return summariseParts(std::move(parts), stop, [&](const SummaryKey& key) -> std::string {
        constexpr std::array<std::string_view, directionCount> directions{
            "Unknown", "Host-to-Device", "Device-to-Host", "Device-to-Device", "Host-to-Host", "Peer-to-Peer"};
        if (key.kind == OperationKind::Memset)
            return "[CUDA memset]";
        const bool migrates = trace.definitions()[key.function].rawName.starts_with(otf2::extension::migrationPrefix);
        return fmt::format("[CUDA memcpy {}{}]", migrates ? "Unified " : "", directions[indexOf(key.direction)]);
    });
}

std::vector<NamedSummary> summariseApiCalls(const Trace& trace, const Scope& scope, const std::stop_token& stop)
{
    const auto byFunction = [](LaneId /*lane*/) { return [](const Call& call) { return SummaryKey{call.function}; }; };
    SummaryParts parts = collectHostCalls(trace, scope, {Group::CudaApi, Group::HipApi}, stop, byFunction);
    return summariseParts(std::move(parts), stop, [&](const SummaryKey& key) {
        // The tool drops only a version of four digits: "_v2" and "_v10000" stay.
        static const RE2 version(R"(_v\d{4}$)");
        std::string name = trace.definitions()[key.function].name;
        RE2::Replace(&name, version, "");
        return name;
    });
}

std::vector<NamedSummary> summariseRanges(const Trace& trace, const Scope& scope, const std::stop_token& stop)
{
    // `warpline record` writes no such facts. It names a range "DOMAIN: name", gives those that are started and ended a
    // location of their own, and writes a mark as a range of no length.
    const Definitions& definitions = trace.definitions();
    const bool ownRecording = RE2::PartialMatch(definitions.creator, R"(^Warpline \d)");
    const RangeFacts facts(trace);
    SummaryParts parts = collectHostCalls(trace, scope, {Group::Nvtx}, stop, [&](LaneId lane) {
        const SummaryKey plain{.startEnd = ownRecording && definitions[lane.location].name == "NVTX ranges"};
        return [&, plain, keys = facts.of(lane, scope.range)](const Call& call) {
            const auto special = keys.find(call.id.record);
            SummaryKey key = special == keys.end() ? plain : special->second;
            key.function = call.function;
            return ownRecording && call.start == call.end ? std::nullopt : std::optional(key);
        };
    });
    return summariseParts(std::move(parts), stop, [&](const SummaryKey& key) {
        std::string name = definitions[key.function].rawName;
        if (key.domain != StringId::None)
            return definitions[key.domain] + ':' + name;
        const std::size_t colon = ownRecording ? name.find(": ") : std::string::npos;
        return colon == std::string::npos ? ':' + name : name.erase(colon + 1, 1);
    });
}

} // namespace warpline
