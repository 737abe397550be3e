// What PyTorch, rocprof, TAU, TensorFlow and Clang mean by their Chrome events.
#include "tests/model/chrome_trace.h"
#include "tests/support/compare.h"
#include "tests/support/suite.h"

namespace warpline::test::spelled {

class ChromeDialectsTest : public QObject {
    Q_OBJECT

private slots:
    void kinetoStreamsBelongToTheHostProcess()
    {
        const Trace trace = open(
            {span("user_annotation", "step", "50/50", 1, 20), span("python_function", "a.py(3): f", "0/0", 1, 5),
             span("cuda_runtime", "cudaLaunchKernel", "50/50", 2, 1, "'correlation':4"),
             span("kernel", "k", "1/7", 5, 2,
                  "'device':1,'stream':7,'correlation':4,'grid':[8, 4, 1],'block':[32,1,1],'registers per thread':20,"
                  "'shared memory':0"),
             record('s', "ac2g", "50/50", 2, "'cat':'ac2g','id':4"), span("gpu_user_annotation", "step", "1/7", 5, 2),
             span("overhead", "flush", "-1/0", 3, 1), span("Trace", "Profiler", "'Spans'/'P'", 0, 30),
             record('i', "Start", "'Traces'/'P'", 0, "'s':'g'"), named("process", "2/0", "python")},
            "'distributedInfo':{'rank':0}");
        COMPARE_TEXT(rows(trace),
                     "Rank 0 · Thread 50 | Rank 0 · Thread 0 | Rank 0 · Profiler overhead | Rank 0 · GPU 1 · stream 7");
        COMPARE_TEXT(reportText(trace, "launches"), "k,0,1,7,5000,2000,2000,8x4x1,32x1x1,20,0");
        COMPARE_TEXT(groups(trace),
                     "a.py(3): f: Application, cudaLaunchKernel: CUDA API, flush: Overhead, k: Kernel, step: NVTX");
        COMPARE_TEXT(factsAt(trace, 0, 0, 2), "Correlation=4");
        QCOMPARE(trace.definitions().markers.size(), 1);
        COMPARE_TEXT(problemsText(trace), "");
    }

    void kinetoOf2021IsReadLikeTodays()
    {
        const Trace trace = open(
            {span("Runtime", "cudaMemcpyAsync", "50/'50'", 0, 1, "'correlation':1"),
             span("Memcpy", "Memcpy DtoH (Device -> Pinned)", "0/'stream 9'", 2, 4, "'correlation':1,'bytes':4000"),
             span("Memset", "Memset (Device)", "0/'stream 9'", 7, 1, "'bytes':8")});
        COMPARE_TEXT(rows(trace), "Process 50 · Thread 50 | Process 50 · GPU 0 · stream 9");
        VERIFY_CONTAINS(reportText(trace, "transfers"), "DtoH,1,4000,4000,");
        COMPARE_TEXT(factsAt(trace, 1, 0, 3), "Correlation=1, Source memory=device, Target memory=pinned");
    }

    void anAnnotationMayOutlastTheFunctionThatBeganIt()
    {
        const Trace trace
            = open({span("python_function", "enter", "5/5", 0, 2), span("user_annotation", "step", "5/5", 1, 8)});
        COMPARE_TEXT(functionsText(trace), "enter 1 2000 2000, step 1 8000 8000");
        COMPARE_TEXT(problemsText(trace), "");
    }

    void kernelsThatOverlapOnAStreamKeepTheirLengths()
    {
        const Trace trace = open(
            {span("kernel", "a", "0/7", 1, 10), span("kernel", "b", "0/7", 8, 6), span("kernel", "c", "0/7", 9, 1)});
        COMPARE_TEXT(functionsText(trace), "a 1 10000 10000, b 1 6000 6000, c 1 1000 1000");
        COMPARE_TEXT(problemsText(trace), "");
    }

