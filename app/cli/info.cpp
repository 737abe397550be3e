// `warpline info`: what a trace holds, and what is wrong with it.
#include "app/cli/command.h"
#include "model/query/kernel_classes.h"
#include "model/query/messages.h"
#include "model/query/transfer_classes.h"
#include "model/report/units.h"

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include <algorithm>
#include <numeric>
#include <utility>

namespace warpline {
namespace {

struct InfoOptions {
    TraceArgument trace;
    OutputOptions output;
};

struct InfoCount {
    std::string_view key;
    std::string_view label;
    std::uint64_t value;
};

template <class Row>
std::uint64_t sumOfColumn(const std::vector<Row>& rows, std::uint64_t Row::*column)
{
    return std::transform_reduce(rows.begin(), rows.end(), std::uint64_t{0}, std::plus{}, std::mem_fn(column));
}

std::vector<InfoCount> infoCounts(const Trace& trace)
{
    const Definitions& definitions = trace.definitions();
    // The index of a time range also holds some messages and GPU work from beside it.
    const bool cropped = definitions.part.isTimeRange();
    const Scope all{definitions.wholeRange()};
    const std::uint64_t streams = std::ranges::count(definitions.locations, LocationKind::Stream, &Location::kind);
    return {
        {"nodes", "Nodes", definitions.nodes.size()},
        {"processes", "Processes", definitions.presentProcesses()},
        {"locations", "Locations", definitions.locations.size()},
        {"gpu_streams", "GPU streams", streams},
        {"events", "Events", definitions.events},
        {"messages", "Messages",
         cropped ? sumOfColumn(queryMessagePairs(trace, all), &PairStatistics::count) : definitions.messages},
        {"kernels", "Kernels",
         cropped ? sumOfColumn(queryKernelClasses(trace, all, KernelSplit::None), &KernelClassStatistics::calls)
                 : definitions.kernels},
        {"copies", "Copies",
         cropped ? sumOfColumn(queryTransferClasses(trace, all, {}), &TransferClassStatistics::count)
                 : definitions.copies},
    };
}

/// Calls visit(rank, offset) for each rank that was aligned.
void visitClockOffsets(const OpenedTrace& trace, const std::function<void(std::size_t, Nanoseconds)>& visit)
{
    for (std::size_t rank = 0; rank < trace.offsets.size(); ++rank) {
        if (const std::optional<Nanoseconds>& offset = trace.offsets[rank])
            visit(rank, *offset);
    }
}

void writeInfoText(std::ostream& out, const OpenedTrace& trace)
{
    const Definitions& definitions = trace.definitions();
    const auto line = [&](std::string_view label, std::string_view value) {
        out << fmt::format("{:<13}{}\n", label, printable(value));
    };
    line("Trace", definitions.title);
    line("Format", definitions.format);
    if (!definitions.creator.empty())
        line("Written by", definitions.creator);
    line("Duration", formatDuration(definitions.duration));
    for (const InfoCount& count : infoCounts(trace))
        line(count.label, formatCount(count.value));
    std::string_view label = "Aligned by";
    visitClockOffsets(trace, [&](std::size_t rank, Nanoseconds offset) {
        line(std::exchange(label, ""),
             fmt::format("{}: {}{}", definitions.processes[rank].name, offset.count() < 0 ? "-" : "+",
                         formatDuration(std::chrono::abs(offset))));
    });
    line("Problems", definitions.problems.empty() ? "none" : formatCount(definitions.problems.size(), "kind"));
    for (const Problem& problem : definitions.problems) {
        out << fmt::format("\n  {} ({})\n    {}\n    First: {}\n", problemName(problem.kind),
                           formatCount(problem.count), problemDescription(problem.kind), printable(problem.example));
        if (problem.kind == ProblemKind::ClockSkew && trace.offsets.empty())
            out << "    --align moves the ranks so that their clocks agree.\n";
    }
}

void writeInfoCsv(std::ostream& out, const OpenedTrace& trace)
{
    const Definitions& definitions = trace.definitions();
    writeTable(out, TableFormat::Csv, {"field", "value"}, [&](const RowSink& sink) {
        sink({"format", definitions.format});
        sink({"title", definitions.title});
        sink({"creator", definitions.creator});
        sink({"duration_ns", std::int64_t{definitions.duration.count()}});
        for (const InfoCount& count : infoCounts(trace))
            sink({count.key, count.value});
        for (const Problem& problem : definitions.problems)
            sink({fmt::format("problems.{}", problemName(problem.kind)), problem.count});
        visitClockOffsets(trace, [&](std::size_t rank, Nanoseconds offset) {
            sink({fmt::format("clock_offset_ns.{}", rank), std::int64_t{offset.count()}});
        });
    });
}

void writeInfoJson(std::ostream& out, const OpenedTrace& trace)
{
    const Definitions& definitions = trace.definitions();
    using Json = nlohmann::ordered_json;
    Json info{{"format", definitions.format},
              {"title", definitions.title},
              {"creator", definitions.creator},
              {"duration_ns", definitions.duration.count()}};
    for (const InfoCount& count : infoCounts(trace))
        info[std::string(count.key)] = count.value;
    info["problems"] = Json::array();
    for (const Problem& problem : definitions.problems)
        info["problems"].push_back(
            {{"kind", problemName(problem.kind)}, {"count", problem.count}, {"example", problem.example}});
    visitClockOffsets(trace, [&](std::size_t rank, Nanoseconds offset) {
        info["clock_offsets"].push_back({{"rank", rank}, {"offset_ns", offset.count()}});
    });
    out << info.dump(2, ' ', false, Json::error_handler_t::replace) << '\n';
}

int runInfo(const InfoOptions& options)
{
    const TableFormat format = outputFormat(options.output);
    const auto write = format == TableFormat::Json ? writeInfoJson
        : format == TableFormat::Csv               ? writeInfoCsv
                                                   : writeInfoText;
    writeOutput(options.trace, options.output, write);
    return 0;
}

} // namespace

Action defineInfo(CLI::App& parser)
{
    auto options = std::make_shared<InfoOptions>();
    addTraceArgument(parser, options->trace);
    addOutputOptions(parser, options->output);
    return [options](const auto&) { return runInfo(*options); };
}

} // namespace warpline
