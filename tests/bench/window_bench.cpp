#include "tests/bench/window_bench.h"

#include "app/gui/exporter.h"
#include "app/gui/panel_frame.h"
#include "app/gui/workspace.h"
#include "views/core/query_panel.h"
#include "views/timeline/timeline_panel.h"

#include <QApplication>
#include <QElapsedTimer>
#include <QTimer>

#include <benchmark/benchmark.h>

namespace warpline::bench {

namespace {

double millisecondsOf(const QElapsedTimer& timer)
{
    return static_cast<double>(timer.nsecsElapsed()) / 1e6;
}

/// Runs the event loop, and returns for how long.
double runUntil(const std::function<bool()>& done)
{
    QElapsedTimer timer;
    timer.start();
    while (!done())
        QApplication::processEvents(QEventLoop::WaitForMoreEvents);
    return millisecondsOf(timer);
}

SavedLayout everyChart()
{
    SavedLayout layout;
    for (const Chart& chart : allCharts())
        layout.panels.push_back({std::string(chart.name)});
    return layout;
}

void runWindow(benchmark::State& result, const Trace& trace)
{
    QWidget owner;
    Exporter exporter(&owner);
    Workspace workspace(Scene(trace, {}, owner.font()), exporter);
    workspace.resize(1920, 1080);
    workspace.show();
    workspace.arrange({});
    ViewState& state = workspace.state();
    const auto* timeline = static_cast<TimelinePanel*>(workspace.focusProxy());
    const auto drawn = [&] { return timeline->frame().view.scope == state.scope(); };
    const auto settled
        = [&] { return drawn() && std::ranges::none_of(workspace.findChildren<QueryPanel*>(), &QueryPanel::isBusy); };

    double longestStall = 0;
    QElapsedTimer sinceTick;
    QTimer ticks;
    QObject::connect(&ticks, &QTimer::timeout, [&] {
        longestStall = std::max(longestStall, millisecondsOf(sinceTick));
        sinceTick.start();
    });
    sinceTick.start();
    ticks.start(2);
    runUntil(settled);
    longestStall = 0;
    workspace.arrange(everyChart());
    // A covered tab would run no queries.
    for (const Workspace::Entry& entry : workspace.entries()) {
        if (entry.dock && entry.chart && !entry.dock->isInFront()) {
            QApplication::processEvents();
            entry.dock->setFloating(true);
            entry.dock->resize(800, 300);
        }
    }
    result.counters["all_charts_ms"] = runUntil(settled);
    result.counters["stall_opening_ms"] = std::exchange(longestStall, 0);

    std::vector<double> frames;
    while (result.KeepRunning()) {
        for (int step = 0; step < 120; ++step) {
            QElapsedTimer timer;
            timer.start();
            state.zoomBy(step < 60 ? 0.8 : 1 / 0.8);
            runUntil(drawn);
            frames.push_back(millisecondsOf(timer));
            runUntil([&] { return timer.elapsed() >= (step % 10 == 9 ? 400 : 16); });
        }
    }
    std::ranges::sort(frames);
    result.counters["frame_median_ms"] = frames[frames.size() / 2];
    result.counters["frame_95_ms"] = frames[frames.size() * 95 / 100];
    result.counters["frame_worst_ms"] = frames.back();
    result.counters["stall_zooming_ms"] = std::exchange(longestStall, 0);

    state.setAnnotations({.markers = {{.text = "Here"}}});
    runUntil(settled);
    state.setFilter({.duration = {.least = std::chrono::microseconds(1)}});
    result.counters["filtered_ms"] = runUntil(settled);
    result.counters["stall_editing_ms"] = longestStall;
}

} // namespace

void registerWindowBenchmark(const std::string& label, const Trace& trace)
{
    benchmark::RegisterBenchmark(("window/" + label).c_str(), runWindow, trace)
        ->Iterations(1)
        ->Unit(benchmark::kSecond)
        ->UseRealTime();
}

} // namespace warpline::bench
