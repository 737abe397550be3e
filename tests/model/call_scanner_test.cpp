#include "model/query/call_scanner.h"
#include "tests/model/random_trace.h"
#include "tests/support/compare.h"
#include "tests/support/suite.h"

namespace warpline::test {

class CallScannerTest : public QObject {
    Q_OBJECT

private slots:
    void meetsEachOverlappingCallOnceAndWhole()
    {
        forEachScope([](const RandomTrace& random, const Scope& scope) {
            using Seen = std::tuple<std::string, Time, Time, std::uint32_t>;
            for (const TrueLane& lane : random.truth.lanes) {
                std::vector<Seen> expected;
                for (const TrueCall& call : lane.calls) {
                    if (overlaps(scope, call))
                        expected.emplace_back(call.function, call.start, call.end, call.depth);
                }
                std::vector<Seen> seen;
                std::vector<std::size_t> open;
                scanCalls(
                    random.trace.index(), lane.id, scope.range, {{}, 0},
                    [&](const Call& call) {
                        open.push_back(seen.size());
                        seen.emplace_back(random.nameOf(call.function), call.start.count(), -1, call.depth);
                    },
                    [&](const Call& call) {
                        std::get<2>(seen[open.back()]) = call.end.count();
                        open.pop_back();
                    });
                QVERIFY2(seen == expected, describe(scope).c_str());
            }
        });
    }

    void aWatchSeesTheProgressOfItsOwnQueryOnly()
    {
        std::stop_source mine;
        const std::stop_source other;
        const ProgressWatch watch(mine.get_token());
        QueryProgress(other.get_token(), 10).advance(5);
        QVERIFY(!watch.share());
        const QueryProgress progress(mine.get_token(), 8);
        progress.advance(2);
        QCOMPARE(watch.share().value_or(0), 0.25);
        mine.request_stop();
        QVERIFY_THROWS_EXCEPTION(Cancelled, progress.advance());
    }
};

WARPLINE_SUITE(call_scanner, CallScannerTest)

} // namespace warpline::test

#include "call_scanner_test.moc"
