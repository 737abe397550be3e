#include "model/query/gpu_summaries.h"

#include "model/import/otf2/extension.h"
#include "model/query/call_scanner.h"
#include "model/query/forwarding.h"
#include "model/query/operation_scanner.h"
#include "model/trace/converted.h"
#include "model/trace/names.h"
#include "model/trace/whole_graphs.h"

#include <fmt/core.h>
#include <re2/re2.h>

#include <algorithm>
#include <array>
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

StringId placeOfText(const Definitions& definitions, std::string_view text)
{
    const auto found = std::ranges::find(definitions.strings, text);
    return found == definitions.strings.end() ? StringId::None : StringId(found - definitions.strings.begin());
}

/// What sets a call apart from the default.
struct CallTraits {
    StringId domain = StringId::None;
    bool startEnd = false;
    bool beganBeforeCut = false;
    std::uint64_t cutAfter = 0;
};

class TraitReader {
public:
    explicit TraitReader(const Trace& trace)
        : m_index(trace.index())
        , m_domain(placeOfText(trace.definitions(), "Domain"))
        , m_style(placeOfText(trace.definitions(), "Style"))
        , m_startEnd(placeOfText(trace.definitions(), "StartEnd"))
        , m_cutBefore(placeOfText(trace.definitions(), conversion::cutBefore))
        , m_cutAfter(placeOfText(trace.definitions(), conversion::cutAfter))
    {
    }

    /// By the record that enters the call. Calls without any are absent.
    std::map<std::uint64_t, CallTraits> of(LaneId lane, TimeRange range) const
    {
        std::map<std::uint64_t, CallTraits> traits;
        if (std::ranges::count(std::array{m_domain, m_style, m_cutBefore, m_cutAfter}, StringId::None) == 4)
            return traits;
        const TableReader<FactRow> rows = m_index.read(m_index[lane.location].facts);
        const auto [first, last] = rowsIn(rows.column(&FactRow::time), range);
        rows.scan(first, last, [&](std::uint64_t /*number*/, const FactRow& fact) {
            const auto is = [&](StringId name, ValueType type) {
                return fact.name == indexOf(name) && fact.type == indexOf(type);
            };
            if (fact.lane != lane.number || fact.call1 == 0)
                return;
            if (is(m_domain, ValueType::Text))
                traits[fact.call1 - 1].domain = static_cast<StringId>(fact.value);
            else if (is(m_style, ValueType::Text) && fact.value == indexOf(m_startEnd))
                traits[fact.call1 - 1].startEnd = true;
            else if (is(m_cutBefore, ValueType::Unsigned))
                traits[fact.call1 - 1].beganBeforeCut = true;
            else if (is(m_cutAfter, ValueType::Unsigned))
                traits[fact.call1 - 1].cutAfter = fact.value;
        });
        return traits;
    }

private:
    const Index& m_index;
    StringId m_domain;
    StringId m_style;
    StringId m_startEnd;
    StringId m_cutBefore;
    StringId m_cutAfter;
};

/// Asks keyOf(call, traits) for each call of `groups` on a host thread; what a stream shows of these groups is only a
/// projection. A call that `convert` has clipped counts as it did in the source.
template <class KeyOf>
SummaryParts collectHostCalls(const Trace& trace, const Scope& scope, std::initializer_list<Group> groups,
                              const std::stop_token& stop, KeyOf&& keyOf)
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
    const TraitReader reader(trace);
    SummaryParts parts(lanes.size());
    tbb::parallel_for_each(lanes, [&](const LaneId& lane) {
        auto& part = parts[&lane - lanes.data()];
        const auto special = reader.of(lane, scope.range);
        const auto leave = [&](const Call& call) {
            if (call.start < scope.range.from || call.resumed || !isWanted(call.function) || !filter.keeps(call))
                return;
            const auto found = special.find(call.id.record);
            const CallTraits traits = found == special.end() ? CallTraits{} : found->second;
            if (const std::optional<SummaryKey> key = keyOf(call, traits); key && !traits.beganBeforeCut)
                part[*key].push_back(call.duration().count() + traits.cutAfter);
        };
        scanCalls(
            trace.index(), lane, scope.range, progress, [](const Call& /*call*/) {}, leave);
    });
    return parts;
}

} // namespace

std::vector<NamedSummary> summariseKernels(const Trace& trace, const Scope& scope, const std::stop_token& stop)
{
    if (trace.isRemote())
        return askServer(summariseKernels, trace, scope, stop);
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
    if (trace.isRemote())
        return askServer(summariseMemoryOperations, trace, scope, measure, stop);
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
    if (trace.isRemote())
        return askServer(summariseApiCalls, trace, scope, stop);
    const auto byFunction = [](const Call& call, const CallTraits& /*traits*/) { return SummaryKey{call.function}; };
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
    if (trace.isRemote())
        return askServer(summariseRanges, trace, scope, stop);
    // `warpline record` writes no such facts. It names a range "DOMAIN: name", gives those that are started and ended a
    // location of their own, and writes a mark as a range of no length.
    const Definitions& definitions = trace.definitions();
    static const RE2 recorder(fmt::format(R"(^({}{})?Warpline \d)", conversion::creator, conversion::origin));
    const bool ownRecording = RE2::PartialMatch(definitions.creator, recorder);
    const auto keyOf = [&](const Call& call, const CallTraits& traits) {
        const bool inOwnRow = ownRecording && definitions[call.id.lane.location].name == freeRangesRow;
        const SummaryKey key{
            .function = call.function, .domain = traits.domain, .startEnd = traits.startEnd || inOwnRow};
        return ownRecording && call.start == call.end ? std::nullopt : std::optional(key);
    };
    SummaryParts parts = collectHostCalls(trace, scope, {Group::Nvtx, Group::Nccl, Group::Nvshmem}, stop, keyOf);
    return summariseParts(std::move(parts), stop, [&](const SummaryKey& key) {
        std::string name = definitions[key.function].rawName;
        if (key.domain != StringId::None)
            return definitions[key.domain] + ':' + name;
        const std::size_t colon = ownRecording ? name.find(": ") : std::string::npos;
        return colon == std::string::npos ? ':' + name : name.erase(colon + 1, 1);
    });
}

} // namespace warpline
