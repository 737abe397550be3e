// The reports with the names of `nsys stats`, against values worked by hand.
#include "model/export/convert/convert.h"
#include "model/export/table_writer.h"
#include "model/import/otf2/extension.h"
#include "tests/support/compare.h"
#include "tests/support/small_trace.h"
#include "tests/support/suite.h"

namespace warpline::test {

class NsightReportsTest : public QObject {
    Q_OBJECT

    using Facts = std::vector<std::pair<const char*, const char*>>;

    static std::string print(const Trace& trace, std::string_view report, TableFormat format = TableFormat::Csv,
                             const std::optional<Scope>& scope = {})
    {
        std::ostringstream out;
        writeReport(out, format, findReport(report), trace, scope.value_or(Scope{trace.definitions().wholeRange()}));
        return out.str();
    }

    static std::string rowsOf(const Trace& trace, std::string_view report, const std::optional<Scope>& scope = {})
    {
        const std::string text = print(trace, report, TableFormat::Csv, scope);
        return text.substr(text.find('\n') + 1);
    }

    static void interval(Otf2Writer& writer, OTF2_LocationRef location, OTF2_RegionRef region, OTF2_TimeStamp from,
                         OTF2_TimeStamp length, const Facts& facts = {}, std::optional<std::uint64_t> bytes = {})
    {
        OTF2_AttributeList* list = OTF2_AttributeList_New();
        for (const auto& [name, text] : facts)
            OTF2_AttributeList_AddStringRef(list, writer.attribute(name, OTF2_TYPE_STRING), writer.string(text));
        if (bytes) {
            const char* name = otf2::extension::attributes[indexOf(otf2::extension::Key::Bytes)].name;
            OTF2_AttributeList_AddUint64(list, writer.attribute(name, OTF2_TYPE_UINT64), *bytes);
        }
        OTF2_EvtWriter_Enter(writer.events(location), list, from, region);
        OTF2_EvtWriter_Leave(writer.events(location), nullptr, from + length, region);
        OTF2_AttributeList_Delete(list);
    }

    static OTF2_RegionRef range(Otf2Writer& writer, const char* name)
    {
        return writer.region(name, OTF2_PARADIGM_CUDA, OTF2_REGION_ROLE_FUNCTION, "NVTX");
    }

    static Trace openKernels()
    {
        SmallTrace run(2);
        Otf2Writer& writer = run.writer();
        const OTF2_LocationRef first = writer.addStream(0, 0, "CUDA[0:7]");
        const OTF2_LocationRef second = writer.addStream(1, 0, "CUDA[0:7]");
        const OTF2_RegionRef add = writer.region("_Z3addii", OTF2_PARADIGM_CUDA);
        interval(writer, first, add, 0, 10);
        interval(writer, first, add, 100, 20);
        interval(writer, first, add, 200, 31);
        interval(writer, second, add, 100, 40);
        interval(writer, second, writer.region("fill", OTF2_PARADIGM_CUDA), 300, 299);
        interval(writer, second, writer.region("CUDA graph 1", OTF2_PARADIGM_CUDA), 600, 50);
        return run.open();
    }

private slots:
    void kernelsHaveTheToolsColumnsRoundingAndLineEnds()
    {
        // The mean of 25.25 and the shares of 74.75 and 25.25 round up. The deviation is the root of 510.75 / 3.
        COMPARE_TEXT(print(openKernels(), "cuda_gpu_kern_sum"),
                     "Time (%),Total Time (ns),Instances,Avg (ns),Med (ns),Min (ns),Max (ns),StdDev (ns),Name\n"
                     "74.8,299,1,299.0,299.0,299,299,0.0,fill\n"
                     "25.3,101,4,25.3,25.5,10,40,13.0,\"add(int, int)\"\n");
    }

    void rowsTakeWhatStartsInTheScopeAndPassesTheFilter()
    {
        const Trace trace = openKernels();
        const TimeRange window{Nanoseconds(5), Nanoseconds(201)};
        COMPARE_TEXT(rowsOf(trace, "cuda_gpu_kern_sum", Scope{window, {.ranks = {ProcessId{0}}}}),
                     "100.0,51,2,25.5,25.5,20,31,7.8,\"add(int, int)\"\n");
        COMPARE_TEXT(rowsOf(trace, "cuda_gpu_kern_sum", Scope{window, {.match = "fill"}}), "");
        COMPARE_TEXT(rowsOf(trace, "nvtx_sum"), "");
    }

    void jsonHasPlainNumbersAndTheTableUnits()
    {
        const Trace trace = openKernels();
        VERIFY_CONTAINS(print(trace, "cuda_gpu_kern_sum", TableFormat::Json),
                        R"json({"Time (%)": 74.8, "Total Time (ns)": 299, "Instances": 1, "Avg (ns)": 299.0, )json");
        VERIFY_CONTAINS(print(trace, "cuda_gpu_kern_sum", TableFormat::Text), "74.8      299 ns");
    }

    void apiCallsLoseOnlyAVersionOfFourDigits()
    {
        SmallTrace run;
        OTF2_TimeStamp time = 0;
        for (const char* name : {"cuMemAlloc_v2", "cudaGraphLaunch_v10000", "cudaMalloc_v3020", "cudaMalloc"}) {
            interval(run.writer(), 0, run.writer().region(name, OTF2_PARADIGM_CUDA), time, 10);
            time += 10;
        }
        const Trace trace = run.calls(0, "50+solve 60-solve").open();
        COMPARE_TEXT(rowsOf(trace, "cuda_api_sum"),
                     "50.0,20,2,10.0,10.0,10,10,0.0,cudaMalloc\n25.0,10,1,10.0,10.0,10,10,0.0,cuMemAlloc_v2\n"
                     "25.0,10,1,10.0,10.0,10,10,0.0,cudaGraphLaunch_v10000\n");
        COMPARE_TEXT(rowsOf(trace, "cuda_api_sum", Scope{{Nanoseconds(21), Nanoseconds(31)}}),
                     "100.0,10,1,10.0,10.0,10,10,0.0,cudaMalloc\n");
    }

