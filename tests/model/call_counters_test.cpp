#include "model/export/convert/convert.h"
#include "model/query/call_counters.h"
#include "tests/model/counter_trace.h"
#include "tests/support/compare.h"
#include "tests/support/suite.h"

#include <cmath>
#include <random>

namespace warpline::test {

class CallCountersTest : public QObject {
    Q_OBJECT

    static constexpr int ticks = 120;

    struct CountedCall {
        std::string name;
        int start = 0;
        int end = 0;
    };

    struct CountedThread {
        std::vector<CountedCall> calls; ///< Outer ones first.
        std::map<int, int> rises; ///< For each tick between the first reading and the last.
    };

    /// Readings fall between calls as well as on them, and miss both ends of the run. There is one reset at most, since
    /// a counter that keeps falling is taken for a level.
    static CountedThread writeCountedThread(SmallTrace& run, OTF2_LocationRef location, std::mt19937& random)
    {
        CountedThread thread;
        std::vector<std::size_t> open;
        constexpr std::uint64_t huge = std::uint64_t{1} << 60;
        std::uint64_t total = huge;
        for (int time = 0, nextReading = 15; time <= ticks; ++time) {
            if (time == nextReading) {
                writeSample(run, location, "cycles", true, time, total);
                const int length = 1 + static_cast<int>(random() % 6);
                const bool resets = time > 40 && total >= huge && random() % 4 == 0;
                const int rise = resets ? 0 : static_cast<int>(random() % 9);
                nextReading = time < 100 ? time + length : -1;
                for (int tick = time; tick < nextReading; ++tick)
                    thread.rises[tick] = rise;
                total = resets ? 0 : total + rise * length;
            }
            while (!open.empty() && (time == ticks || random() % 4 == 0)) {
                thread.calls[open.back()].end = time;
                run.calls(location, fmt::format("{}-{}", time, thread.calls[open.back()].name));
                open.pop_back();
            }
            while (time < ticks && (time == 0 ? open.empty() : random() % 4 == 0)) {
                open.push_back(thread.calls.size());
                thread.calls.push_back({std::string(1, "abc"[random() % 3]), time});
                run.calls(location, fmt::format("{}+{}", time, thread.calls.back().name));
            }
        }
        return thread;
    }

    using Shares = std::map<std::string, std::pair<long long, long long>>; ///< Inclusive and exclusive.

    static void addTickByTick(Shares& shares, const CountedThread& thread, const Scope& scope)
    {
        for (const auto& [tick, rise] : thread.rises) {
            if (Nanoseconds(tick) < scope.range.from || Nanoseconds(tick) >= scope.range.to)
                continue;
            std::map<std::string, bool> isTop;
            for (const CountedCall& call : thread.calls) {
                if (tick < call.start || tick >= call.end)
                    continue;
                for (auto& entry : isTop)
                    entry.second = false;
                if (scope.filter.duration.contains(Nanoseconds(call.end - call.start))
                    && std::ranges::count(scope.filter.hiddenFunctions, call.name) == 0)
                    isTop[call.name] = true;
            }
            for (const auto& [name, top] : isTop)
                shares[name] = {shares[name].first + rise, shares[name].second + (top ? rise : 0)};
        }
    }

private Q_SLOTS:
    void functionsMatchABruteForce()
    {
        for (unsigned seed = 0; seed < 4; ++seed) {
            std::mt19937 random(seed);
            SmallTrace run(2);
            const std::array threads{writeCountedThread(run, 0, random), writeCountedThread(run, 1, random)};
            const Trace trace = run.open();
            const std::vector<CounterColumn> columns = functionCounterColumns(trace);
            QCOMPARE(columns.size(), 1U);
            for (int round = 0; round < 200; ++round) {
                const Nanoseconds from(random() % ticks);
                Scope scope{{from, from + Nanoseconds(1 + random() % (round % 2 == 0 ? ticks : 10))}};
                if (random() % 3 == 0)
                    scope.filter.ranks = {ProcessId{1}};
                if (random() % 3 == 0)
                    scope.filter.hiddenFunctions = {"b"};
                if (random() % 3 == 0)
                    scope.filter.duration = {Nanoseconds(random() % 5), Nanoseconds(5 + random() % 30)};
                Shares expected;
                for (std::size_t rank = scope.filter.ranks.size(); rank < threads.size(); ++rank)
                    addTickByTick(expected, threads[rank], scope);
                Shares actual;
                for (const auto& [function, shares] : queryFunctionCounters(trace, scope, columns)) {
                    actual[trace.definitions()[function].name]
                        = {std::llround(shares[0].value().inclusive), std::llround(shares[0].value().exclusive)};
                }
                COMPARE_IN(fmt::format("seed {}, round {}", seed, round), actual, expected);
            }
        }
    }