    void waitsAreDependenciesOnTheirStreamsAndNoWork()
    {
        const Trace trace = open({span("cuda_sync", "Stream Wait Event", "0/1000007", 0, 2,
                                       "'device':0,'stream':7,'wait_on_stream':9,"
                                       "'wait_on_cuda_event_record_corr_id':3,'correlation':5"),
                                  span("cuda_sync", "Context Sync", "0/-1", 4, 2, "'device':0,'stream':4294967295"),
                                  span("kernel", "k", "0/7", 3, 1, "'device':0,'stream':7")});
        COMPARE_TEXT(rows(trace), "Process · GPU 0 · host waits | Process · GPU 0 · stream 7");
        COMPARE_TEXT(factsAt(trace, 0, 0, 5), "Dependency=host waits for device, Device=0");
        COMPARE_TEXT(factsAt(trace, 1, 1, 1),
                     "Correlation=5, Dependency=stream waits for event, Device=0, Stream=7, Awaited stream=9, "
                     "Awaited correlation=3");
        QCOMPARE(trace.definitions().kernels, 1);
    }

    void memoryEventsAreCounters()
    {
        const auto memory = [](double time, std::string_view arguments) {
            return record('i', "[memory]", "5/5", time, fmt::format("'args':{{{}}}", arguments));
        };
        const Trace trace = open({memory(1, "'Device Type':1,'Device Id':2,'Total Allocated':10,'Total Reserved':64"),
                                  memory(3, "'Device Type':0,'Device Id':-1,'Bytes':-30"),
                                  memory(2, "'Device Type':0,'Device Id':-1,'Bytes':50")});
        COMPARE_TEXT(sortedReport(trace, "counters"),
                     "CPU memory allocated since the start,Process 5 · Counters,B,2,20,35,50 | "
                     "GPU 2 memory allocated,Process 5 · Counters,B,1,10,10,10 | "
                     "GPU 2 memory reserved,Process 5 · Counters,B,1,64,64,64");
    }

    void ncclKernelsAreCollectives()
    {
        const Trace trace = open({span("kernel", "ncclDevKernel_Generic(x)", "0/7", 1, 3,
                                       "'Collective name':'_allgather_base','In msg nelems':10,'Out msg nelems':20,"
                                       "'dtype':'BFloat16','Process Group Name':'3'"),
                                  span("kernel", "ncclKernel_AllReduce_RING_LL_Sum_float", "0/7", 5, 2)});
        COMPARE_TEXT(sortedReport(trace, "collectives"), "allgather,NCCL group 3,1,20,3000 | allreduce,NCCL,1,0,2000");
    }

    void aCollectiveTakesItsDetailsFromItsOperator()
    {
        const Trace trace = open({span("kernel", "ncclDevKernel_Generic(x)", "0/7", 1, 3, "'External id':4"),
                                  span("kernel", "ncclKernel_AllReduce_RING", "0/7", 5, 2, "'External id':5"),
                                  span("cpu_op", "record_param_comms", "9/9", 2, 1,
                                       "'External id':4,'Collective name':'broadcast','In msg nelems':10,"
                                       "'dtype':'Float','Process Group Name':'3'")});
        COMPARE_TEXT(reportText(trace, "collectives"), "bcast,NCCL group 3,1,40,3000 | allreduce,NCCL,1,0,2000");
    }

    void rocmWorkTakesItsShapeAndSizeFromTheCall()
    {
        const Trace trace = open(
            {span("kernel", "k", "2/0", 3, 1, "'device':2,'stream':0,'correlation':1,'kind':'Dispatch Kernel'"),
             span("cuda_runtime", "hipLaunchKernel", "5/5", 0, 1, "'correlation':1,'grid':[2,1,1],'block':[64,1,1]"),
             span("cuda_runtime", "hipMemcpy", "5/5", 5, 3, "'correlation':2,'size':512"),
             span("gpu_memcpy", "Memcpy HtoD (Host -> Device)", "2/0", 6, 1, "'correlation':2,'kind':'HtoD'")});
        COMPARE_TEXT(reportText(trace, "launches"), "k,0,2,0,3000,1000,0,2x1x1,64x1x1,,");
        VERIFY_CONTAINS(reportText(trace, "transfers"), "HtoD,1,512,1000,");
        VERIFY_CONTAINS(groups(trace), "hipLaunchKernel: HIP API");
    }

