// The message summary: point-to-point messages by size, tag or communicator, or else the collectives.
#include "model/query/collectives.h"
#include "model/query/message_classes.h"
#include "model/query/operation_calls.h"
#include "model/report/units.h"
#include "views/core/text.h"
#include "views/tables/table_cells.h"
#include "views/tables/table_chart.h"

#include <algorithm>

namespace warpline {

namespace {

OptionSpec messageRowsOption(const Definitions& definitions)
{
    OptionSpec spec{.key = "by",
                    .title = "Rows",
                    .choices = {{"size", "Messages by Size"},
                                {"tag", "Messages by Tag"},
                                {"communicator", "Messages by Communicator"},
                                {"collective", "Collectives"}}};
    // The first is the default, and should have something to show.
    if (definitions.messages == 0)
        std::rotate(spec.choices.begin(), spec.choices.end() - 1, spec.choices.end());
    return spec;
}

TableCell messageClassCell(const Definitions& definitions, MessageSplit split, std::uint64_t key)
{
    if (split == MessageSplit::Size)
        return sizeClassCell(key);
    if (split == MessageSplit::Tag)
        return {key, "Tag " + QString::number(key)};
    return labelCell(definitions.communicators[key].name);
}

void fillPointToPointTable(SummaryTable& table, MessageSplit split, std::string_view measure,
                           const std::stop_token& stop)
{
    const std::array<TableColumn, 3> labels{
        {{"size_from_bytes", "Size"}, {"tag", "Tag"}, {"communicator", "Communicator"}}};
    table.columns = {labels.at(indexOf(split))};
    if (split == MessageSplit::Size)
        table.sortKey = table.columns.front().key;
    addTrafficColumns(table, "Rate");
    table.columns.push_back({"min_ns", "Min", ColumnKind::Duration, 8});
    table.columns.push_back({"max_ns", "Max", ColumnKind::Duration, 7});

    const Definitions& definitions = table.trace.definitions();
    std::vector<std::uint64_t> keys;
    std::uint64_t messages = 0;
    std::uint64_t untimed = 0;
    for (const MessageClassStatistics& entry : queryMessageClasses(table.trace, table.scope, split, stop)) {
        throwIfStopped(stop);
        const auto ifTimed = [&](Nanoseconds time) { return entry.timed > 0 ? durationCell(time) : TableCell{}; };
        table.rows.push_back({{messageClassCell(definitions, split, entry.key),
                               {entry.count},
                               {entry.bytes},
                               ifTimed(entry.total),
                               rateCell(entry.timedBytes, entry.total),
                               meanDurationCell(entry.total, entry.timed),
                               ifTimed(entry.min),
                               ifTimed(entry.max),
                               {entry.count - entry.timed}},
                              Group::Mpi});
        keys.push_back(entry.key);
        messages += entry.count;
        untimed += entry.count - entry.timed;
    }
    table.columns.push_back({"untimed_count", "Without a time", ColumnKind::Count, untimed > 0 ? 6 : neverShown});
    table.list = [&table, split, keys](std::size_t row, const Scope& scope, const std::stop_token& listing) {
        return listMessageClass(table.trace, scope, split, keys[row], listing);
    };
    table.rowsOf = [split, keys](const Selection& selection) {
        std::vector<std::uint64_t> selected;
        if (selection.message)
            selected.push_back(messageClassOf(*selection.message, split));
        for (std::size_t i = 0; selection.details && i < selection.details->messages.size(); ++i)
            selected.push_back(messageClassOf(selection.details->messages[i], split));
        return placesOf(keys, selected);
    };
    table.note = rangeText(table.scope.range) + " · " + countText(messages, "message");
    if (untimed > 0)
        table.note += ", " + QString::fromStdString(formatCount(untimed)) + " without a time";
    table.emptyReason = definitions.messages == 0 ? "This trace has no point-to-point messages"
                                                  : nothingStarts(table.scope, "message");
    table.finish(measure);
}

void fillCollectiveTable(SummaryTable& table, std::string_view measure, const std::stop_token& stop)
{
    table.columns = {{"operation", "Collective"},
                     {"communicator", "Communicator"},
                     {"count", "Count", ColumnKind::Count, 2},
                     {"bytes", "Bytes sent", ColumnKind::Bytes, 3},
                     {"total_ns", "Time of all ranks", ColumnKind::Duration, 4}};
    const Definitions& definitions = table.trace.definitions();
    std::vector<CollectiveKey> keys;
    std::uint64_t instances = 0;
    for (const CollectiveStatistics& entry : queryCollectives(table.trace, table.scope, stop)) {
        table.rows.push_back({{labelCell(definitions[entry.operation]),
                               labelCell(definitions[entry.communicator].name),
                               {entry.count},
                               {entry.bytes},
                               durationCell(entry.total)},
                              Group::Mpi});
        keys.push_back({entry.operation, entry.communicator});
        instances += entry.count;
    }
    table.list = [&table, keys](std::size_t row, const Scope& scope, const std::stop_token& listing) {
        return listCollectiveCalls(table.trace, scope, keys[row], listing);
    };
    table.rowsOf = [&table, keys](const Selection& selection) {
        return selection.call ? placesOf(keys, collectivesEndingIn(table.trace, *selection.call))
                              : std::vector<std::size_t>{};
    };
    table.note = rangeText(table.scope.range) + " · " + countText(instances, "collective");
    if (!table.rows.empty() || hasCollectiveRecords(table.trace))
        table.emptyReason = nothingStarts(table.scope, "collective");
    else
        table.emptyReason = definitions.messages == 0 ? "This trace has no messages" : "This trace has no collectives";
    // Bytes over the members' summed time would be no rate of anything.
    table.finish(measure == "bytes_per_s" ? "total_ns" : measure);
}

void fillMessageTable(SummaryTable& table, const ChartOptions& options, const std::stop_token& stop)
{
    const OptionSpec spec = messageRowsOption(table.trace.definitions());
    const std::string& rows = spec.choices[chosenPlace(spec, options)].value;
    const std::string_view measure = trafficMeasure(options);
    if (rows == "collective")
        fillCollectiveTable(table, measure, stop);
    else if (rows == "size")
        fillPointToPointTable(table, MessageSplit::Size, measure, stop);
    else
        fillPointToPointTable(table, rows == "tag" ? MessageSplit::Tag : MessageSplit::Communicator, measure, stop);
}

} // namespace

Chart messagesChart()
{
    const auto options = [](const Definitions& definitions) {
        return withSortOptions({messageRowsOption(definitions), trafficMetricOption("Rate")});
    };
    return tableChart<fillMessageTable>({.name = "messages",
                                         .title = "Messages",
                                         .placement = Placement::Bottom,
                                         .opensWith = opensOnRequest,
                                         .options = options});
}

} // namespace warpline
