// Comparisons of runs that the test spells out, against figures worked by hand.
#include "model/analysis/comparison.h"
#include "model/export/comparison_table.h"
#include "model/trace/names.h"
#include "tests/model/chrome_trace.h"
#include "tests/support/compare.h"
#include "tests/support/suite.h"

#include <sstream>

namespace warpline::test {
namespace {

RunComparison compareWholeRuns(const Trace& base, const Trace& next, const Filter& filter = {})
{
    return compareRuns({ComparedRun{base, {base.definitions().wholeRange(), filter}},
                        ComparedRun{next, {next.definitions().wholeRange(), filter}}});
}

/// "solve 1/2 20/50 slower": calls, then time.
std::string differencesText(const RunComparison& comparison)
{
    std::vector<std::string> lines;
    for (const ComparisonRow& row : comparison.rows) {
        lines.push_back(fmt::format("{} {}/{} {}/{} {}", row.pair.name, row.calls[0], row.calls[1],
                                    row.time.base.count(), row.time.next.count(), row.status()));
    }
    return fmt::to_string(fmt::join(lines, ", "));
}

/// "1:1 0:1": how many functions each pair has on either side.
std::string pairingText(Group group, const std::vector<std::string>& base, const std::vector<std::string>& next,
                        std::optional<Group> nextGroup = {})
{
    const auto define = [](Group kind, const std::vector<std::string>& names) {
        Definitions definitions;
        for (const std::string& name : names)
            definitions.functions.push_back({.rawName = name, .name = demangled(name), .group = kind, .used = true});
        return definitions;
    };
    std::multiset<std::string> sizes;
    for (const FunctionPair& pair : pairFunctions(define(group, base), define(nextGroup.value_or(group), next)))
        sizes.insert(fmt::format("{}:{}", pair.functions[0].size(), pair.functions[1].size()));
    return fmt::to_string(fmt::join(sizes, " "));
}

} // namespace

class ComparisonTest : public QObject {
    Q_OBJECT

    ScratchCache m_cache;

private slots:
    void listsTheLargestChangeFirstAndNamesWhatOnlyOneRunHas()
    {
        const Trace base = SmallTrace().calls(0, "0+main 10+solve 30-solve 30+old 70-old 100-main").open();
        const Trace next
            = SmallTrace().calls(0, "0+main 10+solve 40-solve 40+solve 80-solve 80+io 85-io 115-main").open();
        const RunComparison comparison = compareWholeRuns(base, next);
        COMPARE_TEXT(differencesText(comparison),
                     "solve 1/2 20/70 slower, old 1/0 40/0 only in base, io 0/1 0/5 only in new, main 1/1 40/40 same");
        std::ostringstream csv;
        writeComparison(csv, TableFormat::Csv, comparison);
        VERIFY_CONTAINS(csv.str(), "\nDuration,Run,,,100,115,15,0.15,slower,wall clock,");
        VERIFY_CONTAINS(csv.str(), "\nio,Application,0,1,0,5,5,,only in new,sum,");
        VERIFY_CONTAINS(csv.str(), "\nmain,Application,1,1,40,40,0,0,same,sum,100,115,1,1\r");
    }

    void comparesPerRankOnlyWhereTheRankCountsDiffer()
    {
        const Trace one = SmallTrace().calls(0, "0+solve 100-solve").open();
        const Trace two
            = SmallTrace(2).calls(0, "0+solve 60-solve").calls(1, "0+solve 10-solve 10+solve 20-solve").open();
        COMPARE_TEXT(differencesText(compareWholeRuns(one, two)), "solve 1/1.5 100/40 faster");
        VERIFY_CONTAINS(perRankNotice(compareWholeRuns(one, two)), "per rank");
        COMPARE_TEXT(differencesText(compareWholeRuns(two, two)), "solve 3/3 80/80 same");
        QVERIFY(!compareWholeRuns(one, two, {.ranks = {ProcessId{0}}}).isPerRank());
    }

    void aWindowClipsEachRun()
    {
        const Trace base = SmallTrace().calls(0, "0+solve 50-solve").open();
        const Trace next = SmallTrace().calls(0, "0+solve 100-solve").open();
        const Scope scope{{Nanoseconds{20}, Nanoseconds{80}}, {}};
        const RunComparison comparison = compareRuns({ComparedRun{base, scope}, ComparedRun{next, scope}});
        COMPARE_TEXT(differencesText(comparison), "solve 1/1 30/60 slower");
        QCOMPARE(comparison.duration.change().count(), 30);
    }

    void aFilterOnOneSpellingHoldsForBothFormats()
    {
        const Trace base = SmallTrace().calls(0, "0+_Z5relaxPfl 1000-_Z5relaxPfl 1000+io 1500-io").open();
        const Trace next
            = spelled::open({spelled::span("", "relax", "1/1", 0, 3), spelled::span("", "io", "1/1", 3, 1)});
        COMPARE_TEXT(differencesText(compareWholeRuns(base, next, {.match = "^_Z5"})), "relax 1/1 1000/3000 slower");
        COMPARE_TEXT(differencesText(compareWholeRuns(base, next, {.hiddenFunctions = {"relax"}})),
                     "io 1/1 500/1000 slower");
    }

