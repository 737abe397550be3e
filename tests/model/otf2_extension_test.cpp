// Warpline's extension of OTF2, as another writer might use or misuse it.
#include "model/import/otf2/extension.h"
#include "model/query/gpu.h"
#include "model/query/projected_ranges.h"
#include "tests/support/compare.h"
#include "tests/support/small_trace.h"
#include "tests/support/suite.h"

namespace warpline::test {

class Otf2ExtensionTest : public QObject {
    Q_OBJECT

    static void correlated(SmallTrace& small, OTF2_LocationRef location, const char* name, OTF2_TimeStamp start,
                           std::uint64_t correlation, OTF2_RegionRole role = OTF2_REGION_ROLE_FUNCTION)
    {
        const OTF2_RegionRef region = small.writer().region(name, OTF2_PARADIGM_USER, role);
        OTF2_AttributeList* list = OTF2_AttributeList_New();
        OTF2_AttributeList_AddUint64(list, small.writer().attribute("WARPLINE::CORRELATION", OTF2_TYPE_UINT64),
                                     correlation);
        OTF2_EvtWriter_Enter(small.events(location), list, start, region);
        OTF2_EvtWriter_Leave(small.events(location), nullptr, start + 5, region);
        OTF2_AttributeList_Delete(list);
    }

    ScratchCache m_cache;

private slots:
    void lanesOfAStreamAreOneRow()
    {
        SmallTrace small;
        const OTF2_LocationRef stream = small.writer().addStream(0, 0, "CUDA[0:7]");
        small.calls(stream, "10+a 50-a 60+a 70-a").calls(small.writer().addLane(stream), "0+b 20-b 40+a 60-a");
        const Trace trace = small.open();
        QCOMPARE(trace.definitions().locations.size(), 2U);
        QCOMPARE(trace.definitions().locations[1].lanes, 2U);
        QCOMPARE(trace.definitions().events, 8U);
        COMPARE_TEXT(functionsText(trace), "a 3 70 70, b 1 20 20");
        COMPARE_TEXT(problemsText(trace), "");
    }

    void lanesOfAThreadHoldRangesThatOverlap()
    {
        SmallTrace small;
        const OTF2_LocationRef ranges = small.writer().addThread(0, "NVTX ranges");
        small.calls(ranges, "0+a 20-a").calls(small.writer().addLane(ranges), "10+b 40-b");
        const Trace trace = small.open();
        QCOMPARE(trace.definitions().locations.size(), 2U);
        QCOMPARE(trace.definitions().kernels, 0U);
        COMPARE_TEXT(functionsText(trace), "a 1 20 20, b 1 30 30");
        COMPARE_TEXT(problemsText(trace), "");
    }

    void lanesOfManyChunksAreMergedWhole()
    {
        SmallTrace small;
        const OTF2_LocationRef stream = small.writer().addStream(0, 0, "CUDA[0:7]");
        const std::array lanes{stream, small.writer().addLane(stream)};
        const OTF2_RegionRef region = small.writer().region("k");
        for (std::uint64_t i = 0; i < 200'000; ++i) {
            OTF2_EvtWriter_Enter(small.events(lanes[i % 2]), nullptr, i * 10, region);
            OTF2_EvtWriter_Leave(small.events(lanes[i % 2]), nullptr, i * 10 + 15, region);
        }
        const Trace trace = small.open();
        COMPARE_TEXT(functionsText(trace), "k 200000 3000000 3000000");
        COMPARE_TEXT(problemsText(trace), "");
    }

    void aMissingLaneIsAProblemAndTheRestOpens()
    {
        SmallTrace small;
        const OTF2_LocationRef stream = small.writer().addStream(0, 0, "CUDA[0:7]");
        small.calls(stream, "0+a 20-a").calls(small.writer().addLane(stream), "10+b 40-b");
        QVERIFY(remove(small.anchor().parent_path() / "traces/2.evt"));
        const Trace trace = small.open();
        COMPARE_TEXT(functionsText(trace), "a 1 20 20");
        COMPARE_TEXT(problemsText(trace), "missing-event-file 1");
    }

