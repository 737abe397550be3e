#include "tests/bench/frame_bench.h"

#include "views/timeline/frame_painter.h"

#include <QElapsedTimer>

#include <benchmark/benchmark.h>
#include <fmt/format.h>

namespace warpline::bench {

namespace {

constexpr QSize frameSize(1920, 1080);

/// The fewest first ranks that have `rows` rows of calls between them.
Filter firstRanks(const Definitions& definitions, int rows)
{
    Filter filter;
    for (const Location& location : definitions.locations) {
        if (filter.ranks.empty() || filter.ranks.back() != location.process) {
            if (rows <= 0)
                return filter;
            filter.ranks.push_back(location.process);
        }
        rows -= static_cast<int>(location.lanes);
    }
    return {};
}

void runFrames(benchmark::State& state, const Scene& scene, TimelineView view, int zoom)
{
    const TimeRange whole = scene.definitions().wholeRange();
    const Nanoseconds length = std::max(whole.length() / zoom, shortestRange);
    double queryMs = 0;
    std::uint64_t mostBytes = 0;
    int step = 0;
    while (state.KeepRunning()) {
        // Each frame looks at another place, so that none finds the last one's data in the processor's cache.
        const Nanoseconds from = (whole.length() - length) / 101 * (++step * 37 % 101);
        view.scope.range = clampRange({from, from + length}, whole);
        QElapsedTimer timer;
        timer.start();
        const std::uint64_t moved = scene.trace.linkState().bytesMoved;
        const TimelineFrame frame = queryFrame(scene.trace, view);
        mostBytes = std::max(mostBytes, scene.trace.linkState().bytesMoved - moved);
        queryMs += static_cast<double>(timer.nsecsElapsed()) / 1e6;
        benchmark::DoNotOptimize(renderFrame(scene, frame));
    }
    if (scene.trace.isRemote())
        state.counters["most_kB"] = static_cast<double>(mostBytes) / 1000;
    state.counters["query_ms"] = benchmark::Counter(queryMs, benchmark::Counter::kAvgIterations);
}

} // namespace

void registerFrameBenchmarks(const std::string& label, const Trace& trace, int rows, const RowOptions& options)
{
    QFont font;
    font.setPixelSize(12);
    const Scene scene(trace, {}, font);
    TimelineView view{
        .scope = {.filter = firstRanks(trace.definitions(), rows)}, .size = frameSize, .sparesLink = trace.isRemote()};
    view.layout = std::make_shared<RowLayout>(trace.definitions(), view.scope.filter, options);
    view.rowHeight = std::min(frameSize.height() / std::max(view.layout->height(), 1.0), 2.0 * scene.line());
    for (const int zoom : {1, 3, 10, 30, 100, 300, 1'000, 3'000, 10'000, 100'000, 1'000'000}) {
        benchmark::RegisterBenchmark(fmt::format("frame/{}/rows:{}/zoom:{}", label, rows, zoom).c_str(), runFrames,
                                     scene, view, zoom)
            ->Unit(benchmark::kMillisecond)
            ->UseRealTime();
    }
}

} // namespace warpline::bench
