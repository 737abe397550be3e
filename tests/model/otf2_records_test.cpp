// What OTF2's rarer records become: calling contexts, markers, streams of the old layout and one-sided operations.
#include "model/query/details.h"
#include "tests/support/compare.h"
#include "tests/support/small_trace.h"
#include "tests/support/suite.h"

namespace warpline::test {

class Otf2RecordsTest : public QObject {
    Q_OBJECT

    enum Context : OTF2_CallingContextRef { Main, Solve, Dot, SolveOtherLine, Print };

    static void defineContext(SmallTrace& run, OTF2_CallingContextRef self, const char* name,
                              OTF2_CallingContextRef parent)
    {
        run.writer().define([=, region = run.writer().region(name)](OTF2_GlobalDefWriter* out) {
            OTF2_GlobalDefWriter_WriteCallingContext(out, self, region, OTF2_UNDEFINED_SOURCE_CODE_LOCATION, parent);
        });
    }

    static void defineContexts(SmallTrace& run)
    {
        defineContext(run, Main, "main", OTF2_UNDEFINED_CALLING_CONTEXT);
        defineContext(run, Solve, "solve", Main);
        defineContext(run, Dot, "dot", Solve);
        defineContext(run, SolveOtherLine, "solve", Main);
        defineContext(run, Print, "print", Main);
    }

    static void sample(SmallTrace& run, OTF2_TimeStamp time, OTF2_CallingContextRef context, std::uint32_t distance)
    {
        OTF2_EvtWriter_CallingContextSample(run.events(0), nullptr, time, context, distance, 0);
    }

private slots:
    void aSampledCallLastsUntilASampleLacksIt()
    {
        SmallTrace run;
        defineContexts(run);
        sample(run, 0, Solve, 3);
        sample(run, 10, Dot, 2);
        sample(run, 20, SolveOtherLine, 1);
        sample(run, 30, Print, 2);
        sample(run, 45, Print, 0);
        const Trace trace = run.open();
        COMPARE_TEXT(functionsText(trace), "dot 1 10 10, main 1 45 0, print 1 15 15, solve 1 30 20");
        COMPARE_TEXT(problemsText(trace), "");
    }

    void theUnwindDistanceTellsANewCallFromAContinuedOne()
    {
        SmallTrace run;
        defineContexts(run);
        sample(run, 0, Dot, 4);
        sample(run, 10, Dot, 1);
        sample(run, 20, Dot, 2);
        sample(run, 30, Main, 1);
        COMPARE_TEXT(functionsText(run.open()), "dot 2 30 30, main 1 30 0, solve 1 30 0");
    }

    void enteredContextsMixWithSamples()
    {
        SmallTrace run;
        defineContexts(run);
        OTF2_EvtWriter_CallingContextEnter(run.events(0), nullptr, 0, Main, 2);
        OTF2_EvtWriter_CallingContextEnter(run.events(0), nullptr, 10, Solve, 2);
        sample(run, 15, Dot, 2);
        OTF2_EvtWriter_CallingContextLeave(run.events(0), nullptr, 20, SolveOtherLine);
        OTF2_EvtWriter_CallingContextLeave(run.events(0), nullptr, 25, Print);
        OTF2_EvtWriter_CallingContextLeave(run.events(0), nullptr, 30, Main);
        const Trace trace = run.open();
        COMPARE_TEXT(functionsText(trace), "dot 1 5 5, main 1 30 20, solve 1 10 5");
        COMPARE_TEXT(problemsText(trace), "stray-leave 1");
    }

    void anUndefinedOrCircularContextIsCounted()
    {
        SmallTrace run;
        defineContext(run, 0, "loop", 0);
        sample(run, 0, 0, 2);
        sample(run, 10, 7, 2);
        COMPARE_TEXT(problemsText(run.open()), "undefined-reference 2");
    }

