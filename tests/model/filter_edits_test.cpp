// Reading, describing and widening filters, and editing groups.
#include "model/query/filter_text.h"
#include "model/query/filter_widening.h"
#include "model/view/group_edits.h"
#include "tests/model/random_trace.h"
#include "tests/support/compare.h"
#include "tests/support/small_trace.h"
#include "tests/support/suite.h"

namespace warpline::test {
namespace {

Definitions definitionsToAnnotate()
{
    Definitions definitions;
    for (const char* name : {"halo_x", "halo_y", "solve"})
        definitions.functions.push_back({name, name, name});
    definitions.functions.push_back({"idle", "idle", "idle", Group::Idle});
    return definitions;
}

std::string shownGroupsWith(const Annotations& annotations)
{
    const Definitions definitions = annotate(definitionsToAnnotate(), annotations);
    std::vector<std::string> names;
    names.reserve(definitions.functions.size());
    for (const Function& function : definitions.functions)
        names.push_back(definitions[function.shownGroup()].name);
    return fmt::to_string(fmt::join(names, " "));
}

} // namespace

class FilterEditsTest : public QObject {
    Q_OBJECT

private slots:
    void sizesTagsAndTimesAreReadExactly()
    {
        QCOMPARE(parseBytes("64KiB"), 65'536U);
        QCOMPARE(parseBytes(" 1.5 MB "), 1'500'000U);
        QCOMPARE(parseBytes("0.25KiB"), 256U);
        for (const char* text : {"", "-1", "1.5", "3 apples", "0.3KiB", "99999999TiB", "99999999999999999999"})
            QVERIFY_THROWS_EXCEPTION(Error, parseBytes(text));
        COMPARE_TEXT(formatTags(parseTags("7, 0-3,2,4294967295")), "0-3,7,4294967295");
        for (const char* text : {"", "3-1", "x", "4294967296", "0-4294967295"})
            QVERIFY_THROWS_EXCEPTION(Error, parseTags(text));
        for (const std::int64_t value : {0L, 100L, 1000L, 1024L, 1500L, 10'000'000L, 1'000'000'001L, 1L << 50}) {
            QCOMPARE(parseBytes(formatExactBytes(value)), static_cast<std::uint64_t>(value));
            QCOMPARE(parseTime(formatExactTime(Nanoseconds{value})).count(), value);
        }
    }

    void eachPartOfAFilterIsDescribedAndRemovedAlone()
    {
        Definitions definitions = definitionsToAnnotate();
        definitions.processes.resize(8);
        Filter filter{parseRanks("0-3", 8),
                      "^MPI",
                      {"solve"},
                      {"Copy", "MPI"},
                      {Nanoseconds{1500}, {}},
                      {{7}, {"world"}, {1024, 2000}, {{}, Nanoseconds{1'000'000}}}};
        for (const char* text : {"Ranks 0-3 of 8", "Matching ^MPI", "Without Copy, MPI", "Without solve",
                                 "Calls ≥ 1.5 µs", "Tag 7", "On world", "Messages 1 KiB to 2 kB", "Messages ≤ 1 ms"}) {
            const FilterPart first = describeFilter(definitions, filter).at(0);
            COMPARE_TEXT(first.text, text);
            filter = first.without;
        }
        QCOMPARE(filter, Filter{});
    }

    void aWidenedFilterKeepsTheThingAndChangesOnlyIfItMust()
    {
        forEachFilteredScope([](const RandomTrace& random, const Scope& scope) {
            int left = 10;
            visitMessages(random.trace, {scope.range}, [&](const Message& message) {
                if (left-- <= 0)
                    return;
                const TrueMessage& truth = random.truth.messages.at(message.bytes - 1);
                Filter wider = widenedToShow(random.trace, scope.filter, message);
                QVERIFY(keepsTrueMessage({{}, wider}, truth));
                QCOMPARE(wider == scope.filter, keepsTrueMessage(scope, truth));

                wider = widenedToShow(random.trace, scope.filter, queryCall(random.trace, *message.sendCall));
                QVERIFY(keepsTrueCall({{}, wider}, truth.sendCall) && keepsRank({{}, wider}, truth.sender));
                QCOMPARE(wider == scope.filter, keepsTrueCall(scope, truth.sendCall) && keepsRank(scope, truth.sender));
            });
        });
    }

    void aMessageOutsideAnyCallOutlivesHiddenFunctions()
    {
        SmallTrace small(2);
        small.calls(0, "0+solve 5-solve");
        OTF2_EvtWriter_MpiSend(small.events(0), nullptr, 10, 1, 0, 0, 8);
        small.calls(0, "20+solve 30-solve");
        const Trace trace = small.open();
        const auto pairs = [&](const Filter& filter) {
            return queryMessagePairs(trace, {trace.definitions().wholeRange(), filter}).size();
        };
        QCOMPARE(pairs({.hiddenFunctions = {"solve"}}), 1U);
        QCOMPARE(pairs({.match = "solve"}), 0U);
        // Nothing receives it, so it has no time.
        QCOMPARE(pairs({.messages = {.time = {{}, Nanoseconds{100}}}}), 0U);
    }

    void aNameBeatsAnExpressionAndALaterGroupAnEarlier()
    {
        COMPARE_TEXT(shownGroupsWith({{{"A", "."}, {"B", "^halo"}}}), "B B A Idle");
        COMPARE_TEXT(shownGroupsWith({{{"A", "", {"halo_y", "absent"}}, {"MPI", "^halo"}}}), "MPI A Application Idle");
        COMPARE_TEXT(shownGroupsWith({{{"Idle", "."}}}), "Application Application Application Idle");
        QVERIFY_THROWS_EXCEPTION(Error, shownGroupsWith({{{"A", "("}}}));
        Annotations many;
        while (many.groups.size() + groupCount < mostGroups)
            addGroup(many, 0);
        shownGroupsWith(many);
        addGroup(many, 0);
        QVERIFY_THROWS_EXCEPTION(Error, shownGroupsWith(many));
    }

    void coloursAndMarkersReachTheDefinitions()
    {
        const Marker late{{Nanoseconds{9}, Nanoseconds{9}}};
        const Definitions definitions
            = annotate(definitionsToAnnotate(), {{{.name = "MPI", .color = 0x123456}}, {{"solve", 7}}, {late, {}}});
        QCOMPARE(definitions[Group::Mpi].color, 0x123456U);
        QCOMPARE(definitions.groups.size(), groupCount);
        QVERIFY(definitions.functions[2].color == 7U && !definitions.functions[0].color);
        QVERIFY(definitions.markers.at(1).own && definitions.markers[1].range == late.range);
    }

    void editsThatAreTakenBackLeaveNothing()
    {
        Annotations annotations;
        const std::string name = addGroup(annotations, 1);
        for (const char* refused : {"", "MPI"})
            QVERIFY_THROWS_EXCEPTION(Error, renameGroup(annotations, name, refused));
        renameGroup(annotations, name, "Halo");
        setGroupMatch(annotations, "Halo", "halo");
        moveFunctions(annotations, {"solve", "halo_x"}, "MPI");
        moveFunctions(annotations, {"solve"}, "Halo");
        COMPARE_TEXT(shownGroupsWith(annotations), "MPI Halo Halo Idle");
        moveFunctions(annotations, {"halo_x"}, {});
        removeGroup(annotations, "Halo");
        for (const std::optional<Color> color : {std::optional<Color>(5), std::optional<Color>()}) {
            setGroupColor(annotations, "Copy", color);
            setFunctionColors(annotations, {"solve"}, color);
        }
        QCOMPARE(annotations, Annotations{});
    }
};

WARPLINE_SUITE(filter_edits, FilterEditsTest)

} // namespace warpline::test

#include "filter_edits_test.moc"
