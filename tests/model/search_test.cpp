#include "model/export/otf2_writer.h"
#include "model/query/search.h"
#include "tests/model/random_trace.h"
#include "tests/support/suite.h"

#include <QTemporaryDir>
#include <QTest>

#include <algorithm>
#include <span>

namespace warpline::test {

class SearchTest : public QObject {
    Q_OBJECT

    /// Start, location, lane, place in the lane, end, depth.
    using TrueHit = std::tuple<Time, LocationId, std::uint32_t, std::size_t, Time, std::uint32_t>;

    static std::vector<TrueHit> trueHits(const Truth& truth, const std::string& text, const Filter& filter)
    {
        std::vector<TrueHit> hits;
        for (const TrueLane& lane : truth.lanes) {
            for (const TrueCall& call : lane.calls) {
                if (filter.hasRank(static_cast<ProcessId>(lane.rank)) && call.function.find(text) != std::string::npos
                    && call.function.find(filter.match) != std::string::npos
                    && filter.duration.contains(Nanoseconds(call.end - call.start)))
                    hits.emplace_back(call.start, lane.id.location, lane.id.number, hits.size(), call.end, call.depth);
            }
        }
        std::ranges::sort(hits);
        return hits;
    }

    /// Takes `steps` steps from `time`, and compares each with the sorted list.
    static void walk(const Trace& trace, const SearchHits& hits, const std::vector<TrueHit>& expected, Time time,
                     bool forwards, std::size_t steps)
    {
        const std::size_t total = expected.size();
        std::size_t gap = std::ranges::count_if(expected, [&](const TrueHit& hit) { return std::get<0>(hit) < time; });
        SearchPlace place{Nanoseconds(time)};
        for (std::size_t step = 0; step < steps; ++step) {
            const std::size_t index = (forwards ? gap : gap + total - 1) % total;
            const SearchHit hit = queryNextHit(trace, hits, place, forwards).value();
            const Call& call = hit.call;
            QCOMPARE(hit.number, index + 1);
            QVERIFY(TrueHit(call.start.count(), call.id.lane.location, call.id.lane.number,
                            std::get<3>(expected[index]), call.end.count(), call.depth)
                    == expected[index]);
            place = forwards ? SearchPlace::after(call) : SearchPlace::before(call);
            gap = forwards ? index + 1 : index;
        }
    }

    /// Two threads, each with `calls` calls of no length, 2,000 at each instant, and so many functions that their
    /// checkpoints lie far apart.
    static Truth writeTies(const QString& folder, int calls)
    {
        Otf2Writer writer(folder.toStdString());
        Truth truth;
        for (std::uint32_t rank = 0; rank < 2; ++rank) {
            const auto thread
                = writer.addThread(writer.addProcess("Process " + std::to_string(rank), "node"), "Thread");
            TrueLane& lane = truth.lanes.emplace_back(TrueLane{{static_cast<LocationId>(rank)}, rank});
            for (int i = 0; i < calls; ++i) {
                const std::string name = i % 1700 < 3 ? "ns::Rare<int>(char)" : "f" + std::to_string(i % 200);
                const Time time = i / 2000;
                OTF2_EvtWriter_Enter(writer.events(thread), nullptr, time, writer.region(name));
                OTF2_EvtWriter_Leave(writer.events(thread), nullptr, time, writer.region(name));
                lane.calls.push_back({name, time, time, 0});
            }
        }
        writer.finish(0, calls / 2000);
        return truth;
    }

private slots:
    void countsAndStepsAsASortedListWould()
    {
        for (const RandomTrace& random : std::span(randomTraces()).first(5)) {
            const std::vector<Filter> filters{{},
                                              {.ranks = {ProcessId{0}}, .match = "1"},
                                              {.duration = {Nanoseconds{20}, std::nullopt}},
                                              {.duration = {std::nullopt, Nanoseconds{0}}}};
            for (const Filter& filter : filters) {
                for (const char* text : {"work", "MPI_", "kernel", "Barrier", "absent"}) {
                    const std::vector<TrueHit> expected = trueHits(random.truth, text, filter);
                    const SearchHits hits = querySearchHits(random.trace, {text, false, true}, filter);
                    QCOMPARE(hits.total, expected.size());
                    QCOMPARE(queryNextHit(random.trace, hits, {}, true).has_value(), !expected.empty());
                    if (expected.empty())
                        continue;
                    const std::size_t steps = expected.size() < 100 ? expected.size() + 1 : 4;
                    const Time middle = std::get<0>(expected[expected.size() / 2]);
                    for (const Time time : {Time{0}, middle, random.truth.duration + 1}) {
                        for (const bool forwards : {true, false})
                            walk(random.trace, hits, expected, time, forwards, time == middle ? steps : 2);
                    }
                }
            }
        }
    }

    void visitsTiesAndCallsOfNoLengthOnce()
    {
        const QTemporaryDir folder;
        const Truth truth = writeTies(folder.filePath("ties"), 12'000);
        const Trace trace = Trace::open(folder.filePath("ties").toStdString());
        for (const char* text : {"Rare", "f77"}) {
            const std::vector<TrueHit> expected = trueHits(truth, text, {});
            const SearchHits hits = querySearchHits(trace, {text}, {});
            QCOMPARE(hits.total, expected.size());
            for (const bool forwards : {true, false})
                walk(trace, hits, expected, 3, forwards, expected.size() + 2);
        }
    }

    void readsTextLiterallyAndExpressionsAsSuch()
    {
        const QTemporaryDir folder;
        writeTies(folder.filePath("ties"), 200);
        const Trace trace = Trace::open(folder.filePath("ties").toStdString());
        const auto count = [&](const SearchPattern& pattern) { return querySearchHits(trace, pattern, {}).total; };
        QCOMPARE(count({"rare<INT>("}), 6U);
        QCOMPARE(count({"rare", false, true}), 0U);
        QCOMPARE(count({"f1.$"}), 0U);
        QCOMPARE(count({"F1.$|F20", true}), 22U);
        try {
            count({"f[9-0]", true});
            QFAIL("no error");
        } catch (const Error& error) {
            QVERIFY2(QString(error.what()).contains("9-0") && !QString(error.what()).contains("(?i)"), error.what());
        }
        std::stop_source stop;
        stop.request_stop();
        QVERIFY_THROWS_EXCEPTION(Cancelled, querySearchHits(trace, {"f"}, {}, stop.get_token()));

        // The second is found by its short name alone, and the third must not undo the filter's own expression.
        const std::vector<std::pair<SearchPattern, Filter>> cases{
            {{"F1"}, {}}, {{"^Rare", true}, {}}, {{"f1"}, {.match = "7"}}};
        for (const auto& entry : cases) {
            const SearchHits hits = querySearchHits(trace, entry.first, entry.second);
            const Filter narrowed = filterToHits(trace.definitions(), entry.first, entry.second, hits);
            QVERIFY(hits.total > 0);
            QVERIFY(querySearchHits(trace, {".", true}, narrowed).functions == hits.functions);
        }
    }
};

WARPLINE_SUITE(search, SearchTest)

} // namespace warpline::test

#include "search_test.moc"