    void aCounterThatWasNotReadLeavesTheCellEmpty()
    {
        SmallTrace run(2);
        for (const auto& [time, total, call] :
             {std::tuple(0, 5, "0+main"), {10, 12, "10+still"}, {20, 12, "20-still"}, {50, 15, "50-main"}}) {
            writeSample(run, 0, "cycles", true, time, total);
            writeSample(run, 0, "memory", false, time, total);
            run.calls(0, call);
        }
        COMPARE_TEXT(reportText(run.calls(1, "0+other 5-other").open(), "functions"),
                     "main,main,Application,1,50,40,10,10 | still,still,Application,1,10,10,0,0 | "
                     "other,other,Application,1,5,5,,");
    }

    void kernelsSumOrAverageAlsoAfterConversion()
    {
        SmallTrace run;
        Otf2Writer& writer = run.writer();
        const std::array streams{writer.addStream(0, 0, "CUDA[0:7]"), writer.addStream(0, 0, "CUDA[0:8]")};
        const auto kernel = [&](int stream, const char* name, int from, int to, const std::vector<double>& values) {
            OTF2_EvtWriter* out = run.events(streams[stream]);
            const auto read = [&](int time) {
                for (std::size_t i = 0; i < values.size(); ++i) {
                    const OTF2_Type type = OTF2_TYPE_DOUBLE;
                    const OTF2_MetricValue value{.floating_point = time == from ? NAN : values[i]};
                    const OTF2_MetricRef metric = writer.counter(i == 0 ? "read.sum per kernel" : "busy per kernel", "",
                                                                 OTF2_METRIC_ABSOLUTE_LAST, type);
                    OTF2_EvtWriter_Metric(out, nullptr, time, metric, 1, &type, &value);
                }
            };
            const auto region = writer.region(name, OTF2_PARADIGM_CUDA, OTF2_REGION_ROLE_FUNCTION, "CUDA_KERNEL");
            read(from);
            OTF2_EvtWriter_Enter(out, nullptr, from, region);
            read(to);
            OTF2_EvtWriter_Leave(out, nullptr, to, region);
        };
        kernel(0, "all", 10, 20, {100, 10});
        kernel(0, "all", 20, 50, {200, 50});
        kernel(0, "some", 50, 60, {});
        kernel(0, "some", 60, 70, {7, 80});
        kernel(1, "none", 40, 45, {});
        const Trace trace = run.calls(0, "0+main 100-main").open();
        const std::string expected = "all,all,2,40,20,20,10,30,14.142135623730951,all,300,40 | "
                                     "some,some,2,20,10,10,10,10,0,some,,80 | none,none,1,5,5,5,5,5,0,none,,";
        COMPARE_TEXT(reportText(trace, "kernels"), expected);
        const ScratchFolder folder;
        for (const char* name : {"archive", "trace.json"}) {
            convertTrace(trace, {trace.definitions().wholeRange()}, folder / name);
            COMPARE_IN(name, reportText(Trace::open(folder / name), "kernels"), expected);
        }
    }
};

WARPLINE_SUITE(call_counters, CallCountersTest)

} // namespace warpline::test

#include "call_counters_test.moc"