    void repeatedCorrelationsJoinWithinTheirProcess()
    {
        const auto launch = [](std::string_view row, double time) {
            return span("cuda_runtime", "cudaGraphLaunch", row, time, 1, "'correlation':1");
        };
        const auto kernel = [](std::string_view name, std::string_view row, double time) {
            return span("kernel", name, row, time, 1, "'correlation':1,'device':0,'stream':7");
        };
        const std::string linked = "a 4000<-0, b 5000<-0, c 6000<-2000";
        const Trace oneAfterAnother = open({launch("10/10", 0), kernel("a", "0/7", 4), kernel("b", "0/7", 5),
                                            launch("11/11", 2), kernel("c", "0/7", 6)});
        COMPARE_TEXT(launches(oneAfterAnother), linked);

        const Trace byName
            = open({launch("'rank 0 CPU'/1", 0), launch("'rank 1 CPU'/1", 2), kernel("a", "'rank 0 GPU'/7", 4),
                    kernel("b", "'rank 0 GPU'/7", 5), kernel("c", "'rank 1 GPU'/7", 6)});
        COMPARE_TEXT(launches(byName), linked);

        const Trace inDoubt = open({launch("10/10", 0), launch("11/11", 2), kernel("a", "0/7", 4)});
        COMPARE_TEXT(launches(inDoubt), "a 4000<-none");
    }

    void rocprofSectionsAreOneProcessWithExactTimes()
    {
        const auto timed = [](std::string_view name, std::string_view row, int begin, int end, std::string_view more) {
            return span("", name, row, begin / 1000, (end - begin) / 1000, // NOLINT(bugprone-integer-division)
                        fmt::format("'BeginNs':'{}','EndNs':'{}','pid':'70'{}", begin, end, more));
        };
        const Trace trace = open(
            {timed("hipLaunchKernel", "2/70", 1000, 4900, ""), timed("hsa_signal_store", "3/70", 3900, 4800, ""),
             timed("k(int)", "7/1", 6250, 9000, ",'dev-id':'1','stream-id':'3'"),
             timed("CopyDeviceToHost", "1/0", 9500, 9900, ",'dev-id':'1','stream-id':'3'"),
             record('s', "dep", "2/70", 4, "'cat':'DataFlow','id':0"),
             record('t', "dep", "7/1", 6, "'cat':'DataFlow','id':0"), named("process", "2/0", "CPU HIP API"),
             named("process", "3/0", "CPU HSA API"), named("process", "1/0", "COPY"), named("process", "7/0", "GPU1")});
        COMPARE_TEXT(rows(trace), "Process 70 · Thread 70 | Process 70 · GPU 1 · stream 3");
        COMPARE_TEXT(functionsText(trace),
                     "CopyDeviceToHost 1 400 400, hipLaunchKernel 1 3900 3000, hsa_signal_store 1 900 900, "
                     "k(int) 1 2750 2750");
        COMPARE_TEXT(launches(trace), "k(int) 5250<-0");
        VERIFY_CONTAINS(reportText(trace, "transfers"), "DtoH,1,");
    }

    void tauHasRanksMessagesAndQueues()
    {
        Events events;
        const auto timer = [&](std::string_view name, std::string_view row, double from, double to) {
            events.push_back(record('B', name, row, from, "'cat':'TAU'"));
            events.push_back(record('E', name, row, to, "'cat':'TAU'"));
        };
        timer("MPI_Send()", "0/0", 0, 2);
        timer("MPI_Recv()", "1/0", 0, 4);
        timer("cl_int clEnqueueNDRangeKernel(cl_kernel) C", "0/0", 3, 4);
        timer("sweep", "0/1", 5, 8);
        timer("helper", "1/1", 5, 8);
        const std::string_view message = "'cat':'Message','args':{'destNode':1,'message-size':80,'message-tag':6}";
        events.push_back(record('s', "MPI", "0/0", 1, message));
        events.push_back(record('f', "MPI", "1/0", 3, message));
        const Trace trace = open(events);
        COMPARE_TEXT(rows(trace), "Rank 0 · Thread 0 | Rank 0 · GPU queue 1 | Rank 1 · Thread 0 | Rank 1 · Thread 1");
        COMPARE_TEXT(reportText(trace, "message-list"), "0,1,6,MPI_COMM_WORLD,80,1000,3000");
        COMPARE_TEXT(groups(trace),
                     "MPI_Recv(): MPI, MPI_Send(): MPI, cl_int clEnqueueNDRangeKernel(cl_kernel) C: OpenCL API, "
                     "helper: Application, sweep: Kernel");
        COMPARE_TEXT(problemsText(trace), "");
    }