    void copiesAndMemsetsAreSummedByTimeAndByKnownSize()
    {
        SmallTrace run;
        Otf2Writer& writer = run.writer();
        const OTF2_LocationRef stream = writer.addStream(0, 0, "CUDA[0:7]");
        const auto copy
            = [&](const char* name, OTF2_TimeStamp from, OTF2_TimeStamp length, std::optional<std::uint64_t> bytes) {
                  interval(writer, stream, writer.region(name, OTF2_PARADIGM_CUDA, OTF2_REGION_ROLE_DATA_TRANSFER),
                           from, length, {}, bytes);
              };
        copy("Memcpy HtoD", 0, 10, 1'000'000);
        copy("Memcpy HtoD", 100, 30, 3'000'000);
        copy("Memset", 200, 50, 4096);
        copy("Unified memory DtoH", 300, 10, std::nullopt);
        const Trace trace = run.open();
        COMPARE_TEXT(rowsOf(trace, "cuda_gpu_mem_time_sum"),
                     "50.0,50,1,50.0,50.0,50,50,0.0,[CUDA memset]\n"
                     "40.0,40,2,20.0,20.0,10,30,14.1,[CUDA memcpy Host-to-Device]\n"
                     "10.0,10,1,10.0,10.0,10,10,0.0,[CUDA memcpy Unified Device-to-Host]\n");
        COMPARE_TEXT(print(trace, "cuda_gpu_mem_size_sum"),
                     "Total (MB),Count,Avg (MB),Med (MB),Min (MB),Max (MB),StdDev (MB),Operation\n"
                     "4.000,2,2.000,2.000,1.000,3.000,1.414,[CUDA memcpy Host-to-Device]\n"
                     "0.004,1,0.004,0.004,0.004,0.004,0.000,[CUDA memset]\n");
    }

    void rangesAreSplitByTheirDomainAndStyle()
    {
        SmallTrace run;
        const OTF2_RegionRef step = range(run.writer(), "step: 1");
        interval(run.writer(), 0, step, 0, 50);
        interval(run.writer(), 0, step, 100, 30, {{"Domain", "solver"}});
        interval(run.writer(), 0, step, 200, 20, {{"Style", "StartEnd"}});
        COMPARE_TEXT(rowsOf(run.open(), "nvtx_sum"),
                     "50.0,50,1,50.0,50.0,50,50,0.0,PushPop,:step: 1\n"
                     "30.0,30,1,30.0,30.0,30,30,0.0,PushPop,solver:step: 1\n"
                     "20.0,20,1,20.0,20.0,20,20,0.0,StartEnd,:step: 1\n");
    }

    void ourOwnRecordingsHaveDomainsInNamesAndStylesInRows()
    {
        const ScratchFolder folder;
        Otf2Writer writer(folder / "run", "Warpline 1.0");
        const OTF2_LocationGroupRef process = writer.addProcess("solver", "node");
        const OTF2_LocationRef thread = writer.addThread(process, "Main thread");
        interval(writer, thread, range(writer, "NCCL: reduce"), 0, 30);
        interval(writer, thread, range(writer, "a mark"), 40, 0);
        interval(writer, writer.addThread(process, "NVTX ranges"), range(writer, "load"), 0, 10);
        const char* expected
            = "75.0,30,1,30.0,30.0,30,30,0.0,PushPop,NCCL:reduce\n25.0,10,1,10.0,10.0,10,10,0.0,StartEnd,:load\n";
        Trace trace = Trace::open(writer.finish(0, 40));
        COMPARE_TEXT(rowsOf(trace, "nvtx_sum"), expected);
        for (const char* name : {"first", "second.json", "third"}) {
            convertTrace(trace, {trace.definitions().wholeRange()}, folder / name, {});
            trace = Trace::open(folder / name);
            COMPARE_TEXT(rowsOf(trace, "nvtx_sum"), expected);
            COMPARE_TEXT(trace.definitions().creator, "Warpline convert, from Warpline 1.0");
        }
    }

    void cutsKeepWholeTheCallsThatStartInThemAndNoOthers()
    {
        SmallTrace run(3);
        Otf2Writer& writer = run.writer();
        interval(writer, 0, range(writer, "early"), 0, 30);
        interval(writer, 0, range(writer, "late"), 40, 60);
        interval(writer, 1, writer.region("cudaFree", OTF2_PARADIGM_CUDA), 5, 90);
        interval(writer, 2, writer.region("cudaMalloc", OTF2_PARADIGM_CUDA), 10, 70);
        const ScratchFolder folder;
        Trace trace = run.open();
        for (const auto& [name, from, to] : {std::tuple("first", 10, 70), {"second.json", 0, 50}, {"third", 0, 35}}) {
            convertTrace(trace, {{Nanoseconds(from), Nanoseconds(to)}}, folder / name, {});
            trace = Trace::open(folder / name);
            COMPARE_TEXT(rowsOf(trace, "nvtx_sum"), "100.0,60,1,60.0,60.0,60,60,0.0,PushPop,:late\n");
            COMPARE_TEXT(rowsOf(trace, "cuda_api_sum"), "100.0,70,1,70.0,70.0,70,70,0.0,cudaMalloc\n");
        }
    }
};

WARPLINE_SUITE(nsight_reports, NsightReportsTest)

} // namespace warpline::test

#include "nsight_reports_test.moc"
