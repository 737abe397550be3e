#include "model/analysis/critical/dependencies.h"

#include "model/query/operation_reader.h"
#include "model/trace/fact_names.h"

#include <algorithm>
#include <map>

namespace warpline::critical {
namespace {

/// In the order of DependencyKind.
constexpr std::array dependencyWords{facts::eventFollowsStream, facts::streamWaitsForEvent, facts::hostWaitsForEvent,
                                     facts::hostWaitsForStream, facts::hostWaitsForDevice};

constexpr std::array<std::pair<std::string_view, std::int64_t StatedDependency::*>, 6> dependencyNumbers{{
    {facts::device, &StatedDependency::device},
    {facts::stream, &StatedDependency::stream},
    {facts::event, &StatedDependency::event},
    {facts::eventRecord, &StatedDependency::eventRecord},
    {facts::awaitedStream, &StatedDependency::awaitedStream},
    {facts::awaitedCorrelation, &StatedDependency::awaitedCorrelation},
}};

template <class Visit>
void visitFactsNamed(const TableReader<FactRow>& rows, const std::vector<bool>& wanted, const QueryProgress& progress,
                     Visit&& visit)
{
    Block names;
    for (std::uint64_t block = 0; block < blocksOf(rows.size()); ++block) {
        if (block % pageBlocks == 0)
            progress.advance(0);
        const std::size_t count = rows.column(&FactRow::name).readBlock(block, names);
        for (std::size_t i = 0; i < count; ++i) {
            if (wanted[names[i]])
                visit(block * blockSize + i);
        }
    }
}

void moveToLaunchOfMark(const Index& index, LocationId stream, const FactRow& mark, StatedDependency& dependency)
{
    const OperationReader reader(index, stream);
    const auto rows = reader.startingIn({dependency.time, dependency.time + Nanoseconds{1}});
    for (std::uint64_t i = rows.first; i < rows.second && reader.links.size() > 0; ++i) {
        if (reader.rows[i].call1 == mark.call1 && reader.rows[i].lane == mark.lane && reader.links[i].call1 != 0) {
            dependency.thread = static_cast<LocationId>(reader.links[i].location1 - 1);
            dependency.time = Nanoseconds(reader.links[i].time);
        }
    }
}

void pairWithRecordings(std::vector<StatedDependency>& all)
{
    // Under record -1 is an event's latest.
    std::map<std::pair<std::int64_t, std::int64_t>, const StatedDependency*> recordings;
    for (StatedDependency& dependency : all) {
        if (dependency.event < 0)
            continue;
        if (dependency.kind == DependencyKind::Record) {
            recordings[{dependency.event, dependency.eventRecord}] = recordings[{dependency.event, -1}] = &dependency;
        } else if (const auto found = recordings.find({dependency.event, dependency.eventRecord});
                   found != recordings.end()) {
            dependency.recorded = found->second->time;
            dependency.awaitedStream = found->second->stream;
            dependency.awaitedDevice = found->second->device;
        }
    }
}

} // namespace

DependencyReader::DependencyReader(const Index& index)
    : m_index(index)
{
    for (const std::string& text : index.definitions().strings) {
        m_namesDependency.push_back(text == facts::dependency);
        m_namesCorrelation.push_back(text == facts::correlation);
        m_any = m_any || m_namesDependency.back();
    }
}

std::optional<StatedDependency> DependencyReader::readAround(LocationId location, const TableReader<FactRow>& rows,
                                                             std::uint64_t row) const
{
    const Definitions& definitions = m_index.definitions();
    const FactRow named = rows[row];
    if (named.type != indexOf(ValueType::Text) || named.call1 == 0)
        return std::nullopt;
    const auto* const word = std::ranges::find(dependencyWords, definitions.strings[named.value]);
    if (word == dependencyWords.end())
        return std::nullopt;
    StatedDependency dependency{.kind = static_cast<DependencyKind>(word - dependencyWords.begin()),
                                .time = Nanoseconds(named.time)};
    if (definitions[location].kind == LocationKind::Thread)
        dependency.thread = location;
    else
        moveToLaunchOfMark(m_index, location, named, dependency);

    const auto take = [&](std::uint64_t number) {
        const FactRow fact = rows[number];
        if (fact.call1 != named.call1 || fact.lane != named.lane)
            return false;
        for (const auto& [name, field] : dependencyNumbers) {
            if (fact.type <= indexOf(ValueType::Signed) && definitions.strings[fact.name] == name)
                dependency.*field = static_cast<std::int64_t>(fact.value);
        }
        return true;
    };
    constexpr std::uint64_t mostFactsOfACall = 32;
    std::uint64_t reach = 1;
    while (reach < mostFactsOfACall && reach <= row && take(row - reach))
        ++reach;
    reach = 1;
    while (reach < mostFactsOfACall && row + reach < rows.size() && take(row + reach))
        ++reach;
    return dependency;
}

void DependencyReader::dateByCorrelation(ProcessId process, std::vector<StatedDependency>& all,
                                         const QueryProgress& progress) const
{
    // The recording call may be missing, so it is dated just after the last call whose correlation is no higher.
    std::map<std::int64_t, Nanoseconds> times;
    for (const StatedDependency& dependency : all) {
        if (dependency.awaitedCorrelation >= 0)
            times[dependency.awaitedCorrelation] = {};
    }
    const auto locations = m_index.locationsOf(process);
    for (std::size_t i = locations.first; i < locations.second && !times.empty(); ++i) {
        if (m_index.definitions().locations[i].kind != LocationKind::Thread)
            continue;
        const auto rows = m_index.read(m_index[static_cast<LocationId>(i)].facts);
        visitFactsNamed(rows, m_namesCorrelation, progress, [&](std::uint64_t row) {
            const auto next = times.lower_bound(static_cast<std::int64_t>(rows.column(&FactRow::value)[row]));
            if (next != times.end())
                next->second = std::max(next->second, Nanoseconds(rows.column(&FactRow::time)[row] + 1));
        });
    }
    Nanoseconds latest{};
    for (auto& entry : times)
        entry.second = latest = std::max(latest, entry.second);
    for (StatedDependency& dependency : all) {
        if (dependency.awaitedCorrelation >= 0) {
            dependency.recorded = std::min(times[dependency.awaitedCorrelation], dependency.time);
            dependency.awaitedDevice = dependency.device;
        }
    }
}

std::vector<StatedDependency> DependencyReader::read(ProcessId process, const QueryProgress& progress) const
{
    std::vector<StatedDependency> all;
    const auto locations = m_index.locationsOf(process);
    for (std::size_t i = locations.first; i < locations.second && m_any; ++i) {
        const auto location = static_cast<LocationId>(i);
        const auto rows = m_index.read(m_index[location].facts);
        visitFactsNamed(rows, m_namesDependency, progress, [&](std::uint64_t row) {
            if (const auto dependency = readAround(location, rows, row))
                all.push_back(*dependency);
        });
    }
    std::ranges::stable_sort(all, {}, &StatedDependency::time);
    pairWithRecordings(all);
    dateByCorrelation(process, all, progress);
    return all;
}

} // namespace warpline::critical
