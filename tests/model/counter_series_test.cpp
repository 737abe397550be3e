#include "model/query/counter_series.h"
#include "tests/model/counter_trace.h"
#include "tests/support/suite.h"

#include <QTest>

#include <map>
#include <random>

namespace warpline::test {

class CounterSeriesTest : public QObject {
    Q_OBJECT

    static QString pixelsText(const std::vector<CounterPixel>& pixels)
    {
        QStringList words;
        for (const CounterPixel& pixel : pixels)
            words << (pixel.known() ? QString("%1/%2/%3").arg(pixel.min).arg(pixel.mean).arg(pixel.max) : "-");
        return words.join(' ');
    }

    static QString seriesText(const Trace& trace, CounterMode mode, int to, int width)
    {
        const CounterSource source = queryNamedCounters(trace).front().sources.front();
        return pixelsText(queryCounterSeries(trace, source, mode, {{}, Nanoseconds(to)}, width));
    }

    /// One nanosecond at a time.
    static CounterPixel bruteForce(const std::map<int, double>& samples, bool accumulated, CounterMode mode, int from,
                                   int to)
    {
        std::vector<double> ends;
        for (int time = from; time < to; ++time) {
            const auto next = samples.upper_bound(time);
            if (next == samples.begin())
                continue;
            const auto last = std::prev(next);
            const double slope
                = next == samples.end() ? NAN : (next->second - last->second) / (next->first - last->first);
            for (const int edge : {time, time + 1}) {
                const double value = last->second + (accumulated ? slope * (edge - last->first) : 0);
                ends.push_back(mode == CounterMode::Rate ? slope * 1e9 : value);
            }
        }
        std::erase_if(ends, [](double value) { return std::isnan(value); });
        if (ends.empty())
            return {};
        return {std::ranges::min(ends),
                std::accumulate(ends.begin(), ends.end(), 0.0) / static_cast<double>(ends.size()),
                std::ranges::max(ends)};
    }

private slots:
    void pixelsAgreeWithBruteForce()
    {
        std::mt19937 random(7);
        for (const bool accumulated : {false, true}) {
            SmallTrace run(2);
            run.calls(0, "0+main 9000-main");
            std::map<int, double> samples;
            std::uint64_t value = 0;
            for (int time = 300; time < 8000; time += 1 + static_cast<int>(random() % 40)) {
                value = (accumulated ? value : 0) + random() % 1000;
                samples[time] = static_cast<double>(value);
                writeSample(run, 1, "c", accumulated, time, value);
            }
            const Trace trace = run.open();
            for (int round = 0; round < 200; ++round) {
                const auto mode = static_cast<CounterMode>(round % 2);
                const int from = static_cast<int>(random() % 8000);
                const int step = 1 + static_cast<int>(random() % 90);
                const auto pixels = queryCounterSeries(trace, {LocationId{1}, CounterId{0}}, mode,
                                                       {Nanoseconds(from), Nanoseconds(from + 10 * step)}, 10);
                for (int x = 0; x < 10; ++x) {
                    const int left = from + x * step;
                    if (left == samples.rbegin()->first)
                        continue;
                    const CounterPixel expected = bruteForce(samples, accumulated, mode, left, left + step);
                    QCOMPARE(pixels[x].known(), expected.known());
                    for (const auto field : {&CounterPixel::min, &CounterPixel::mean, &CounterPixel::max})
                        QVERIFY(!expected.known() || std::abs(pixels[x].*field - expected.*field) < 1e-2);
                }
            }
        }
    }

    void aSpikeOfNoLengthShowsInTheMaximum()
    {
        SmallTrace run(2);
        run.calls(0, "0+main 39-main");
        for (const auto& [time, value] : {std::pair(10, 2), {25, 90}, {25, 4}})
            writeSample(run, 1, "memory", false, time, value);
        QCOMPARE(seriesText(run.open(), CounterMode::Value, 50, 5), "- 2/2/2 2/3/90 4/4/4 -");
    }

    void aResetHasNoRateAndLargeCountsKeepTheirSteps()
    {
        SmallTrace run(2);
        run.calls(0, "0+main 40-main");
        constexpr std::uint64_t large = std::uint64_t{1} << 62;
        for (const auto& [time, value] : {std::pair(0, large), {10, large + 1}, {10, large + 3}, {20, 0}, {30, 5}})
            writeSample(run, 1, "cycles", true, time, value);
        const Trace trace = run.open();
        QCOMPARE(seriesText(trace, CounterMode::Rate, 40, 4), "3e+08/3e+08/3e+08 - 5e+08/5e+08/5e+08 -");
        QVERIFY(queryNamedCounters(trace).front().usualMode == CounterMode::Rate);
    }

    void countersAreListedWithTheLocationsThatHaveThem()
    {
        SmallTrace run(3);
        run.calls(0, "0+main 40-main");
        writeSample(run, 2, "memory", false, 0, 1);
        for (int time = 0; time < 8; ++time) {
            writeSample(run, 1, "power", true, time, 100 + time % 2);
            writeSample(run, 2, "power", true, time, 100);
        }
        const auto counters = queryNamedCounters(run.open());
        QCOMPARE(counters.size(), 2U);
        QVERIFY(counters[0].name == "memory" && counters[0].unitIn(CounterMode::Rate) == "bytes/s");
        QVERIFY(counters[0].at(LocationId{2}) && !counters[0].at(LocationId{1}));
        QCOMPARE(counters[1].sources.size(), 2U);
        QVERIFY(counters[1].usualMode == CounterMode::Value);
    }
};

WARPLINE_SUITE(counter_series, CounterSeriesTest)

} // namespace warpline::test

#include "counter_series_test.moc"
