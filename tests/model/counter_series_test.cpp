#include "model/query/quantity_series.h"
#include "tests/model/counter_trace.h"
#include "tests/support/suite.h"

#include <QTest>

#include <cmath>
#include <map>
#include <numeric>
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

    /// Rank 1 has misses and cycles, rank 2 has misses only, and its process has two meters on locations of their own.
    static Trace openMeteredRun(SmallTrace& run)
    {
        run.calls(0, "0+main 30-main");
        for (const auto& [time, misses, cycles] : {std::tuple(0, 0, 0), {10, 5, 100}, {20, 25, 200}, {30, 30, 200}}) {
            writeSample(run, 1, "misses", true, time, misses);
            writeSample(run, 1, "cpu \"cycles\"", true, time, cycles);
            writeSample(run, 2, "misses", true, time, 3 * misses);
        }
        writeSample(run, run.writer().addCounterLocation(2, "first"), "gpu0", false, 0, 4);
        writeSample(run, run.writer().addCounterLocation(2, "second"), "gpu1", false, 10, 7);
        return run.open();
    }

    static QString derivedText(const Trace& trace, const std::string& text, Combination combination = Combination::Mean)
    {
        try {
            const Quantity quantity = parseQuantity(text, trace.definitions(), queryNamedCounters(trace));
            const QuantityQuery query{
                quantity, {{{}, Nanoseconds{30}}, 3}, {}, {quantityLocations(trace, quantity, {})}, combination};
            return pixelsText(queryQuantity(trace, query).front());
        } catch (const ExpressionError& error) {
            return QString("column %1").arg(error.column);
        }
    }

private slots:
    void expressionsAreWorkedOutWhereAllTheirInputsAre()
    {
        SmallTrace run(3);
        const Trace trace = openMeteredRun(run);
        const std::string cycles = spelledInExpression("cpu \"cycles\"");
        QCOMPARE(derivedText(trace, "misses / " + cycles + " * 100"), "5/5/5 20/20/20 -");
        QCOMPARE(derivedText(trace, "max(1, misses / " + cycles + ")"), "1/1/1 1/1/1 -");
        QCOMPARE(derivedText(trace, "rate(misses) / 1e8"), "5/10/15 20/40/60 5/10/15");
        QCOMPARE(derivedText(trace, "value(misses)", Combination::Sum), "10/10/10 60/60/60 110/110/110");
        QCOMPARE(derivedText(trace, "10 - 2 - gpu0 * -(1 + 1) + abs(-1) + min(9, gpu0, 5)"),
                 "21/21/21 21/21/21 21/21/21");
        QCOMPARE(derivedText(trace, "gpu0 + gpu1", Combination::Sum), "- 11/11/11 11/11/11");
        QCOMPARE(derivedText(trace, "gpu0 * misses / 1e8"), "60/60/60 240/240/240 60/60/60");
        QCOMPARE(derivedText(trace, "share(Application)"), "100/100/100 100/100/100 100/100/100");
        QCOMPARE(derivedText(trace, "gpu0 * 1e308"), "- - -");
    }

    void aBadExpressionNamesItsColumn()
    {
        SmallTrace run(3);
        const Trace trace = openMeteredRun(run);
        const std::vector<std::pair<std::string, int>> cases{{"", 1},
                                                             {"1 + 2", 1},
                                                             {"misses +", 9},
                                                             {"misses * nothing", 10},
                                                             {"(misses", 8},
                                                             {"misses)", 7},
                                                             {"misses gpu0", 8},
                                                             {"2 * \"misses", 5},
                                                             {"sqrt(misses)", 1},
                                                             {"rate(2)", 6},
                                                             {"min(misses)", 11},
                                                             {"share(None)", 7},
                                                             {"gpu0 * 1e999", 8},
                                                             {"gpu0 + µ", 8},
                                                             {std::string(900, '(') + "gpu0", 33},
                                                             {std::string(900, '-') + "gpu0", 33},
                                                             {"gpu0" + std::string(2000, ' '), 1001}};
        for (const auto& entry : cases)
            QCOMPARE(derivedText(trace, entry.first), QString("column %1").arg(entry.second));
    }

    void aValueThatLooksBackHoldsSinceTheSampleBefore()
    {
        SmallTrace run(1);
        run.calls(0, "0+main");
        const OTF2_MetricRef metric = run.writer().counter("blame", "s", OTF2_METRIC_ABSOLUTE_LAST);
        const OTF2_Type type = OTF2_TYPE_UINT64;
        for (const std::uint64_t time : {100, 200, 300}) {
            const OTF2_MetricValue value{.unsigned_int = time};
            OTF2_EvtWriter_Metric(run.events(0), nullptr, time, metric, 1, &type, &value);
        }
        run.calls(0, "400-main");
        const Trace trace = run.open();
        QStringList means;
        for (const CounterPixel& pixel : queryCounterSeries(trace, queryNamedCounters(trace).front().sources.front(),
                                                            CounterMode::Value, {{}, Nanoseconds{400}}, 4))
            means << QString::number(pixel.mean);
        QCOMPARE(means.join(' '), "nan 200 300 nan");
    }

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
