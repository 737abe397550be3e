// An index of only a time range answers for windows in that range as the index of the whole trace does.
#include "model/export/table_writer.h"
#include "model/index/build/kept_range.h"
#include "model/index/lane.h"
#include "model/query/search.h"
#include "tests/model/random_trace.h"
#include "tests/support/compare.h"
#include "tests/support/small_trace.h"
#include "tests/support/suite.h"

namespace warpline::test {
namespace {

Trace openRange(const std::filesystem::path& path, TimeRange range)
{
    return Trace::open(path, {.part = {.from = range.from, .to = range.to}});
}

std::string reportInScope(const Trace& trace, const Report& report, const Scope& scope)
{
    std::stringstream csv;
    writeReport(csv, TableFormat::Csv, report, trace, scope);
    return csv.str();
}

/// These follow chains of causes that leave the range.
bool needsTheWholeRun(const Report& report)
{
    return report.name == "critical-path" || report.name == "blame";
}

void compareRangeReports(const Trace& part, const Trace& whole, const Scope& scope)
{
    for (const Report& report : allReports()) {
        const std::string text = reportInScope(part, report, scope);
        const std::string expected = reportInScope(whole, report, scope);
        if (!needsTheWholeRun(report))
            COMPARE_IN(fmt::format("{}, {}", report.name, describe(scope)), text, expected);
    }
}

/// Tasks that are suspended and resumed at random, many of them across any edge.
void writeSwitchingTasks(SmallTrace& small, unsigned seed)
{
    std::mt19937 random(seed);
    std::array<std::vector<std::uint32_t>, 6> stacks;
    std::size_t task = 0;
    small.calls(0, "0+main");
    for (OTF2_TimeStamp now = 1; now < 4000; now += random() % 4) {
        std::vector<std::uint32_t>& stack = stacks[task];
        if (task == 0 || random() % 4 == 0) {
            task = random() % stacks.size();
            OTF2_EvtWriter_ThreadTaskSwitch(small.events(0), nullptr, now, 0, 0, task);
        } else if (random() % 4 >= stack.size()) {
            small.calls(0, fmt::format("{}+f{}", now, stack.emplace_back(random() % 5)));
        } else {
            small.calls(0, fmt::format("{}-f{}", now, stack.back()));
            stack.pop_back();
        }
    }
    OTF2_EvtWriter_ThreadTaskSwitch(small.events(0), nullptr, 4000, 0, 0, 0);
    small.calls(0, "4000-main");
}

} // namespace

class TimeRangeTest : public QObject {
    Q_OBJECT

private slots:
    void reportsInsideTheRangeAreThoseOfTheWholeTrace()
    {
        unsigned seed = 0;
        for (const int steps : {5, 60, 400, 400, 40'000}) {
            const ScratchFolder folder;
            const Truth truth = writeRandomTrace(folder / "run", ++seed, steps);
            const Trace whole = Trace::open(folder / "run");
            std::mt19937_64 random(seed);
            const auto edge = [&] {
                const auto& calls = truth.lanes[random() % truth.lanes.size()].calls;
                const TrueCall& call = calls[random() % calls.size()];
                return Nanoseconds(random() % 2 == 0 ? call.start : call.end);
            };
            for (int round = 0; round < (steps > 1000 ? 3 : 8) && !QTest::currentTestFailed(); ++round) {
                const Nanoseconds from = steps > 1000 ? whole.definitions().duration * (1 + round) / 4 : edge();
                const Nanoseconds other = steps > 1000 ? from + whole.definitions().duration / 200 : edge();
                const TimeRange range{std::min(from, other), std::max(from, other) + Nanoseconds{from == other}};
                const Trace part = openRange(folder / "run", range);
                COMPARE_TEXT(problemsText(part), problemsText(whole));
                QCOMPARE(part.definitions().duration, whole.definitions().duration);
                const Nanoseconds middle = range.from + range.length() / 2;
                compareRangeReports(part, whole, {range});
                compareRangeReports(part, whole, {{middle, range.to}, {.match = "MPI|kernel"}});
                compareRangeReports(part, whole, {{range.from, middle}, {.duration = {Nanoseconds{40}}}});
                QVERIFY(steps < 1000 || part.index().sections().size() * 3 < whole.index().sections().size());
            }
        }
    }

    void callsAtTheEdgesKeepTheirCallersAndTheirTimes()
    {
        SmallTrace small;
        small.calls(0, "100+main 101+before 102-before 110+a 111+early 112-early 115+b 125-b 126-a");
        small.calls(0, "127+c 135+late 136-late 140-c 150+after 151-after 200-main");
        const Trace part = openRange(small.anchor(), {Nanoseconds{20}, Nanoseconds{30}});
        COMPARE_TEXT(functionsText(part), "a 1 6 1, b 1 5 5, c 1 3 3, main 1 10 1");
        COMPARE_TEXT(functionsText(part, TimeRange{{}, Nanoseconds{101}}),
                     "a 1 16 6, b 1 10 10, c 1 13 13, main 1 100 71");
        COMPARE_TEXT(problemsText(part), "");
    }

    void searchFindsNoCallBesideTheRange()
    {
        SmallTrace small;
        small.calls(0, "0+f 1-f 8+f 12-f 15+f 16-f 30+f 31-f");
        const Trace part = openRange(small.anchor(), {Nanoseconds{10}, Nanoseconds{20}});
        const SearchHits hits = querySearchHits(part, {"f"}, {});
        QCOMPARE(hits.total, 2);
        QCOMPARE(queryNextHit(part, hits, {Nanoseconds{17}}, true).value().call.start.count(), 8);
    }

    void aMessageInFlightMeetsItsOwnReceive()
    {
        SmallTrace small(2);
        for (std::uint64_t i = 0; i < 3 * tiesBesideRange; ++i)
            small.send(0, 1, 10 * i, i).receive(1, 0, 10 * i + 25, i);
        const Trace part = openRange(small.anchor(), {Nanoseconds{1000}, Nanoseconds{1020}});
        const Report& report = findReport("message-list");
        const Scope scope{part.definitions().wholeRange()};
        COMPARE_TEXT(reportInScope(part, report, scope), reportInScope(small.open(), report, scope));
        COMPARE_TEXT(problemsText(part), "");
        QVERIFY(part.definitions().messages < tiesBesideRange + 10);
    }

    void suspendedTasksCountAsInTheWholeTrace()
    {
        for (unsigned seed = 0; seed < 6; ++seed) {
            SmallTrace small;
            writeSwitchingTasks(small, seed);
            const Trace whole = small.open();
            for (const int from : {0, 700, 701, 3900}) {
                const Trace part = openRange(small.anchor(), {Nanoseconds{from}, Nanoseconds{from + 90}});
                for (const int offset : {0, 40})
                    compareRangeReports(part, whole, {{Nanoseconds{from + offset}, Nanoseconds{from + 90}}});
            }
        }
    }

    void aRangeMayHaveOneEndOrLiePastTheTrace()
    {
        SmallTrace small;
        small.calls(0, "0+a 10-a 20+b 30-b 40+c 50-c 60+d 70-d");
        COMPARE_TEXT(functionsText(Trace::open(small.anchor(), {.part = {.from = Nanoseconds{45}}})),
                     "c 1 5 5, d 1 10 10");
        COMPARE_TEXT(functionsText(Trace::open(small.anchor(), {.part = {.to = Nanoseconds{25}}})),
                     "a 1 10 10, b 1 5 5");
        const TimeRange past{Nanoseconds{100}, Nanoseconds{200}};
        COMPARE_TEXT(functionsText(openRange(small.anchor(), past), past), "");
    }
};

WARPLINE_SUITE(time_range, TimeRangeTest)

} // namespace warpline::test

#include "time_range_test.moc"
