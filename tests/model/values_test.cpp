#include "model/trace/errors.h"
#include "model/values/value_report.h"
#include "tests/support/compare.h"
#include "tests/support/refusal.h"
#include "tests/support/scratch.h"
#include "tests/support/suite.h"
#include "tests/support/value_writer.h"

#include <nlohmann/json.hpp>

#include <cfloat>
#include <cmath>
#include <random>

namespace warpline::test {

struct ValueRuns {
    ScratchFolder folder;
    std::filesystem::path base = folder / "base";
    std::filesystem::path next = folder / "new";

    values::ValueComparison compare(const values::ComparisonOptions& options = {}) const
    {
        return values::compareValues(base, next, options);
    }

    std::string refusal() const
    {
        return refusalOf([&] { compare(); });
    }

    /// "a#2@0[5] value; ...": name, occurrence, rank and element.
    std::string differences(const values::ComparisonOptions& options = {}) const
    {
        std::vector<std::string> words;
        for (const values::Difference& each : compare(options).differences) {
            words.push_back(fmt::format("{}#{}@{}{} {}", each.key.name, each.key.occurrence, each.key.rank,
                                        each.element ? fmt::format("[{}]", *each.element) : "",
                                        verdictName(each.verdict)));
        }
        return fmt::format("{}", fmt::join(words, "; "));
    }
};

/// A check for each letter. A capital is the same name with a wrong value.
void writeLetterChecks(const std::filesystem::path& run, std::uint32_t rank, std::string_view letters,
                       std::uint64_t time = 1)
{
    ValueWriter writer(run, rank);
    writer.time = time;
    for (const char letter : letters)
        writer.add(std::string(1, static_cast<char>(std::tolower(letter))), {std::isupper(letter) ? 2.0 : 1.0});
}

template <class Value>
std::string differencesOfArrays(values::Type type, const std::vector<Value>& base, const std::vector<Value>& next,
                                const values::Tolerance& tolerance = {})
{
    const ValueRuns runs;
    ValueWriter(runs.base).add("a", type, base.data(), base.size() * sizeof(Value) / factsOf(type).bytes);
    ValueWriter(runs.next).add("a", type, next.data(), next.size() * sizeof(Value) / factsOf(type).bytes);
    return runs.differences({tolerance});
}

bool agreeByBruteForce(double base, double next, const values::Tolerance& tolerance)
{
    if (!std::isfinite(base) || !std::isfinite(next))
        return base == next || (std::isnan(base) && std::isnan(next));
    double stepped = base;
    for (std::uint64_t step = 0; step < tolerance.ulps.value_or(0); ++step)
        stepped = std::nextafter(stepped, next);
    const double error = std::abs(base - next);
    return stepped == next || (tolerance.absolute && error <= *tolerance.absolute)
        || (tolerance.relative && error <= *tolerance.relative * std::abs(base));
}

class ValuesTest : public QObject {
    Q_OBJECT

private slots:
    void shuffledRunsDifferWhereBruteForceSays()
    {
        std::mt19937 random(8);
        const std::array<double, 9> starts{0.0, -0.0, 1, -3.5, 1e-9, DBL_TRUE_MIN, 1e300, INFINITY, NAN};
        const std::array<values::Tolerance, 5> tolerances{{{}, {1e-6}, {{}, 1e-6}, {{}, {}, 2}, {1e-12, 1e-3, 1}}};
        for (std::size_t round = 0; round < 40; ++round) {
            const ValueRuns runs;
            const values::Tolerance& tolerance = tolerances[round % tolerances.size()];
            std::array<std::map<values::CheckKey, std::vector<double>>, 2> saved;
            for (std::uint32_t part = 0; part < 6; ++part) {
                const std::uint32_t side = part % 2;
                const std::uint32_t rank = part / 2;
                std::map<std::string, std::uint64_t> seen;
                for (const std::uint64_t started : {9, 10}) {
                    ValueWriter writer(side ? runs.next : runs.base, rank, started);
                    for (int check = 0; check < 12; ++check) {
                        const std::string name(1, static_cast<char>('a' + random() % 3));
                        std::vector<double> data(starts.begin(), starts.end());
                        data.push_back(static_cast<double>(++seen[name]));
                        double& changed = data[random() % data.size()];
                        changed = std::array{changed,
                                             -changed,
                                             changed + 1e-7,
                                             changed * 1.0001,
                                             std::nextafter(changed, -9),
                                             starts[random() % 9]}[random() % 6];
                        writer.add(name, saved[side][{rank, name, seen[name]}] = data);
                    }
                }
            }
            // Missing checks count as -1.
            std::map<values::CheckKey, std::int64_t> expected;
            for (const auto& [key, data] : saved[1])
                expected[key] = -1;
            for (const auto& [key, data] : saved[0]) {
                expected[key] = saved[1].contains(key) ? 0 : -1;
                for (std::size_t i = 0; i < data.size() && saved[1].contains(key); ++i)
                    expected[key] += !agreeByBruteForce(data[i], saved[1][key][i], tolerance);
            }
            std::map<values::CheckKey, std::int64_t> found;
            const auto note = [&](const values::CheckResult& result) {
                found[result.key] += result.ids[0] && result.ids[1] ? std::int64_t(result.differing) : -1;
            };
            QVERIFY(runs.compare({tolerance, 5, note}).damage.empty());
            QVERIFY2(found == expected, std::to_string(round).c_str());
        }
    }