    void markersKeepTheirTimeCategoryAndScope()
    {
        SmallTrace run(2, 1'000'000);
        OTF2_MarkerWriter* out = OTF2_Archive_GetMarkerWriter(run.writer().archive());
        OTF2_MarkerWriter_WriteDefMarker(out, 0, "Checker", "Deadlock", OTF2_SEVERITY_HIGH);
        OTF2_MarkerWriter_WriteMarker(out, 110, 5, 0, OTF2_MARKER_SCOPE_GLOBAL, 0, "all wait");
        OTF2_MarkerWriter_WriteMarker(out, 120, 0, 0, OTF2_MARKER_SCOPE_LOCATION, 1, "here");
        OTF2_MarkerWriter_WriteMarker(out, 130, 0, 0, OTF2_MARKER_SCOPE_COMM, 0, "there");
        OTF2_Archive_CloseMarkerWriter(run.writer().archive(), out);
        const Trace trace = run.calls(0, "100+main 200-main").open();
        std::string text;
        for (const Marker& marker : trace.definitions().markers) {
            text += fmt::format("{}-{} {} '{}' [{}]\n", marker.range.from.count(), marker.range.to.count(),
                                marker.category, marker.text, marker.scope);
        }
        COMPARE_TEXT(text,
                     "10000-15000 Checker: Deadlock 'all wait' []\n"
                     "20000-20000 Checker: Deadlock 'here' [Rank 1 · Master thread]\n"
                     "30000-30000 Checker: Deadlock 'there' [world]\n");
        COMPARE_TEXT(problemsText(trace), "");
    }

    /// One class of these members, sampled once. Each value is 2, or -2 where its type has a sign.
    static Trace openWithMetrics(const std::vector<std::pair<OTF2_MetricMode, OTF2_Type>>& members)
    {
        SmallTrace run;
        std::vector<OTF2_MetricMemberRef> references;
        std::vector<OTF2_Type> types;
        std::vector<OTF2_MetricValue> values;
        for (const auto& member : members) {
            const OTF2_MetricMemberRef self = references.emplace_back(references.size());
            const OTF2_StringRef name = run.writer().string(fmt::format("m{:02}", self));
            run.writer().define([=](OTF2_GlobalDefWriter* out) {
                OTF2_GlobalDefWriter_WriteMetricMember(out, self, name, name, OTF2_METRIC_TYPE_RUSAGE, member.first,
                                                       member.second, OTF2_BASE_DECIMAL, 0, name);
            });
            types.push_back(member.second);
            values.push_back(member.second == OTF2_TYPE_DOUBLE      ? OTF2_MetricValue{.floating_point = -2}
                                 : member.second == OTF2_TYPE_INT64 ? OTF2_MetricValue{.signed_int = -2}
                                                                    : OTF2_MetricValue{.unsigned_int = 2});
        }
        run.writer().define([=](OTF2_GlobalDefWriter* out) {
            OTF2_GlobalDefWriter_WriteMetricClass(out, 0, references.size(), references.data(),
                                                  OTF2_METRIC_ASYNCHRONOUS, OTF2_RECORDER_KIND_CPU);
        });
        OTF2_EvtWriter_Metric(run.events(0), nullptr, 0, 0, types.size(), types.data(), values.data());
        return run.calls(0, "0+main 9-main").open();
    }

    void metricsOfEveryModeAndTypeAreCounters()
    {
        for (const OTF2_MetricMode mode :
             {OTF2_METRIC_ACCUMULATED_START, OTF2_METRIC_ACCUMULATED_POINT, OTF2_METRIC_ACCUMULATED_LAST,
              OTF2_METRIC_ACCUMULATED_NEXT, OTF2_METRIC_ABSOLUTE_POINT, OTF2_METRIC_ABSOLUTE_LAST,
              OTF2_METRIC_ABSOLUTE_NEXT, OTF2_METRIC_RELATIVE_POINT, OTF2_METRIC_RELATIVE_LAST,
              OTF2_METRIC_RELATIVE_NEXT}) {
            const Trace trace
                = openWithMetrics({{mode, OTF2_TYPE_UINT64}, {mode, OTF2_TYPE_INT64}, {mode, OTF2_TYPE_DOUBLE}});
            COMPARE_TEXT(reportText(trace, "counters"),
                         "m00,Rank 0 · Master thread,m00,1,2,2,2 | m01,Rank 0 · Master thread,m01,1,-2,-2,-2 | "
                         "m02,Rank 0 · Master thread,m02,1,-2,-2,-2");
            COMPARE_TEXT(problemsText(trace), "");
        }
    }

    void metricsOfUnknownModeOrTypeAreSkippedAndCounted()
    {
        const Trace trace = openWithMetrics({{15, OTF2_TYPE_UINT64},
                                             {OTF2_METRIC_ABSOLUTE_POINT, 200},
                                             {OTF2_METRIC_ABSOLUTE_POINT, OTF2_TYPE_UINT64}});
        COMPARE_TEXT(reportText(trace, "counters"), "m02,Rank 0 · Master thread,m02,1,2,2,2");
        COMPARE_TEXT(problemsText(trace), "unknown-record 2");
    }

