// What the phases of Chrome JSON become, whichever tool wrote them.
#include "tests/model/chrome_trace.h"
#include "tests/support/compare.h"
#include "tests/support/suite.h"

#include <random>

namespace warpline::test::spelled {

class ChromeImportTest : public QObject {
    Q_OBJECT

private slots:
    void pidAndTidMayBeWords()
    {
        const Trace trace
            = open({span("", "a", "'left'/'io'", 0, 4), span("", "b", "-3/0", 1, 1), span("", "c", "'-3'/'0'", 2, 1)});
        COMPARE_TEXT(rows(trace), "Process -3 · Thread 0 | left · io");
        COMPARE_TEXT(problemsText(trace), "");
    }

    void metadataNamesAndOrdersRows()
    {
        const Trace trace
            = open({span("", "a", "1/5", 0, 1), span("", "a", "1/6", 0, 1), span("", "a", "1/10", 0, 1),
                    span("", "a", "2/1", 0, 1), named("process", "1/0", "server"), named("thread", "1/5", "old"),
                    named("thread", "1/5", "pool"), named("thread", "1/6", "pool"), named("thread", "1/7", "unused"),
                    record('M', "process_sort_index", "2/0", 0, "'args':{'sort_index':-1}"),
                    record('M', "thread_sort_index", "1/5", 0, "'args':{'sort_index':9}")});
        COMPARE_TEXT(rows(trace),
                     "Process 2 · Thread 1 | server (1) · pool (6) | server (1) · Thread 10 | server (1) · pool (5)");
    }

    void theOrderInTheFileChangesNothing()
    {
        // Enough for several batches, and so for several threads.
        constexpr int steps = 4000;
        Events events;
        for (int step = 0; step < steps; ++step) {
            const std::string row = fmt::format("1/{}", step % 3 + 2);
            events.push_back(span("", "step", row, step * 10, 10));
            events.push_back(span("", "solve", row, step * 10, 7));
            events.push_back(record('B', "dot", row, step * 10 + 2));
            events.push_back(record('E', "dot", row, step * 10 + 3));
            events.push_back(record('b', "load", row, step * 10, fmt::format("'id':{}", step)));
            events.push_back(record('e', "load", "1/9", step * 10 + 5, fmt::format("'id':{}", step)));
        }
        std::ranges::shuffle(events, std::mt19937(5));
        const Trace trace = open(events);
        COMPARE_TEXT(functionsText(trace),
                     "dot 4000 4000000 4000000, load 4000 20000000 20000000, solve 4000 28000000 24000000, "
                     "step 4000 40000000 12000000");
        COMPARE_TEXT(rows(trace), "Process 1 · Thread 2 | Process 1 · Thread 3 | Process 1 · Thread 4");
        COMPARE_TEXT(problemsText(trace), "");
    }

    void anEndWithoutABeginIsSkipped()
    {
        const Trace trace
            = open({record('E', "", "1/1", 0), record('B', "a", "1/1", 1, "'args':{'n':3}"),
                    record('E', "", "1/1", 4, "'args':{'result':'ok'}"), record('e', "b", "1/1", 5, "'id':1")});
        COMPARE_TEXT(functionsText(trace), "a 1 3000 3000");
        COMPARE_TEXT(factsAt(trace, 0, 0, 2), "n=3, result=ok");
        COMPARE_TEXT(problemsText(trace), "stray-leave 2");
    }

    void aBeginWithoutAnEndLastsToTheEnd()
    {
        const Trace trace
            = open({record('B', "a", "1/1", 0), record('b', "b", "1/2", 2, "'id':1"), span("", "c", "1/3", 5, 4)});
        COMPARE_TEXT(functionsText(trace), "a 1 9000 9000, b 1 7000 7000, c 1 4000 4000");
        COMPARE_TEXT(problemsText(trace), "unfinished-call 2");
    }

    void eventsWithoutTimesStayOutOfRangeAndSums()
    {
        const Trace trace = open({span("", "a", "1/1", 9e12, 5), span("", "negative", "1/1", 9e12, -9e12),
                                  record('X', "endless", "1/1", 3), span("kernel", "lost", "0/7", 0, 2),
                                  "{'ph':'X','name':'timeless','dur':1}"});
        COMPARE_TEXT(functionsText(trace), "a 1 5000 5000");
        QCOMPARE(trace.definitions().duration.count(), 5000);
        COMPARE_TEXT(problemsText(trace), "untimed-event 4");
    }

    void timeZeroIsOrdinaryWhereTheClockStartsThere()
    {
        const Trace trace = open({span("kernel", "k", "0/7", 0, 2), span("kernel", "k", "0/7", 5, 2)});
        COMPARE_TEXT(functionsText(trace), "k 2 4000 4000");
        QCOMPARE(trace.definitions().locations.size(), 1);
    }