    void tauSaysWhichSendersAreGuessed()
    {
        Events events{span("TAU", "main", "0/0", 0, 9)};
        for (const auto& [sender, tag] : {std::pair("1/0", 1), std::pair("2/0", 1), std::pair("2/0", 2)}) {
            const auto message = fmt::format("'cat':'Message','args':{{'destNode':0,'message-tag':{}}}", tag);
            events.push_back(record('s', "MPI", sender, 1, message));
            events.push_back(record('f', "MPI", "0/0", 3, message));
        }
        COMPARE_TEXT(problemsText(open(events)), "not-recorded 2");
    }

    void aTensorFlowTimelineCountsWorkOnce()
    {
        const Trace trace = open({span("Op", "MatMul", "1/0", 0, 2), span("Op", "MatMul", "3/0", 3, 4),
                                  span("Op", "MatMul", "5/0", 3, 4), span("Op", "MEMCPYDtoH", "5/0", 8, 1),
                                  span("Op", "MEMCPYDtoH", "7/0", 8, 1),
                                  named("process", "1/0", "/job:a/task:0/device:GPU:0 Compute"),
                                  named("process", "3/0", "/device:GPU:0/stream:all Compute"),
                                  named("process", "5/0", "/device:GPU:0/stream:13 Compute"),
                                  named("process", "7/0", "/device:GPU:0/memcpy Compute")});
        COMPARE_TEXT(rows(trace), "/job:a/task:0 · Operators for GPU 0 · Thread 0 | /job:a/task:0 · GPU 0 · stream 13");
        COMPARE_TEXT(launches(trace), "MatMul 3000<-none");
        VERIFY_CONTAINS(reportText(trace, "transfers"), "DtoH,1,");
    }

    void xlaStreamsHoldWorkAndItsOtherRowsDoNot()
    {
        const Trace trace = open(
            {named("process", "1/0", "/device:GPU:1"), named("process", "700/0", "/host:CPU"),
             named("thread", "1/2", "Stream #14(Compute,MemcpyH2D)"), named("thread", "1/3", "XLA Ops"),
             span("", "cuLaunchKernel", "700/5", 0, 1, "'correlation_id':'8'"), span("", "fusion.1", "1/3", 2, 3),
             span("", "memset32", "1/2", 2, 3,
                  "'correlation_id':'8','kernel_details':'regs:16 static_shared:8 dynamic_shared:4 grid:2,3,1 "
                  "block:64,1,1'"),
             span("", "MemcpyH2D", "1/2", 6, 1, "'memcpy_details':'kind_src:pageable kind_dst:device size:96'")});
        COMPARE_TEXT(rows(trace), "Host · Thread 5 | Host · GPU 1 · XLA Ops | Host · GPU 1 · stream 14");
        COMPARE_TEXT(reportText(trace, "launches"), "memset32,0,1,14,2000,3000,0,2x3x1,64x1x1,16,12");
        VERIFY_CONTAINS(reportText(trace, "transfers"), "HtoD,1,96,1000,");
    }

    void clangTotalsAreNoCalls()
    {
        const Trace trace
            = open({span("", "Source", "1/1", 0, 5), span("", "Total Source", "1/2", 0, 5, "'count':1,'avg ms':0")});
        COMPARE_TEXT(functionsText(trace), "Source 1 5000 5000");
    }

    void pythonFunctionsKnowTheirSource()
    {
        const Trace trace = open({span("python_function", "net/m.py(12): go", "5/5", 0, 1),
                                  span("fee", "A.run (/srv/b.py:7)", "5/5", 2, 1)});
        std::set<std::string> places;
        for (const Function& function : trace.definitions().functions)
            places.insert(fmt::format("{}:{}", function.file, function.line));
        COMPARE_TEXT(fmt::to_string(fmt::join(places, " ")), "/srv/b.py:7 net/m.py:12");
    }
};

WARPLINE_SUITE(chrome_dialects, ChromeDialectsTest)

} // namespace warpline::test::spelled

#include "chrome_dialects_test.moc"
