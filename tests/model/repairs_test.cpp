// What the builder makes of events that do not nest, pair up or keep their order.
#include "model/query/calls.h"
#include "tests/support/compare.h"
#include "tests/support/small_trace.h"
#include "tests/support/suite.h"

namespace warpline::test {

class RepairsTest : public QObject {
    Q_OBJECT

private slots:
    void aStrayLeaveIsSkipped()
    {
        const Trace trace = SmallTrace().calls(0, "0-x 0+main 10-y 20+a 30-a 35-a 40-main").open();
        COMPARE_TEXT(functionsText(trace), "a 1 10 10, main 1 40 30");
        COMPARE_TEXT(problemsText(trace), "stray-leave 3");
    }

    void leavingAnOuterCallClosesThoseAboveIt()
    {
        const Trace trace = SmallTrace().calls(0, "0+main 10+a 20+b 50-a 60-main").open();
        COMPARE_TEXT(functionsText(trace), "a 1 40 10, b 1 30 30, main 1 60 20");
        COMPARE_TEXT(problemsText(trace), "skipped-leave 1");
    }

    void aCallThatNeverEndsLastsToTheEndOfTheTrace()
    {
        const Trace trace = SmallTrace(2).calls(0, "0+main 10+a").calls(1, "5+b 100-b").open();
        COMPARE_TEXT(functionsText(trace), "a 1 90 90, b 1 95 95, main 1 100 10");
        COMPARE_TEXT(problemsText(trace), "unfinished-call 2");
    }

    void depthHasNoLimit()
    {
        constexpr int depth = 70000;
        SmallTrace small;
        for (int time = 0; time < 2 * depth; ++time)
            small.calls(0, fmt::format("{}{}f", time, time < depth ? '+' : '-'));
        const Trace trace = small.open();
        COMPARE_TEXT(functionsText(trace), "f 70000 139999 139999");
        QCOMPARE(queryCallAt(trace, {LocationId{0}}, Nanoseconds{depth - 1}).value().depth, depth - 1);
    }

    void aResumedTaskIsNotANewCall()
    {
        SmallTrace small;
        small.writer().setRanks(OTF2_PARADIGM_OPENMP, {0});
        const OTF2_CommRef team = small.writer().addCommunicator("team", {0}, OTF2_PARADIGM_OPENMP);
        const auto switchTo = [&](OTF2_TimeStamp time, std::uint32_t generation) {
            OTF2_EvtWriter_ThreadTaskSwitch(small.events(0), nullptr, time, team, 0, generation);
        };
        OTF2_EvtWriter_ThreadTeamBegin(small.events(0), nullptr, 0, team);
        small.calls(0, "0+main");
        switchTo(10, 1);
        small.calls(0, "10+first");
        switchTo(20, 2);
        small.calls(0, "20+second 50-second");
        OTF2_EvtWriter_ThreadTaskComplete(small.events(0), nullptr, 50, team, 0, 2);
        switchTo(50, 1);
        small.calls(0, "55-first");
        OTF2_EvtWriter_ThreadTaskComplete(small.events(0), nullptr, 55, team, 0, 1);
        switchTo(55, 0);
        small.calls(0, "100-main");
        OTF2_EvtWriter_ThreadTeamEnd(small.events(0), nullptr, 100, team);

        const Trace trace = small.open();
        COMPARE_TEXT(problemsText(trace), "");
        VERIFY_CONTAINS(functionsText(trace), "first 1 15 15, main 1 ");
        VERIFY_CONTAINS(functionsText(trace), " 55, second 1 30 30");
        QVERIFY(queryCallAt(trace, {LocationId{0}}, Nanoseconds{52}).value().resumed);
    }

    void aBackwardMessageIsKept()
    {
        const Trace trace = SmallTrace(2).send(0, 1, 50, 8).receive(1, 0, 0, 8).open();
        COMPARE_TEXT(reportText(trace, "message-list"), "0,1,0,world,8,50,0");
        COMPARE_TEXT(problemsText(trace), "backward-message 1");
    }

    void endsWithoutAPartnerAreCounted()
    {
        SmallTrace small(2);
        small.send(0, 1, 0, 8).send(0, 1, 10, 16).receive(1, 0, 20, 8).receive(0, 1, 30, 4);
        const Trace trace = small.open();
        COMPARE_TEXT(reportText(trace, "messages"), "0,1,2,24,1");
        COMPARE_TEXT(reportText(trace, "message-list"), "0,1,0,world,8,0,20");
        COMPARE_TEXT(problemsText(trace), "unmatched-send 1, unmatched-receive 1");
    }

    void referencesToNothingAreCounted()
    {
        SmallTrace small;
        small.calls(0, "0+main");
        OTF2_EvtWriter_Enter(small.events(0), nullptr, 10, 4000000000);
        OTF2_EvtWriter_Leave(small.events(0), nullptr, 20, 4000000000);
        OTF2_EvtWriter_MpiSend(small.events(0), nullptr, 30, 99, 0, 0, 8);
        OTF2_EvtWriter_MpiSend(small.events(0), nullptr, 30, 0, 99, 0, 8);
        const Trace trace = small.calls(0, "40-main").open();
        VERIFY_CONTAINS(problemsText(trace), "undefined-reference");
        VERIFY_CONTAINS(functionsText(trace), "main 1 40 ");
        COMPARE_TEXT(reportText(trace, "message-list"), "");
    }

    void badBytesInANameAreReplaced()
    {
        const Trace trace = SmallTrace().calls(0, "0+a\xffz 10-a\xffz").open();
        COMPARE_TEXT(functionsText(trace), "a\uFFFDz 1 10 10");
        COMPARE_TEXT(problemsText(trace), "invalid-text 1");
    }

    void timeStartsAtTheFirstEventAndKeepsEveryTick()
    {
        const Trace trace = SmallTrace(1, 1000000).calls(0, "1700000000000001+a 1700000000000004-a").open();
        QCOMPARE(trace.definitions().duration.count(), 3000);
        COMPARE_TEXT(functionsText(trace), "a 1 3000 3000");
    }

    void clockOffsetsAreApplied()
    {
        SmallTrace small(2);
        small.send(0, 1, 1000, 8).receive(1, 0, 5030, 8);
        for (const OTF2_TimeStamp time : {5000, 6000})
            OTF2_DefWriter_WriteClockOffset(small.writer().localDefinitions(1), time, -4000, 0);
        COMPARE_TEXT(reportText(small.open(), "message-list"), "0,1,0,world,8,0,30");
    }

    void aTraceWithoutEventsOpensEmpty()
    {
        const Trace trace = SmallTrace(2).open();
        QCOMPARE(trace.definitions().processes.size(), 2);
        QCOMPARE(trace.definitions().duration.count(), 0);
        COMPARE_TEXT(functionsText(trace) + problemsText(trace), "");
    }
};

WARPLINE_SUITE(repairs, RepairsTest)

} // namespace warpline::test

#include "repairs_test.moc"