    void matchedTimeTakesInCalleesAndCountsNestedMatchesOnce()
    {
        const Trace base
            = SmallTrace().calls(0, "0+main 10+step 20+step2 30-step2 40-step 50+step2 55-step2 90-main").open();
        const Trace next = SmallTrace().calls(0, "0+main 10+step 20+io 60-io 70-step 90-main").open();
        const TimeChange matched = compareWholeRuns(base, next, {.match = "step"}).matched.value();
        QCOMPARE(matched.base.count(), 35);
        QCOMPARE(matched.next.count(), 60);
    }

    void pairsWhatFormatsSpellDifferently()
    {
        COMPARE_TEXT(pairingText(Group::CudaApi, {"cudaMalloc_v3020", "cuMemAlloc_v2"}, {"cudaMalloc", "cuMemAlloc"}),
                     "1:1 1:1");
        COMPARE_TEXT(
            pairingText(Group::Copy,
                        {"Memcpy HtoD (Pageable -> Device)", "Memcpy HtoD (Pinned -> Device)", "Memset (Device)"},
                        {"CopyHostToDevice", "Memset", "Unified memory HtoD"}),
            "0:1 1:1 2:1");
        COMPARE_TEXT(pairingText(Group::Kernel, {"_Z1kPKf", "_Z1kPKd"}, {"k(const float *)", "k(const double *)"}),
                     "1:1 1:1");
        COMPARE_TEXT(pairingText(Group::Kernel,
                                 {"void a::k<float, 4ul, true>(float*)", "void a::k<float, 2ul, true>(float*)"},
                                 {"void a::k<float, (unsigned long)4, (bool)1>(T1 *)",
                                  "void a::k<float, (unsigned long)2, (bool)1>(T1 *)"}),
                     "1:1 1:1");
        COMPARE_TEXT(pairingText(Group::Kernel, {"k"}, {"void a::k<int>(int*)", "void a::k<long>(long*)"}), "1:2");
        COMPARE_TEXT(pairingText(Group::Kernel, {"_Z1kPf.kd"}, {"k(float*)"}), "1:1");
        COMPARE_TEXT(pairingText(Group::Nvtx, {"step"}, {"step"}, Group::Application), "1:1");
    }

    void keepsApartWhatReallyDiffers()
    {
        COMPARE_TEXT(pairingText(Group::Kernel, {"void k<int>(int*)"}, {"void k<long>(long*)"}), "0:1 1:0");
        COMPARE_TEXT(pairingText(Group::Kernel, {"a::k(int)"}, {"b::k(int)"}), "0:1 1:0");
        COMPARE_TEXT(pairingText(Group::Kernel, {"k"}, {"k"}, Group::Application), "0:1 1:0");
        COMPARE_TEXT(pairingText(Group::Application, {"solve_v2", "wait (halo)"}, {"solve", "wait"}),
                     "0:1 0:1 1:0 1:0");
        COMPARE_TEXT(pairingText(Group::Idle, {"COMPUTE IDLE"}, {}), "");
    }

    void aSlowdownOfJustTheLimitPasses()
    {
        const auto exceeds = [](int base, int next, const char* limit) {
            return TimeChange{Nanoseconds{base}, Nanoseconds{next}}.exceeds(parseSlowdownLimit(limit));
        };
        QVERIFY(!exceeds(1000, 1007, "0.7%"));
        QVERIFY(exceeds(1000, 1008, "0.7%"));
        QVERIFY(!exceeds(1000, 1000, "0%"));
        QVERIFY(!exceeds(1000, 10, "5%"));
        QVERIFY(exceeds(0, 1, "500%"));
        for (const char* malformed : {"", "%", "5", "-5%", "5%%", "five%", "1.2.3%", "nan%", "5,5%", ".%"})
            QVERIFY_THROWS_EXCEPTION(Error, parseSlowdownLimit(malformed));
    }

    void findsTheFirstCallOnAnyRank()
    {
        const Trace trace = SmallTrace(2).calls(0, "0+main 70+step 80-step 99-main").calls(1, "33+step 33-step").open();
        const auto& functions = trace.definitions().functions;
        const auto first = [&](const char* name) {
            const auto id
                = static_cast<FunctionId>(std::ranges::find(functions, name, &Function::name) - functions.begin());
            return queryFirstCallStart(trace, {id}).value().count();
        };
        QCOMPARE(first("main"), 0);
        QCOMPARE(first("step"), 33);
        QVERIFY(!queryFirstCallStart(trace, {}));
    }
};

WARPLINE_SUITE(comparison, ComparisonTest)

} // namespace warpline::test

#include "comparison_test.moc"
