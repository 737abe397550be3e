// The reports that have the names and columns of `nsys stats`.
#include "model/query/gpu_summaries.h"
#include "model/report/report.h"

namespace warpline {
namespace {

using Summarise = std::vector<NamedSummary> (*)(const Trace&, const Scope&, const std::stop_token&);

std::vector<NamedSummary> summariseMemoryTimes(const Trace& trace, const Scope& scope, const std::stop_token& stop)
{
    return summariseMemoryOperations(trace, scope, Measure::Time, stop);
}

template <Summarise summarise, bool withStyle = false>
void produceTimeSummary(const Trace& trace, const Scope& scope, const RowSink& sink, const std::stop_token& stop)
{
    const std::vector<NamedSummary> rows = summarise(trace, scope, stop);
    double all = 0;
    for (const NamedSummary& row : rows)
        all += static_cast<double>(row.values.total);
    for (const NamedSummary& row : rows) {
        const ValueSummary& time = row.values;
        const auto write = [&](auto... names) {
            sink({all > 0 ? Cell(static_cast<double>(time.total) * 100 / all) : Cell(), time.total, time.count,
                  time.mean, time.median, time.min, time.max, time.stddev, names...});
        };
        if constexpr (withStyle)
            write(std::string_view(row.startEnd ? "StartEnd" : "PushPop"), std::string_view(row.name));
        else
            write(std::string_view(row.name));
    }
}

void produceSizeSummary(const Trace& trace, const Scope& scope, const RowSink& sink, const std::stop_token& stop)
{
    const auto megabytes = [](auto bytes) { return static_cast<double>(bytes) / 1e6; };
    for (const NamedSummary& row : summariseMemoryOperations(trace, scope, Measure::Bytes, stop)) {
        const ValueSummary& size = row.values;
        sink({megabytes(size.total), size.count, megabytes(size.mean), megabytes(size.median), megabytes(size.min),
              megabytes(size.max), megabytes(size.stddev), row.name});
    }
}

std::vector<std::string_view> timeSummaryColumns(std::string_view count, std::initializer_list<std::string_view> names)
{
    std::vector<std::string_view> columns{"Time (%)", "Total Time (ns)", count,      "Avg (ns)",
                                          "Med (ns)", "Min (ns)",        "Max (ns)", "StdDev (ns)"};
    columns.insert(columns.end(), names);
    return columns;
}

} // namespace

Report nsightKernelsReport()
{
    return {"cuda_gpu_kern_sum", "Kernels, as Nsight Systems", timeSummaryColumns("Instances", {"Name"}),
            produceTimeSummary<summariseKernels>};
}

Report nsightApiReport()
{
    return {"cuda_api_sum", "API calls, as Nsight Systems", timeSummaryColumns("Num Calls", {"Name"}),
            produceTimeSummary<summariseApiCalls>};
}

Report nsightMemoryTimeReport()
{
    return {"cuda_gpu_mem_time_sum", "Copies by time, as Nsight Systems", timeSummaryColumns("Count", {"Operation"}),
            produceTimeSummary<summariseMemoryTimes>};
}

Report nsightMemorySizeReport()
{
    return {"cuda_gpu_mem_size_sum",
            "Copies by size, as Nsight Systems",
            {"Total (MB)", "Count", "Avg (MB)", "Med (MB)", "Min (MB)", "Max (MB)", "StdDev (MB)", "Operation"},
            produceSizeSummary};
}

Report nsightRangesReport()
{
    return {"nvtx_sum", "NVTX ranges, as Nsight Systems", timeSummaryColumns("Instances", {"Style", "Range"}),
            produceTimeSummary<summariseRanges, true>};
}

} // namespace warpline
