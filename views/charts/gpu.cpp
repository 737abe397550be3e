// What each GPU does with the range, why its streams stand idle, and what the host does meanwhile.
#include "model/analysis/gpu_time.h"
#include "model/query/device_calls.h"
#include "views/core/text.h"
#include "views/core/view_state.h"
#include "views/tables/row_calls.h"
#include "views/tables/table_cells.h"
#include "views/tables/table_chart.h"

#include <array>

namespace warpline {

namespace {

OptionSpec gpuRowsOption()
{
    return {.key = "by",
            .title = "Rows",
            .choices
            = {{"device", "Devices"}, {"cause", "Causes of Idle Time"}, {"host", "Host Functions in the Gaps"}}};
}

void fillDeviceTimeRows(SummaryTable& table, const std::stop_token& stop)
{
    table.columns = {{"rank", "Rank"},
                     {"device", "Device"},
                     {"busy_ratio", "Busy / span", ColumnKind::Ratio},
                     {"compute_ns", "Compute", ColumnKind::Duration, 2},
                     {"communication_ns", "Communication", ColumnKind::Duration, 3},
                     {"overlapped_ns", "Overlapped", ColumnKind::Duration, 4},
                     {"idle_ns", "Idle", ColumnKind::Duration, 1},
                     {"span_ns", "Span", ColumnKind::Duration, 5}};
    const std::vector<DeviceTime> devices = queryDeviceTimes(table.trace, table.scope, stop);
    for (const DeviceTime& entry : devices) {
        const auto span = static_cast<double>(entry.span.length().count());
        table.rows.push_back(
            {{rankCell(table.trace.definitions(), entry.rank),
              entry.device < 0 ? missingCell("unknown") : TableCell{entry.device, QString("GPU %1").arg(entry.device)},
              span > 0 ? TableCell{static_cast<double>(entry.busy.count()) / span} : TableCell{},
              durationCell(entry.compute), durationCell(entry.communication), durationCell(entry.overlapped),
              durationCell(entry.idle()), durationCell(entry.span.length())},
             Group::Kernel});
    }
    table.findLongest = [&table, devices](std::size_t row, const std::stop_token& finding) {
        return queryLongestOnDevice(table.trace, devices[row].rank, devices[row].device, table.scope, finding);
    };
    table.rowsOf = [&table, devices](const Selection& selection) {
        return placesWhere(devices, [&](const DeviceTime& entry) {
            const Location* at
                = selection.call ? &table.trace.definitions()[selection.call->id.lane.location] : nullptr;
            return at && at->kind == LocationKind::Stream && at->process == entry.rank && at->device == entry.device;
        });
    };
    table.emptyReason = "No GPU works" + inScopeText(table.scope);
    table.sortKey = "rank";
    table.finish("busy_ratio");
}

void fillIdleCauseRows(SummaryTable& table, const std::stop_token& stop)
{
    constexpr std::array<const char*, idleCauseCount> titles{"Waiting for the host", "Short gaps between kernels",
                                                             "Other gaps"};
    table.columns = {{"cause", "Cause"},
                     {"idle_ns", "Idle", ColumnKind::Duration},
                     {"gaps", "Gaps", ColumnKind::Count, 2},
                     {"longest_ns", "Longest", ColumnKind::Duration, 3}};
    const GpuIdle idle = queryGpuIdle(table.trace, table.scope, stop);
    std::vector<std::optional<CallId>> calls;
    for (std::size_t i = 0; i < idleCauseCount; ++i) {
        const IdleStatistics& entry = idle.causes[i];
        if (entry.gaps == 0)
            continue;
        table.rows.push_back({{{idleCauseName(static_cast<IdleCause>(i)), titles[i]},
                               durationCell(entry.total),
                               {entry.gaps},
                               clippedDurationCell(table, entry.longest.range)},
                              Group::Overhead});
        calls.emplace_back(entry.longest.next);
    }
    leadRowsTo(table, calls);
    table.emptyReason = "No stream has a gap between two operations" + inScopeText(table.scope);
    table.finish("idle_ns");
}

void fillGapFillerRows(SummaryTable& table, const std::stop_token& stop)
{
    table.columns = {{"name", "While the host is in"}, {"idle_ns", "Streams wait", ColumnKind::Duration}};
    std::vector<std::optional<CallId>> calls;
    for (const GapFiller& entry : queryGpuIdle(table.trace, table.scope, stop).fillers) {
        if (entry.function == FunctionId::None) {
            table.rows.push_back(
                {{{std::string_view(), "(no recorded call)"}, durationCell(entry.total)}, Group::Idle});
        } else {
            const Function& function = table.trace.definitions()[entry.function];
            table.rows.push_back(
                {{functionCell(function), durationCell(entry.total)}, function.shownGroup(), entry.function});
        }
        calls.push_back(entry.longest);
    }
    leadRowsTo(table, calls);
    table.emptyReason = "No stream is known to wait for a launch" + inScopeText(table.scope);
    table.finish("idle_ns");
}

void fillGpuTimeTable(SummaryTable& table, const ChartOptions& options, const std::stop_token& stop)
{
    constexpr std::array fills{fillDeviceTimeRows, fillIdleCauseRows, fillGapFillerRows};
    const std::size_t rows = chosenPlace(gpuRowsOption(), options);
    fills.at(rows)(table, stop);
    table.note = rangeText(table.scope.range) + (rows == 0 ? "" : " · summed over streams");
    if (table.trace.definitions().kernels + table.trace.definitions().copies == 0)
        table.emptyReason = "This trace has no GPU work";
}

} // namespace

Chart gpuChart()
{
    const auto options = [](const Definitions&) { return withSortOptions({gpuRowsOption()}); };
    return tableChart<fillGpuTimeTable>({.name = "gpu",
                                         .title = "GPU Time",
                                         .placement = Placement::Bottom,
                                         .report = "gpu",
                                         .opensWith = opensOnRequest,
                                         .options = options});
}

} // namespace warpline