    void asynchronousEventsPairByCategoryScopeAndId()
    {
        const Trace trace = open({
            record('b', "a", "1/1", 0, "'cat':'x','id':'0x1'"),
            record('b', "b", "1/1", 1, "'cat':'y','id':'0x1'"),
            record('b', "c", "1/1", 2, "'cat':'x','id':'0x1','scope':'s'"),
            record('b', "a", "2/1", 3, "'cat':'x','id':'0x1'"),
            record('e', "", "1/2", 4, "'cat':'x','id':'0x1'"),
            record('e', "", "1/1", 6, "'cat':'y','id':'0x1'"),
            record('e', "", "1/1", 9, "'cat':'x','id':'0x1','scope':'s'"),
            record('e', "", "2/1", 13, "'cat':'x','id':'0x1'"),
            record('S', "old", "1/1", 20, "'id':2"),
            record('T', "old", "1/1", 21, "'id':2,'args':{'step':'half'}"),
            record('F', "old", "2/1", 23, "'id':2"),
        });
        COMPARE_TEXT(functionsText(trace), "a 2 14000 14000, b 1 5000 5000, c 1 7000 7000, old 2 3000 3000");
        COMPARE_TEXT(factsAt(trace, 0, 0, 3), "Id=0x1");
        QCOMPARE(queryCallAt(trace, {LocationId{0}}, Nanoseconds{500}).value().end.count(), 4000);
    }

    void globalInstantsAreMarkersAndOthersCallsOfNoLength()
    {
        const Trace trace
            = open({span("", "a", "1/1", 0, 9), record('i', "tick", "1/1", 2),
                    record('I', "flip", "1/1", 3, "'s':'g','args':{'frame':7}"), record('R', "go", "1/1", 4)});
        COMPARE_TEXT(functionsText(trace), "a 1 9000 9000, tick 1 0 0");
        QCOMPARE(trace.definitions().markers.size(), 2);
        COMPARE_TEXT(trace.definitions().markers[0].text, "flip, frame: 7");
        QCOMPARE(trace.definitions().markers[0].range.from.count(), 3000);
    }

    void eachSeriesAndIdIsACounter()
    {
        const Trace trace = open({record('C', "heap", "1/1", 0, "'args':{'used':1,'free':'8'}"),
                                  record('C', "heap", "1/2", 1, "'args':{'used':2.5,'note':'none'}"),
                                  record('C', "heap", "1/1", 2, "'id':4,'args':{'value':-3}")});
        COMPARE_TEXT(sortedReport(trace, "counters"),
                     "heap [4],Process 1 · Counters,,1,-3,-3,-3 | heap: free,Process 1 · Counters,,1,8,8,8 | "
                     "heap: used,Process 1 · Counters,,2,1,1.75,2.5");
    }

    void flowsAreFactsOnBothEndsAndMayLackOne()
    {
        const Trace trace
            = open({span("", "a", "1/1", 0, 4), span("", "b", "1/2", 5, 4), record('s', "post", "1/1", 1, "'id':6"),
                    record('f', "post", "1/2", 5, "'id':6"), record('f', "post", "1/3", 6, "'id':7")});
        COMPARE_TEXT(factsAt(trace, 0, 0, 2), "Flow out=6, Flow=post");
        COMPARE_TEXT(factsAt(trace, 1, 0, 7), "Flow in=6, Flow=post");
        QCOMPARE(trace.definitions().locations.size(), 2);
        COMPARE_TEXT(problemsText(trace), "");
    }

    void aFlowToAKernelIsItsLaunch()
    {
        const Trace trace = open({span("", "submit", "9/9", 0, 2), span("kernel", "k", "0/7", 5, 2),
                                  record('s', "go", "9/9", 1, "'id':1"), record('f', "go", "0/7", 5, "'id':1,'bp':'e'"),
                                  record('X', "submit", "9/9", 3, "'dur':1,'bind_id':'0xa','flow_out':true"),
                                  record('X', "l", "0/7", 8, "'cat':'kernel','dur':1,'bind_id':'0xa','flow_in':true")});
        COMPARE_TEXT(launches(trace), "k 5000<-0, l 8000<-3000");
    }

    void samplesAreNamedAfterTheirFrames()
    {
        const Trace trace = open({record('P', "cycles", "1/1", 0, "'sf':2"),
                                  record('P', "cycles", "1/1", 5, "'sf':'2'"), span("", "later", "1/1", 8, 1)},
                                 "'stackFrames':{'1':{'name':'main'},'2':{'name':'dot','parent':1}}");
        COMPARE_TEXT(functionsText(trace), "dot 2 0 0, later 1 1000 1000");
        COMPARE_TEXT(factsAt(trace, 0, 0, 5), "Stack=dot ← main");
    }