    /// Before OTF2 3.0 a stream lies in its process's own group, and a synchronous copy on the host thread.
    void aStreamOfTheOldLayoutHasKernelsAndCopies()
    {
        constexpr OTF2_LocationRef stream = 2;
        SmallTrace run(2);
        Otf2Writer& writer = run.writer();
        // The writer knows only the new layout, so a stream's definition replaces that of a thread.
        writer.addThread(1, "");
        writer.define([name = writer.string("CUDA[3:7]")](OTF2_GlobalDefWriter* out) {
            OTF2_GlobalDefWriter_WriteLocation(out, stream, name, OTF2_LOCATION_TYPE_ACCELERATOR_STREAM, 0, 1);
        });
        writer.setRanks(OTF2_PARADIGM_CUDA, {1, stream});
        const OTF2_RmaWinRef window = writer.addWindow("CUDA", writer.addCommunicator("", {0, 1}, OTF2_PARADIGM_CUDA));
        OTF2_EvtWriter_RmaPut(run.events(1), nullptr, 0, window, 1, 1000, 42);
        OTF2_EvtWriter_RmaOpCompleteBlocking(run.events(1), nullptr, 10, window, 42);
        run.calls(stream, "20+saxpy 50-saxpy");
        OTF2_EvtWriter_RmaPut(run.events(stream), nullptr, 60, window, 0, 500, 42);
        OTF2_EvtWriter_RmaOpCompleteBlocking(run.events(stream), nullptr, 80, window, 42);

        const Trace trace = run.open();
        COMPARE_TEXT(trace.definitions().fullName(LocationId{2}), "Rank 1 · GPU 3 · stream 7");
        COMPARE_TEXT(reportText(trace, "launches"), "saxpy,1,3,7,20,30,,,,,");
        VERIFY_CONTAINS(reportText(trace, "transfers"), "HtoD,1,1000,10,");
        VERIFY_CONTAINS(reportText(trace, "transfers"), "DtoH,1,500,20,");
    }

    void oneSidedOperationsNameTheirPeerAndAreNoCopies()
    {
        SmallTrace run(3);
        const OTF2_RmaWinRef window = run.writer().addWindow("halo", run.writer().addCommunicator("some", {2, 0, 1}));
        run.calls(0, "0+exchange");
        OTF2_EvtWriter_RmaPut(run.events(0), nullptr, 1, window, 0, 100, 1);
        OTF2_EvtWriter_RmaGet(run.events(0), nullptr, 2, window, 2, 200, 2);
        OTF2_EvtWriter_RmaAtomic(run.events(0), nullptr, 3, window, 0, OTF2_RMA_ATOMIC_TYPE_ACCUMULATE, 8, 0, 3);
        OTF2_EvtWriter_RmaOpCompleteBlocking(run.events(0), nullptr, 4, window, 1);
        const Trace trace = run.calls(0, "9-exchange").open();
        std::string text;
        for (const Fact& fact : queryCallDetails(trace, {{LocationId{0}, 0}, 0}).facts)
            text += fmt::format("{}: {}; ", fact.name, fact.value);
        COMPARE_TEXT(text, "Put: 100 B to Rank 2, halo; Get: 200 B from Rank 1, halo; Atomic: 8 B to Rank 2, halo; ");
        COMPARE_TEXT(reportText(trace, "transfers"), "");
        COMPARE_TEXT(problemsText(trace), "");
    }

    void aRankInAnInterCommunicatorIsOfTheOtherSide()
    {
        SmallTrace run(4);
        const OTF2_CommRef bridge = run.writer().addInterCommunicator("bridge", {0, 1}, {3, 2});
        OTF2_EvtWriter_MpiSend(run.events(1), nullptr, 0, 0, bridge, 5, 64);
        OTF2_EvtWriter_MpiRecv(run.events(3), nullptr, 10, 1, bridge, 5, 64);
        OTF2_EvtWriter_MpiSend(run.events(2), nullptr, 20, 0, bridge, 6, 32);
        OTF2_EvtWriter_MpiRecv(run.events(0), nullptr, 30, 1, bridge, 6, 32);
        const Trace trace = run.open();
        COMPARE_TEXT(reportText(trace, "message-list"), "1,3,5,bridge,64,0,10 | 2,0,6,bridge,32,20,30");
        COMPARE_TEXT(problemsText(trace), "");
    }
};

WARPLINE_SUITE(otf2_records, Otf2RecordsTest)

} // namespace warpline::test

#include "otf2_records_test.moc"
