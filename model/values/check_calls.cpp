#include "model/values/check_calls.h"

#include "model/index/lane.h"
#include "model/trace/errors.h"
#include "model/trace/operations.h"
#include "model/values/format.h"

namespace warpline::values {
namespace {

/// Kernels are stored by start, so one that ended later may stand a little before the last that ended in time.
constexpr int overlappingKernels = 64;

/// The last row up to `limit` that has a call.
template <class Row>
std::optional<Row> lastRowWithCall(const Index& index, Table<Row> table, std::uint64_t Row::*time, std::uint64_t limit)
{
    const TableReader<Row> rows = index.read(table);
    for (std::uint64_t i = rows.column(time).lowerBound(limit + 1); i-- > 0;) {
        if (const Row row = rows[i]; row.call1 != 0)
            return row;
    }
    return std::nullopt;
}

std::optional<OperationRow> lastKernelEnded(const Index& index, Table<OperationRow> table, std::uint64_t limit,
                                            const std::stop_token& stop)
{
    const TableReader<OperationRow> rows = index.read(table);
    std::optional<OperationRow> last;
    int found = 0;
    for (std::uint64_t i = rows.column(&OperationRow::start).lowerBound(limit + 1);
         i-- > 0 && found < overlappingKernels;) {
        throwIfStopped(stop);
        const OperationRow row = rows[i];
        if (row.kind != indexOf(OperationKind::Kernel) || row.call1 == 0 || row.start + row.duration > limit)
            continue;
        ++found;
        if (!last || row.start + row.duration > last->start + last->duration)
            last = row;
    }
    return last;
}

} // namespace

std::unordered_map<std::uint64_t, CallId> queryCheckCalls(const Trace& trace, const std::stop_token& stop)
{
    const Definitions& definitions = trace.definitions();
    std::unordered_map<std::uint64_t, CallId> calls;
    if (std::ranges::count(definitions.strings, checkFact) == 0)
        return calls;
    for (std::size_t i = 0; i < definitions.locations.size(); ++i) {
        const auto location = static_cast<LocationId>(i);
        const TableReader<FactRow> rows = trace.index().read(trace.index()[location].facts);
        rows.scan(0, rows.size(), [&](std::uint64_t number, const FactRow& row) {
            if (number % pageSize == 0)
                throwIfStopped(stop);
            if (row.call1 != 0 && definitions.strings[row.name] == checkFact)
                calls.emplace(row.value, CallId{{location, static_cast<std::uint32_t>(row.lane)}, row.call1 - 1});
        });
    }
    return calls;
}

std::string placeOfCheck(const Trace& trace, CallId check)
{
    const std::string& name = trace.definitions()[queryCall(trace, check).function].rawName;
    const std::size_t at = name.find(" @");
    return at == std::string::npos ? "" : name.substr(at + 2);
}

std::optional<Forerunner> queryForerunner(const Trace& trace, CallId check, const std::stop_token& stop)
{
    const Definitions& definitions = trace.definitions();
    const Index& index = trace.index();
    // A check of device memory waits for the kernels that write it.
    const std::uint64_t limit = storedTime(queryCall(trace, check).end);
    std::optional<Forerunner> last;
    std::uint64_t lastTime = 0;
    const auto offer = [&](std::uint64_t time, LaneId lane, std::uint64_t call1, const std::string& prefix) {
        if (last && time < lastTime)
            return;
        const Call call = queryCall(trace, {lane, call1 - 1});
        last = Forerunner{prefix + definitions[call.function].shortName, call};
        lastTime = time;
    };
    const auto [first, end] = index.locationsOf(definitions[check.lane.location].process);
    for (std::size_t i = first; i < end; ++i) {
        const auto location = static_cast<LocationId>(i);
        const LocationLayout& layout = index[location];
        if (const auto row = lastKernelEnded(index, layout.operations, limit, stop))
            offer(row->start + row->duration, {location, static_cast<std::uint32_t>(row->lane)}, row->call1, "kernel ");
        if (const auto row = lastRowWithCall(index, layout.arrivals, &ArrivalRow::time, limit))
            offer(row->time, {location}, row->call1,
                  "message from " + definitions.processes[row->sender].name + " in ");
        for (const auto table : {layout.collectives, layout.adoptedCollectives}) {
            if (const auto row = lastRowWithCall(index, table, &CollectiveRow::end, limit))
                offer(row->end, {location}, row->call1, "");
        }
    }
    return last;
}

} // namespace warpline::values