    void onlyAnUnknownPhaseIsAProblem()
    {
        const Trace trace = open({record('N', "tree", "1/1", 0, "'id':1"), record('O', "tree", "1/1", 1, "'id':1"),
                                  record('D', "tree", "1/1", 2, "'id':1"), record('c', "clock_sync", "1/1", 2),
                                  record('?', "odd", "1/1", 2), "{}"});
        COMPARE_TEXT(functionsText(trace), "tree 3 0 0");
        COMPARE_TEXT(problemsText(trace), "unknown-record 1");
    }

    void anArgumentThatIsAlwaysNewStopsAtItsLimit()
    {
        const std::string mebibyte(1 << 20, 'x');
        std::string text = "[";
        for (int i = 0; i < 66; ++i) {
            const std::string number = std::to_string(i);
            text.append("{\"ph\":\"X\",\"name\":\"a\",\"dur\":1,\"ts\":").append(number);
            text.append(",\"args\":{\"dump\":\"").append(number).append(mebibyte).append("\"}},");
        }
        text.back() = ']';
        const ScratchFolder folder;
        setContent(folder / "trace.json", text);
        const Trace trace = Trace::open(folder / "trace.json");
        COMPARE_TEXT(functionsText(trace), "a 66 66000 66000");
        COMPARE_TEXT(problemsText(trace), "not-recorded 2");
    }

    void tiesGoByNameWhicheverThreadCameFirst()
    {
        const Trace trace = open({span("", "b", "1/1", 0, 1), span("", "a", "1/1", 1, 1), span("", "c", "1/1", 2, 2),
                                  record('C', "y", "1/1", 0, "'args':{'value':1}"),
                                  record('C', "x", "1/1", 0, "'args':{'value':2}")});
        COMPARE_TEXT(reportText(trace, "functions"),
                     "c,c,Application,1,2000,2000 | a,a,Application,1,1000,1000 | b,b,Application,1,1000,1000");
        const std::string counters = reportText(trace, "counters");
        QVERIFY(counters.starts_with("x,") && counters.find(",2") < counters.find(" | "));
    }

    void aRankWithoutEventsIsNamedAndOtherFilesAreNot()
    {
        const auto problemWith = [](const char* name, const std::string& content) {
            const ScratchFolder folder;
            write(folder / "rank0.json", {span("", "a", "1/1", 0, 1)});
            setContent(folder / name, content);
            const std::vector<Problem> problems = Trace::open(folder.path()).definitions().problems;
            return problems.empty() ? std::string() : problems.front().example;
        };
        const std::string zeros(9, '\0');
        for (const char* name : {"rank10.json", "rank1.json.gz", "other.json"}) {
            for (const char* content :
                 {"", "{\"schemaVersion\": 1, \"devi", "[{\"na", "\x1f\x8b\x08", "{\"traceEvents\":[]}"})
                VERIFY_CONTAINS(problemWith(name, content), name);
            VERIFY_CONTAINS(problemWith(name, zeros), name);
        }
        for (const char* content : {"Killed", "{}", "[]", " \n"})
            VERIFY_CONTAINS(problemWith("rank1.json", content), "rank1.json");
        for (const char* content : {"{}", "[]", "[{\"loss\":1}]", "{\"a\":1}\n{\"a\":2}", "LOG {}"})
            COMPARE_TEXT(problemWith("metrics.json", content), "");
        COMPARE_TEXT(problemWith("rank1.log", ""), "");
        COMPARE_TEXT(problemWith("._rank0.json", zeros), "");
    }

    void aListOfOtherObjectsIsRefused()
    {
        const ScratchFolder folder;
        setContent(folder / "losses.json", "[{\"loss\":1}]");
        QVERIFY_THROWS_EXCEPTION(Error, Trace::open(folder / "losses.json"));
    }

    void aFolderOfRanksIsOneTraceOnOneAxis()
    {
        const ScratchFolder folder;
        write(folder / "a.json", {span("kernel", "second", "0/7", 2, 1), span("cpu_op", "op", "9/9", 1, 1)},
              "'baseTimeNanoseconds':1700000000000007000,'distributedInfo':{'rank':1},'host_name':'n2'");
        write(folder / "b.json", {span("cpu_op", "op", "9/9", 1, 1), span("kernel", "first", "0/7", 2, 1)},
              "'baseTimeNanoseconds':1700000000000000000,'distributedInfo':{'rank':0}");
        setContent(folder / "settings.json", "{\"rate\": 1}");
        const Trace trace = Trace::open(folder.path());
        COMPARE_TEXT(rows(trace),
                     "Rank 0 · Thread 9 | Rank 0 · GPU 0 · stream 7 | Rank 1 · Thread 9 | Rank 1 · GPU 0 · stream 7");
        COMPARE_TEXT(launches(trace), "first 1000<-none, second 8000<-none");
        COMPARE_TEXT(trace.definitions()[trace.definitions().processes[1].node].name, "n2");
    }
};

WARPLINE_SUITE(chrome_import, ChromeImportTest)

} // namespace warpline::test::spelled

#include "chrome_import_test.moc"