    void aPlantedErrorIsFoundAndBinnedAcrossChunks()
    {
        const ValueRuns runs;
        std::vector<double> field(300'000, 1.5);
        ValueWriter(runs.base).add("u", field).add("u", field);
        {
            ValueWriter writer(runs.next);
            writer.add("u", field);
            field[131'072] = 1.75;
            field[299'998] = NAN;
            field.pop_back();
            writer.add("u", field);
        }
        COMPARE_TEXT(runs.differences(), "u#2@0 length; u#2@0[131072] value; u#2@0[299998] nan");
        const values::ValueComparison result = runs.compare();
        COMPARE_TEXT(result.differences[1].base + " " + result.differences[1].other, "1.5 1.75");
        COMPARE_TEXT(result.differences[1].path, "main;solve()");
        QCOMPARE(result.names[0].elements, 599'999u);
        QCOMPARE(result.names[0].largestError, 0.25);
        const auto bins = values::errorOverElements(runs.base, runs.next, {0, "u", 2}, {}, 3);
        QCOMPARE(bins.size(), 3u);
        QVERIFY(bins[0].differing == 0 && bins[1].differing == 1 && bins[1].firstElement == 100'000);
        QVERIFY(bins[1].largestError == 0.25 && !bins[1].notFinite && bins[2].notFinite);
    }

    void eachTypeIsComparedAsItself()
    {
        using enum values::Type;
        COMPARE_TEXT(differencesOfArrays<std::int64_t>(Int64, {INT64_MAX, INT64_MIN}, {INT64_MAX - 1, INT64_MAX}),
                     "a#1@0[0] value; a#1@0[1] value");
        COMPARE_TEXT(differencesOfArrays<std::uint64_t>(Uint64, {0, 0}, {1ULL << 60, (1ULL << 60) + 1}, {0x1p60}),
                     "a#1@0[1] value");
        COMPARE_TEXT(differencesOfArrays<std::int8_t>(Int8, {-1, -128}, {1, 127}, {2, {}, 999}), "a#1@0[1] value");
        COMPARE_TEXT(differencesOfArrays<float>(Float, {1, 1}, {1 + FLT_EPSILON, 1 + 2 * FLT_EPSILON}, {.ulps = 1}),
                     "a#1@0[1] value");
        COMPARE_TEXT(differencesOfArrays<float>(ComplexFloat, {0, 0, 0, 0, 1, 1}, {3, 4, 4, 4, 1, NAN}, {5}),
                     "a#1@0[1] value; a#1@0[2] nan");
        COMPARE_TEXT(differencesOfArrays<double>(Double, {INFINITY, INFINITY, DBL_MAX}, {INFINITY, DBL_MAX, -DBL_MAX},
                                                 {1e308, {}, 9}),
                     "a#1@0[1] infinity; a#1@0[2] value");
    }

    void typesAndUnreadableMemoryNeverPass()
    {
        const ValueRuns runs;
        const std::int64_t zero = 0;
        ValueWriter(runs.base).add("a", {0.0}).add("b", values::Type::Int8, nullptr, 4).add("empty", {});
        ValueWriter(runs.next)
            .add("a", values::Type::Int64, &zero, 1)
            .add("b", values::Type::Int8, nullptr, 4)
            .add("empty", {});
        COMPARE_TEXT(runs.differences(), "a#1@0 type; b#1@0 unreadable");
    }

    void theFirstDivergenceFollowsTheChecksRatherThanTheClocks()
    {
        const ValueRuns runs;
        for (const std::uint32_t rank : {0, 1, 2})
            writeLetterChecks(runs.base, rank, "abab");
        writeLetterChecks(runs.next, 0, "abAB", 1);
        writeLetterChecks(runs.next, 1, "aBAB", 900);
        writeLetterChecks(runs.next, 2, "aBAB", 500);
        COMPARE_TEXT(runs.differences({.mostDifferences = 1}), "b#1@1[0] value");
        COMPARE_TEXT(runs.differences({.mostDifferences = 1, .keepsRank = [](auto rank) { return rank != 1; }}),
                     "b#1@2[0] value");
        COMPARE_TEXT(runs.differences({.mostDifferences = 1, .keepsName = [](auto name) { return name == "a"; }}),
                     "a#2@0[0] value");
    }

    void missingChecksAndWrongValuesDoNotHideEachOther()
    {
        const ValueRuns runs;
        writeLetterChecks(runs.base, 0, "bcdeaaaa");
        writeLetterChecks(runs.next, 0, "aaaA");
        COMPARE_TEXT(runs.differences({.mostDifferences = 2}), "b#1@0 only-in-base; a#4@0[0] value");
        writeLetterChecks(runs.next, 0, "bcdeAAAAz");
        COMPARE_TEXT(runs.differences({.mostDifferences = 2}), "a#1@0[0] value; z#1@0 only-in-new");
    }

    void noCutOrFlipPasses()
    {
        const ValueRuns runs;
        writeLetterChecks(runs.base, 0, "aba");
        writeLetterChecks(runs.next, 0, "aba");
        std::mt19937 random(8);
        for (const std::filesystem::path& run : {runs.base, runs.next}) {
            const std::filesystem::path file = filesUnder(run)[0];
            const std::string sound = contentOf(file);
            for (std::size_t at = 0; at < sound.size(); ++at) {
                setContent(file, sound.substr(0, at));
                const values::ValueComparison cut = runs.compare();
                QVERIFY2(cut.damage.size() == 1 && !cut.diverges(), std::to_string(at).c_str());
                std::string flipped = sound;
                flipped[at] = static_cast<char>(flipped[at] ^ (at % 2 ? 1 << random() % 8 : 1 + random() % 255));
                setContent(file, flipped);
                QVERIFY2(runs.refusal() != notRefused || !runs.compare().damage.empty(), std::to_string(at).c_str());
            }
            setContent(file, sound + "x");
            QCOMPARE(runs.compare().damage.size(), 1u);
            setContent(file, sound);
        }
        QVERIFY(runs.compare().damage.empty());
    }

    void whatPrecedesDamageIsCompared()
    {
        const ValueRuns runs;
        writeLetterChecks(runs.base, 0, "aaa");
        writeLetterChecks(runs.next, 0, "aAa");
        const std::filesystem::path file = filesUnder(runs.next)[0];
        std::filesystem::resize_file(file, std::filesystem::file_size(file) - 1);
        COMPARE_TEXT(runs.differences(), "a#2@0[0] value");
        VERIFY_CONTAINS(std::string(runs.compare().damage.at(0)), "2 of its 3 checks");
        ValueWriter(runs.next).add("a", {1.0}).header.error = ENOSPC;
        VERIFY_CONTAINS(std::string(runs.compare().damage.at(0)), "could not be saved");
    }

    void runsThatCannotBeComparedAreRefused()
    {
        const ValueRuns runs;
        writeLetterChecks(runs.base, 0, "a");
        std::filesystem::create_directory(runs.next);
        VERIFY_CONTAINS(runs.refusal(), "no saved values");
        writeLetterChecks(runs.next, 0, "b");
        VERIFY_CONTAINS(runs.refusal(), "no check in common");
        ValueWriter(runs.next).add("a", {}).header.version = 7;
        VERIFY_CONTAINS(runs.refusal(), "version 7");
    }

    void reportsKeepTextAsTextAndAllDigits()
    {
        const ValueRuns runs;
        ValueWriter(runs.base).add("=x\x1b", {-0.1});
        ValueWriter(runs.next).add("=x\x1b", {std::nextafter(-0.1, -1)});
        const auto report = [&](TableFormat format) {
            std::ostringstream out;
            writeValueComparison(out, format, runs.compare(), {"solver.c:12", "kernel relax"});
            return out.str();
        };
        values::ValueComparison deep = runs.compare();
        deep.differences[0].path = "main;a;b;c;solver::relax(int);copy";
        std::ostringstream words;
        writeValueComparison(words, TableFormat::Text, deep, {});
        VERIFY_CONTAINS(words.str(), "call path  ... > b > c > relax > copy\n");
        VERIFY_CONTAINS(report(TableFormat::Text), "'=x\\x1b', occurrence 1, rank 0, element 0");
        VERIFY_CONTAINS(report(TableFormat::Csv), "\r\n'=x");
        VERIFY_CONTAINS(report(TableFormat::Csv), ",1,value,1,0,0,-0.1,-0.10000000000000002,");
        const auto json = nlohmann::json::parse(report(TableFormat::Json));
        QVERIFY(json["first_divergence"]["after"] == "kernel relax");
        QVERIFY(json["summary"][0]["max_ulps"] == 1);
    }
};

WARPLINE_SUITE(values, ValuesTest)

} // namespace warpline::test

#include "values_test.moc"
