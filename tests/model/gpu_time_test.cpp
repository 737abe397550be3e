#include "model/analysis/efficiency.h"
#include "model/analysis/gpu_time.h"
#include "tests/model/chrome_trace.h"
#include "tests/support/suite.h"

#include <QTest>

#include <map>
#include <random>

namespace warpline::test {

/// Two devices of two streams each, fed by one thread. Times are microseconds, and are judged one by one.
struct RandomGpuRun {
    enum class Sort { Compute, Nccl, Copy };
    struct Work {
        int device, stream, launch, start, end;
        Sort sort;
    };

    explicit RandomGpuRun(unsigned seed)
    {
        std::mt19937 random(seed);
        const auto upTo = [&](int limit) { return static_cast<int>(random() % limit); };
        spelled::Events events;
        std::array<int, 4> lastStart{};
        for (int now = 0; work.size() < 700;) {
            const int queue = upTo(4);
            const int start = std::max(now + upTo(60), lastStart[queue] + 1);
            const Work next{queue / 2,    queue % 2, now, start, start + 1 + upTo(upTo(50) == 0 ? 600 : 40),
                            Sort(upTo(3))};
            lastStart[queue] = start;
            work.push_back(next);
            for (int time = start; time < next.end; ++time)
                running.at(next.device).at(time) |= 1U << indexOf(next.sort);
            const std::string id = fmt::format("'correlation':{}", work.size());
            events.push_back(spelled::span("cuda_runtime", "cudaLaunchKernel", "100/100", now, 2, id));
            const std::array names{"solve", "ncclDevKernel_AllReduce_Sum_f32", "Memcpy HtoD (Pinned -> Device)"};
            events.push_back(
                spelled::span(next.sort == Sort::Copy ? "gpu_memcpy" : "kernel", names[indexOf(next.sort)],
                              fmt::format("{}/{}", next.device, next.stream + 7), start, next.end - start,
                              fmt::format("'device':{},'stream':{},{}", next.device, next.stream + 7, id)));
            const int parsing = 1 + upTo(30);
            events.push_back(spelled::span("cpu_op", "parse", "100/100", now + 2, parsing));
            host.insert(host.end(), 2, "cudaLaunchKernel");
            host.insert(host.end(), parsing, "parse");
            host.insert(host.end(), upTo(5), "");
            now = static_cast<int>(host.size());
        }
        trace = spelled::open(events);
        for (int i = 0; i < 8; ++i) {
            const int from = i == 0 ? 0 : upTo(10'000);
            windows.emplace_back(from, i == 0 ? 20'000 : from + 1 + upTo(i % 2 ? 40 : 3000));
        }
    }

    bool runs(int device, int time, std::optional<Sort> sort = {}) const
    {
        const unsigned sorts = running.at(device).at(time);
        return sort ? (sorts >> indexOf(*sort) & 1) != 0 : sorts != 0;
    }

    static Scope scopeOf(std::pair<int, int> window)
    {
        return {{std::chrono::microseconds(window.first), std::chrono::microseconds(window.second)}};
    }

    std::vector<Work> work;
    std::array<std::array<std::uint8_t, 20'000>, 2> running{}; ///< By device and time, a bit for each Sort.
    std::vector<std::string> host; ///< The function on top.
    std::vector<std::pair<int, int>> windows;
    std::optional<Trace> trace;
};

std::string efficienciesText(const Trace& trace, const Scope& scope)
{
    std::vector<std::string> values;
    for (const Efficiency& efficiency : queryEfficiencies(trace, scope))
        values.push_back(fmt::format("{:.4f}", efficiency.value));
    return fmt::to_string(fmt::join(values, " "));
}

class GpuTimeTest : public QObject {
    Q_OBJECT

    const RandomGpuRun m_run{1};

private Q_SLOTS:
    void deviceTimesMatchBruteForceInAnyWindow()
    {
        using Figures = std::array<std::int64_t, 5>;
        for (const auto& window : m_run.windows) {
            std::map<std::int64_t, Figures> expected;
            for (int device = 0; device < 2; ++device) {
                for (int time = window.first, first = -1; time < window.second; ++time) {
                    if (!m_run.runs(device, time))
                        continue;
                    first = first < 0 ? time : first;
                    const bool computes = m_run.runs(device, time, RandomGpuRun::Sort::Compute);
                    const bool communicates = m_run.runs(device, time, RandomGpuRun::Sort::Nccl);
                    Figures& sum = expected[device];
                    sum = {time + 1 - first, sum[1] + computes, sum[2] + communicates,
                           sum[3] + (computes && communicates), sum[4] + 1};
                }
            }
            std::map<std::int64_t, Figures> found;
            for (const DeviceTime& row : queryDeviceTimes(*m_run.trace, RandomGpuRun::scopeOf(window))) {
                found[row.device]
                    = {row.span.length().count() / 1000, row.compute.count() / 1000, row.communication.count() / 1000,
                       row.overlapped.count() / 1000, row.busy.count() / 1000};
            }
            QCOMPARE(found, expected);
        }
    }

    void gapsAndTheirFillersMatchBruteForceInAnyWindow()
    {
        for (const auto& window : m_run.windows) {
            std::map<std::string, std::int64_t> expected;
            for (const RandomGpuRun::Work& next : m_run.work) {
                int from = -1;
                for (const RandomGpuRun::Work& other : m_run.work) {
                    if (other.device == next.device && other.stream == next.stream && other.start < next.start)
                        from = std::max(from, other.end);
                }
                for (int time = std::max(from, window.first); from >= 0 && time < std::min(next.start, window.second);
                     ++time) {
                    expected[next.launch > from           ? "host_wait"
                                 : next.start - from < 30 ? "kernel_wait"
                                                          : "other"]
                        += 1000;
                    if (next.launch > from)
                        expected[time < std::ssize(m_run.host) ? m_run.host[time] : ""] += 1000;
                }
            }
            const GpuIdle idle = queryGpuIdle(*m_run.trace, RandomGpuRun::scopeOf(window));
            std::map<std::string, std::int64_t> found;
            for (const IdleStatistics& cause : idle.causes) {
                if (cause.gaps > 0)
                    found[std::string(idleCauseName(cause.longest.cause))] = cause.total.count();
            }
            for (const GapFiller& filler : idle.fillers) {
                found[filler.longest ? m_run.trace->definitions()[filler.function].name : ""] = filler.total.count();
                QVERIFY(!filler.longest || queryCall(*m_run.trace, *filler.longest).function == filler.function);
            }
            QCOMPARE(found, expected);
        }
    }

    void hiddenKernelsDoNotBecomeIdleTime()
    {
        const TimeRange whole = m_run.trace->definitions().wholeRange();
        const DeviceTime all = queryDeviceTimes(*m_run.trace, {whole}).at(0);
        const DeviceTime some = queryDeviceTimes(*m_run.trace, {whole, {.match = "solve"}}).at(0);
        QCOMPARE(some.idle(), all.idle());
        QCOMPARE(some.compute, all.compute);
        QCOMPARE(some.communication, Nanoseconds{});
    }

    void callsInsideMpiCountOnceAsMpi()
    {
        const Trace trace = SmallTrace(2)
                                .calls(0, "0+main 80+MPI_Barrier 100-MPI_Barrier 100-main")
                                .calls(1,
                                       "0+main 40+MPI_Barrier 50+MPI_Wait 60-MPI_Wait 70+poll 90-poll "
                                       "100-MPI_Barrier 100-main")
                                .open();
        QCOMPARE(efficienciesText(trace, {trace.definitions().wholeRange()}), "0.6000 0.7500 0.8000");
        QCOMPARE(efficienciesText(trace, {{Nanoseconds{55}, Nanoseconds{105}}}), "0.2778 0.5000 0.5556");
        QCOMPARE(efficienciesText(trace, {{Nanoseconds{200}, Nanoseconds{300}}}), "");
        QCOMPARE(reportText(trace, "gpu") + reportText(trace, "gpu-idle"), "");
    }

    void aDeviceThatRestsInTheWindowLowersTheBalance()
    {
        const Trace trace = spelled::open(
            {spelled::span("gpu_memcpy", "Memcpy HtoD (Pinned -> Device)", "0/7", 0, 10, "'device':0,'stream':7"),
             spelled::span("kernel", "solve", "0/7", 10, 30, "'device':0,'stream':7"),
             spelled::span("kernel", "solve", "1/7", 80, 20, "'device':1,'stream':7")});
        QCOMPARE(efficienciesText(trace, {trace.definitions().wholeRange()}), "0.2500 0.8333 0.7500 0.4000");
        QCOMPARE(efficienciesText(trace, RandomGpuRun::scopeOf({0, 50})), "0.3000 0.5000 0.7500 0.8000");
    }
};

WARPLINE_SUITE(gpu_time, GpuTimeTest)

} // namespace warpline::test

#include "gpu_time_test.moc"
