#include "model/analysis/device_work.h"

#include "model/import/otf2/extension.h"
#include "model/trace/communication_kernels.h"

#include <map>

namespace warpline {
namespace {

/// The first row from `row` on that is work and no mark, or else the number of rows.
std::uint64_t nextWorkRow(const TableReader<OperationRow>& rows, std::uint64_t row)
{
    const ColumnReader& kinds = rows.column(&OperationRow::kind);
    while (row < rows.size() && kinds[row] == indexOf(OperationKind::Other))
        ++row;
    return row;
}

/// Of the work before `inside`: the first that reaches past `time`, or else the one that ends last.
std::uint64_t firstRelevantWorkRow(const TableReader<OperationRow>& rows, std::uint64_t inside, std::uint64_t time)
{
    std::uint64_t found = inside;
    std::uint64_t latest = 0;
    Block starts;
    Block durations;
    Block kinds;
    for (std::uint64_t row = 0; row < inside && latest <= time; ++row) {
        const std::size_t i = row % blockSize;
        if (i == 0) {
            rows.column(&OperationRow::start).readBlock(row / blockSize, starts);
            rows.column(&OperationRow::duration).readBlock(row / blockSize, durations);
            rows.column(&OperationRow::kind).readBlock(row / blockSize, kinds);
        }
        if (kinds[i] != indexOf(OperationKind::Other) && starts[i] + durations[i] >= latest) {
            latest = starts[i] + durations[i];
            found = row;
        }
    }
    return found;
}

} // namespace

std::vector<WorkingDevice> workingDevices(const Trace& trace, const Filter& filter)
{
    const Definitions& definitions = trace.definitions();
    std::map<ProcessId, std::map<std::int64_t, std::vector<LocationId>>> streams;
    std::map<ProcessId, std::vector<LocationId>> threads;
    for (const LocationId id : matchingLocations(definitions, filter)) {
        const auto rows = trace.index().read(trace.index()[id].operations);
        if (nextWorkRow(rows, 0) == rows.size())
            continue;
        const Location& location = definitions[id];
        if (location.kind == LocationKind::Stream)
            streams[location.process][location.device].push_back(id);
        else
            threads[location.process].push_back(id);
    }
    std::vector<WorkingDevice> devices;
    for (auto& [rank, ofRank] : streams) {
        for (auto& [number, locations] : ofRank) {
            if (ofRank.size() == 1)
                locations.insert(locations.end(), threads[rank].begin(), threads[rank].end());
            devices.push_back({rank, number, std::move(locations)});
        }
    }
    return devices;
}

std::uint64_t workRowsOf(const Index& index, const std::vector<WorkingDevice>& devices, TimeRange range)
{
    std::uint64_t total = 0;
    for (const WorkingDevice& device : devices) {
        for (const LocationId location : device.locations) {
            const auto rows = OperationReader(index, location).startingIn(range);
            total += rows.second - rows.first + 2;
        }
    }
    return total;
}

std::vector<WorkRole> workRoles(const Definitions& definitions)
{
    std::vector<WorkRole> roles;
    roles.reserve(definitions.functions.size());
    for (const Function& function : definitions.functions) {
        roles.push_back(function.rawName.starts_with(otf2::extension::migrationPrefix) ? WorkRole::UnifiedMemory
                            : isCommunicationKernel(function.rawName)                  ? WorkRole::Communication
                                                                                       : WorkRole::Plain);
    }
    return roles;
}

WorkSequence::WorkSequence(const Index& index, std::span<const LocationId> locations, TimeRange range,
                           const QueryProgress& progress)
    : m_progress(progress)
{
    m_sources.reserve(locations.size());
    for (const LocationId location : locations) {
        const OperationReader reader(index, location);
        const auto inside = reader.startingIn(range);
        const std::uint64_t first = firstRelevantWorkRow(reader.rows, inside.first, storedTime(range.from));
        const std::uint64_t last = std::min(nextWorkRow(reader.rows, inside.second) + 1, reader.rows.size());
        if (first == last)
            continue;
        Source& source = m_sources.emplace_back(Source{reader, first, last, {}});
        refill(source);
        m_heap.emplace_back(source.ready.back().start, m_sources.size() - 1);
    }
    std::ranges::make_heap(m_heap, std::greater{});
}

void WorkSequence::refill(Source& source) const
{
    const std::uint64_t end = std::min(source.last, (source.row / blockSize + 1) * blockSize);
    m_progress.advance(end - source.row);
    source.reader.rows.scan(source.row, end, [&](std::uint64_t number, const OperationRow& row) {
        source.ready.push_back(source.reader.operation(number, row));
    });
    std::ranges::reverse(source.ready);
    source.row = end;
}

const Operation* WorkSequence::next()
{
    if (m_heap.empty())
        return nullptr;
    std::ranges::pop_heap(m_heap, std::greater{});
    Source& source = m_sources[m_heap.back().second];
    m_current = source.ready.back();
    source.ready.pop_back();
    if (source.ready.empty() && source.row < source.last)
        refill(source);
    if (source.ready.empty()) {
        m_heap.pop_back();
    } else {
        m_heap.back().first = source.ready.back().start;
        std::ranges::push_heap(m_heap, std::greater{});
    }
    return &m_current;
}

} // namespace warpline