    void aLaneOfItselfOrOfNothingIsALocation()
    {
        SmallTrace small;
        const OTF2_LocationRef stream = small.writer().addStream(0, 0, "CUDA[0:7]");
        small.writer().define([stream, name = small.writer().string(otf2::extension::laneOf)](auto* out) {
            OTF2_GlobalDefWriter_WriteLocationProperty(out, stream, name, OTF2_TYPE_UINT64, {.uint64 = stream});
            OTF2_GlobalDefWriter_WriteLocationProperty(out, 0, name, OTF2_TYPE_UINT64, {.uint64 = 99});
        });
        small.calls(0, "0+main 5-main").calls(stream, "0+a 20-a");
        COMPARE_TEXT(functionsText(small.open()), "a 1 20 20, main 1 5 5");
    }

    void aCorrelationLinksOneLaunchToManyKernels()
    {
        SmallTrace small;
        const OTF2_LocationRef stream = small.writer().addStream(0, 0, "CUDA[0:7]");
        correlated(small, 0, "cudaLaunchKernel", 0, 8);
        correlated(small, 0, "cudaGraphLaunch", 10, 9);
        correlated(small, stream, "node", 20, 9);
        correlated(small, small.writer().addLane(stream), "node", 22, 9);
        correlated(small, stream, "late", 30, 8);
        correlated(small, stream, "orphan", 40, 3);
        const Trace trace = small.open();
        std::vector<std::int64_t> launches;
        for (const Operation& kernel : queryLaunches(trace, {trace.definitions().wholeRange()}))
            launches.push_back(kernel.launchTime.value_or(Nanoseconds{-1}).count());
        COMPARE_IN("launch times", launches, (std::vector<std::int64_t>{10, 10, 0, -1}));
    }

    void aMarkOnAStreamIsNoPartOfAProjectedRange()
    {
        SmallTrace small;
        const OTF2_LocationRef stream = small.writer().addStream(0, 0, "CUDA[0:7]");
        const auto range = small.writer().region("step", OTF2_PARADIGM_CUDA, OTF2_REGION_ROLE_FUNCTION, "NVTX");
        OTF2_EvtWriter_Enter(small.events(0), nullptr, 0, range);
        correlated(small, 0, "cudaLaunchKernel", 0, 1);
        correlated(small, 0, "cudaStreamSynchronize", 10, 2);
        OTF2_EvtWriter_Leave(small.events(0), nullptr, 50, range);
        correlated(small, stream, "kernel", 20, 1);
        correlated(small, stream, "wait", 40, 2, OTF2_REGION_ROLE_IMPLICIT_BARRIER);
        const ProjectedRange span = queryProjections(small.open(), {}).streams.at(LocationId{1}).at(0).at(0);
        QCOMPARE(span.end.count(), 25);
        QCOMPARE(span.operations, 1U);
    }

    void aCopyOfUnknownSizeHasNoPartInTheBandwidth()
    {
        SmallTrace small;
        const OTF2_LocationRef stream = small.writer().addStream(0, 0, "CUDA[0:7]");
        const auto copy = [&](const char* name, OTF2_TimeStamp start, std::optional<std::uint64_t> bytes) {
            const auto region = small.writer().region(name, OTF2_PARADIGM_CUDA, OTF2_REGION_ROLE_DATA_TRANSFER);
            OTF2_AttributeList* list = OTF2_AttributeList_New();
            if (bytes)
                OTF2_AttributeList_AddUint64(list, small.writer().attribute("WARPLINE::BYTES", OTF2_TYPE_UINT64),
                                             *bytes);
            OTF2_EvtWriter_Enter(small.events(stream), list, start, region);
            OTF2_EvtWriter_Leave(small.events(stream), nullptr, start + 500'000'000, region);
            OTF2_AttributeList_Delete(list);
        };
        copy("Memcpy DtoD", 0, 100);
        copy("Memcpy DtoD", 1'000'000'000, {});
        copy("Memcpy HtoH", 2'000'000'000, {});
        COMPARE_TEXT(reportText(small.open(), "transfers"), "DtoD,2,100,1000000000,200 | HtoH,1,,500000000,");
    }
};

WARPLINE_SUITE(otf2_extension, Otf2ExtensionTest)

} // namespace warpline::test

#include "otf2_extension_test.moc"
