// Exports of Nsight Systems, written here table by table.
#include "model/query/details.h"
#include "model/report/report.h"
#include "tests/model/nsys_export.h"
#include "tests/support/compare.h"
#include "tests/support/refusal.h"
#include "tests/support/scratch.h"
#include "tests/support/small_trace.h"
#include "tests/support/suite.h"

#include <thread>

namespace warpline::test {
namespace {

/// Some columns of a report, with its rows sorted.
std::string nsysReport(const Trace& trace, std::string_view name, const std::vector<std::string_view>& columns)
{
    const Report& report = findReport(name);
    std::vector<std::string> rows;
    const auto print = []<class Value>(const Value& value) -> std::string {
        if constexpr (std::is_same_v<Value, std::monostate>)
            return "-";
        else
            return fmt::format("{}", value);
    };
    const auto add = [&](CellRow row) {
        std::vector<std::string> cells;
        cells.reserve(columns.size());
        for (const std::string_view column : columns)
            cells.push_back(
                std::visit(print, row.begin()[std::ranges::find(report.columns, column) - report.columns.begin()]));
        rows.push_back(fmt::format("{}", fmt::join(cells, " ")));
    };
    report.produce(trace, {trace.definitions().wholeRange()}, add, {});
    std::ranges::sort(rows);
    return fmt::format("{}", fmt::join(rows, ", "));
}

std::string nsysMessages(const Trace& trace)
{
    return nsysReport(trace, "message-list", {"sender", "receiver", "tag", "bytes", "send_ns", "receive_ns"});
}

std::string nsysRows(const Trace& trace)
{
    std::vector<std::string> names;
    for (std::size_t i = 0; i < trace.definitions().locations.size(); ++i)
        names.push_back(trace.definitions().fullName(LocationId(i)));
    return fmt::format("{}", fmt::join(names, ", "));
}

std::string nsysFacts(const Trace& trace, LaneId lane, std::int64_t time)
{
    std::string text;
    for (const Fact& fact : queryCallDetails(trace, queryCallAt(trace, lane, Nanoseconds(time)).value().id).facts)
        text += fmt::format("{}={};", fact.name, fact.value);
    return text;
}

/// Puts a script named nsys first on the PATH. Without one, the PATH holds nothing.
[[nodiscard]] auto useMockNsys(const ScratchFolder& folder, const std::string& script)
{
    const QByteArray before = qgetenv("PATH");
    if (!script.empty()) {
        setContent(folder / "nsys", fmt::format("#!/bin/sh\nPATH='{}'\n{}\n", before.toStdString(), script));
        std::filesystem::permissions(folder / "nsys", std::filesystem::perms::owner_all);
    }
    qputenv("PATH", folder.path().c_str());
    return qScopeGuard([before] { qputenv("PATH", before); });
}

constexpr std::string_view nsysReportHead = "NVIDIA Tegra Profiler Report 1.\n";

} // namespace

class NsysImportTest : public QObject {
    Q_OBJECT

private slots:
    void launchesJoinOnProcessAndCorrelationOneToMany()
    {
        const Trace trace
            = NsysExport()
                  .api("(10, 30, T7.7, 5, <cudaGraphLaunch_v10000>, 0), (12, 14, T7.7, 5, <cuKernelGetName>, 1),"
                       "(9, 31, T7.7, 5, <cudaGraphLaunch>, 67), (20, 25, T8.8, 5, <cudaLaunchKernel_v7000>, 0)")
                  .kernels("(40, 50, P7, 0, 7, 5, <a>), (45, 60, P7, 0, 7, 5, <b>),"
                           "(40, 70, P8, 1, 7, 5, <c>), (80, 90, P8, 1, 7, 6, <d>)")
                  .open();
        COMPARE_TEXT(nsysReport(trace, "launches", {"name", "rank", "device", "start_ns", "duration_ns", "launch_ns"}),
                     "a 0 0 30 10 0, b 0 0 35 15 0, c 1 1 30 30 10, d 1 1 70 10 -");
        COMPARE_TEXT(problemsText(trace), "");
    }

    void tablesAndColumnsMayBeAbsentAndRowsUntimed()
    {
        const Trace trace
            = NsysExport()
                  .table("CUPTI_ACTIVITY_KIND_KERNEL(start, end, shortName)",
                         "(10, 30, <k>), (0, 0, <k>), (40, NULL, <k>), (NULL, 5, <k>), (50, 20, <k>), ('x', 9, <k>)")
                  .table("NVTX_EVENTS(other)", "(1)")
                  .open();
        COMPARE_TEXT(functionsText(trace), "k 1 20 20");
        COMPARE_TEXT(problemsText(trace), "untimed-event 6");
        QCOMPARE(trace.definitions().duration.count(), 20);
    }

    void copiesKeepTheirDirectionsAndMemoryKinds()
    {
        const Trace trace
            = NsysExport()
                  .table("CUPTI_ACTIVITY_KIND_MEMCPY(start, end, streamId, bytes, copyKind, srcKind, dstKind)",
                         "(1, 3, 7, 100, 1, 0, 2), (4, 5, 7, 20, 4, 3, 1), (6, 7, 7, 30, 10, 2, 2),"
                         "(8, 9, 0, 4096, 11, 7, 7), (10, 11, 7, 5, 99, NULL, NULL)")
                  .open();
        COMPARE_TEXT(nsysReport(trace, "transfers", {"direction", "count", "bytes"}),
                     "DtoH 1 20, HtoD 2 4196, PtoP 1 30, unknown 1 5");
        COMPARE_TEXT(nsysRows(trace), "run · GPU 0 · unified memory, run · GPU 0 · stream 7");
        COMPARE_TEXT(nsysFacts(trace, {LocationId{1}}, 1), "Source memory=pageable;Target memory=device;");
    }

    void aWaitIsToldByItsCallAndNotByItsTypeNumber()
    {
        const Trace trace
            = NsysExport()
                  .api("(0, 9, T7.7, 1, <cudaEventRecord_v3020>, 0), (10, 19, T7.7, 2, <cudaStreamWaitEvent_v3020>, 0),"
                       "(20, 29, T7.7, 3, <cuCtxSynchronize>, 1)")
                  .table("CUPTI_ACTIVITY_KIND_CUDA_EVENT(globalPid, correlationId, streamId, eventId, eventSyncId)",
                         "(P7, 1, 13, 4, 9)")
                  .table("CUPTI_ACTIVITY_KIND_SYNCHRONIZATION(globalPid, correlationId, deviceId, streamId, eventId, "
                         "syncType)",
                         "(P7, 3, 1, 4294967295, 4294967295, 1), (P7, 2, NULL, 14, 4, 1), (P8, 2, 0, 99, 99, 1)")
                  .open();
        const LaneId lane{LocationId{0}};
        VERIFY_CONTAINS(nsysFacts(trace, lane, 5), "Dependency=event follows stream;Stream=13;Event=4;Event record=9;");
        VERIFY_CONTAINS(nsysFacts(trace, lane, 15), "Dependency=stream waits for event;Stream=14;Event=4;");
        VERIFY_CONTAINS(nsysFacts(trace, lane, 25), "Dependency=host waits for device;Device=1;");
    }

    void rangesOfDifferentDomainsNeedNotNest()
    {
        const Trace trace
            = NsysExport()
                  .nvtx("(0, NULL, 75, T7.7, 2, 'solver', NULL, NULL), (0, NULL, 39, T7.7, 0, 'boss', NULL, NULL),"
                        "(10, 40, 59, T7.7, 0, 'step', NULL, NULL), (20, 60, 59, T7.7, 2, NULL, <solve>, 0.5),"
                        "(70, 90, 60, T7.7, 0, 'async', NULL, NULL), (30, NULL, 34, T7.7, 0, 'here', NULL, NULL)")
                  .open();
        COMPARE_TEXT(functionsText(trace), "async 1 20 20, solve 1 40 40, step 1 30 30");
        COMPARE_TEXT(problemsText(trace), "");
        COMPARE_TEXT(nsysRows(trace), "Process 7 · Main thread (boss)");
        COMPARE_TEXT(nsysFacts(trace, {LocationId{0}, 1}, 45), "Domain=solver;Payload=0.5;");
        COMPARE_TEXT(nsysFacts(trace, {LocationId{0}, 1}, 70), "Style=StartEnd;");
        QCOMPARE(trace.definitions().markers.at(0).range.from.count(), 20);
    }

    void aRangeThatIsNeverPoppedLastsToTheEnd()
    {
        const Trace trace = NsysExport()
                                .nvtx("(10, NULL, 59, T7.7, 0, 'open', NULL, NULL)")
                                .kernels("(50, 90, P7, 0, 7, 0, <k>)")
                                .open();
        COMPARE_TEXT(functionsText(trace), "k 1 40 40, open 1 80 80");
        COMPARE_TEXT(problemsText(trace), "unfinished-call 1");
    }

    void oldVersionsKeepMpiAndItsRankInNvtx()
    {
        const Trace trace
            = NsysExport()
                  .nvtx("(0, NULL, 75, T7.7, 1, 'MPI', NULL, NULL), (0, NULL, 39, T7.7, 0, 'MPI Rank 2', NULL, NULL),"
                        "(1, 5, 59, T7.7, 1, NULL, <MPI_Send>, NULL), (6, 9, 59, T7.7, 0, 'MPI_phase', NULL, NULL)")
                  .open();
        COMPARE_TEXT(nsysReport(trace, "functions", {"name", "group"}), "MPI_Send MPI, MPI_phase NVTX");
        COMPARE_TEXT(nsysRows(trace), "Rank 2 · Main thread");
    }

    void helpersComeAfterTheProcessesThatDidTheWork()
    {
        const Trace trace
            = NsysExport()
                  .table("PROCESSES(globalPid, name)", "(P5, 'mpirun'), (P7, '/bin/app')")
                  .table("PROFILER_OVERHEAD(start, end, globalTid, nameId)",
                         "(1, 2, T4.4, <init>), (1, 2, T7.9, <init>)")
                  .table("OSRT_API(start, end, globalTid, nameId)", "(3, 9, T5.5, <poll>), (3, 9, T7.8, <sem_wait>)")
                  .kernels("(5, 6, P7, 0, 7, 0, <ncclDevKernel_AllReduce_Sum_f32_RING_LL>)")
                  .open();
        COMPARE_TEXT(nsysRows(trace), "app (7) · Thread 8, app (7) · GPU 0 · stream 7, mpirun (5) · Main thread");
        COMPARE_TEXT(nsysReport(trace, "collectives", {"operation", "count"}), "allreduce 1");
        VERIFY_CONTAINS(nsysReport(trace, "functions", {"name", "group"}), "poll I/O, sem_wait Threads");
    }

    void messagesMatchAcrossFilesAndCommunicators()
    {
        // Handle 2 holds ranks 1 and 0, in that order. Handle 3 is its duplicate. Rank 1 began 100 ns later.
        const ScratchFolder folder;
        const std::string collectives
            = "MPI_COLLECTIVES_EVENTS(start, end, globalTid, textId, commHandle, rootRank, size, requestHandle)";
        NsysExport()
            .rank(0, 2, 0, ", (0, 1, 2, 1, 1, 2, 1, 0), (0, 2, 3, 2, NULL, NULL, NULL, NULL)")
            .messages("(110, 112, T7.7, <MPI_Isend>, 3, 5, 0, 64, 9), (113, 114, T7.7, <MPI_Isend>, 1, 5, 1, 32, 9),"
                      "(150, 150, T7.7, <MPI_Sendrecv>, 1, 6, 1, 16, NULL), (150, 160, T7.7, <MPI_Sendrecv>, 1, 7, 1, "
                      "8, NULL)")
            .waits("(120, 125, T7.7, <MPI_Waitall>, 9), (120, 125, T7.7, <MPI_Waitall>, 9), (180, 190, T7.7, "
                   "<MPI_Wait>, 4)")
            .table(collectives, "(170, 171, T7.7, <MPI_Ibcast>, 3, 0, 0, 4)")
            .write(folder / "b.sqlite");
        NsysExport()
            .rank(1, 2, 100, ", (1, 1, 12, 1, 0, 2, 1, 0), (1, 2, 13, 12, NULL, NULL, NULL, NULL)")
            .messages(
                "(10, 11, T7.7, <MPI_Recv_init>, 13, 5, 1, 999, 8), (20, 30, T7.7, <MPI_Recv>, 1, 5, 0, 32, NULL),"
                "(52, 52, T7.7, <MPI_Sendrecv>, 1, 7, 0, 8, NULL), (52, 58, T7.7, <MPI_Sendrecv>, 1, 6, 0, 16, NULL)")
            .waits("(12, 13, T7.7, <MPI_Start>, 8), (31, 40, T7.7, <MPI_Wait>, 8), (80, 90, T7.7, <MPI_Wait>, 4)")
            .table(collectives, "(70, 71, T7.7, <MPI_Ibcast>, 13, 0, 24, 4)")
            .write(folder / "a.sqlite");
        NsysExport().sql("DROP TABLE StringIds; CREATE TABLE notes(text)").write(folder / "notes.sqlite");
        setContent(folder / "a.nsys-rep", nsysReportHead);

        const Trace trace = Trace::open(folder.path());
        COMPARE_TEXT(nsysMessages(trace), "0 1 5 32 3 20, 0 1 5 64 0 30, 0 1 6 16 40 48, 1 0 7 8 42 50");
        COMPARE_TEXT(nsysReport(trace, "collectives", {"operation", "communicator", "count", "bytes"}),
                     "bcast Comm 2 (ranks 1, 0) 1 24");
        VERIFY_CONTAINS(functionsText(trace), "MPI_Sendrecv 2 16 16");
        VERIFY_CONTAINS(functionsText(trace), "MPI_Waitall 1 5 5");
        COMPARE_TEXT(problemsText(trace), "");
    }

    void aSendrecvWithOneRowGoesBothWays()
    {
        const Trace trace = NsysExport()
                                .table("MPI_RANKS(globalTid, rank)", "(T7.7, 1), (T8.8, 0)")
                                .messages("(10, 20, T7.7, <MPI_Sendrecv>, 5, 3, 0, 64, NULL), (15, 22, T8.8, "
                                          "<MPI_Sendrecv>, 6, 3, 1, 64, NULL)")
                                .open();
        COMPARE_TEXT(nsysMessages(trace), "0 1 3 64 5 10, 1 0 3 64 0 12");
    }

    void aWholeGraphIsAKernelExceptInNsightsOwnSummary()
    {
        const Trace trace
            = NsysExport()
                  .kernels("(1, 2, P7, 0, 7, 0, <k>)")
                  .table("CUPTI_ACTIVITY_KIND_GRAPH_TRACE(start, end, globalPid, graphId)", "(5, 9, P7, 3)")
                  .open();
        COMPARE_TEXT(nsysReport(trace, "kernels", {"name", "total_ns"}), "CUDA graph 3 4, k 1");
        COMPARE_TEXT(nsysReport(trace, "cuda_gpu_kern_sum", {"Name"}), "k");
    }

    void aWildcardGetsTheSendThatNoOtherReceiveNames()
    {
        const ScratchFolder folder;
        NsysExport()
            .rank(0, 3, 0)
            .messages("(10, 11, T7.7, <MPI_Irecv>, 1, NULL, -1, 99, 8), (40, 50, T7.7, <MPI_Recv>, 1, 1, 1, 10, NULL),"
                      "(60, 70, T7.7, <MPI_Recv>, 1, 2, 2, 30, NULL)")
            .waits("(12, 30, T7.7, <MPI_Wait>, 8)")
            .write(folder / "0.sqlite");
        NsysExport().rank(1, 3, 0).messages("(15, 16, T7.7, <MPI_Send>, 1, 1, 0, 10, NULL)").write(folder / "1.sqlite");
        NsysExport()
            .rank(2, 3, 0)
            .messages("(20, 21, T7.7, <MPI_Send>, 1, 2, 0, 20, NULL), (55, 56, T7.7, <MPI_Send>, 1, 2, 0, 30, NULL)")
            .write(folder / "2.sqlite");
        const Trace trace = Trace::open(folder.path());
        COMPARE_TEXT(nsysMessages(trace), "1 0 1 10 5 40, 2 0 2 20 10 20, 2 0 2 30 45 60");
        COMPARE_TEXT(problemsText(trace), "");
    }

    void withoutMpiTheLaunchersRankCounts()
    {
        const ScratchFolder folder;
        for (const int rank : {0, 1}) {
            NsysExport()
                .table("TARGET_INFO_SESSION_START_TIME(utcEpochNs)", fmt::format("({})", 1000 + 500 * rank))
                .table("META_DATA_CAPTURE(name, value)",
                       fmt::format(R"(('PROCESS_0:ENVIRONMENT_VARIABLE', 'SLURM_PROCID="{}"'),
                                      ('PROCESS_0:ENVIRONMENT_VARIABLE', 'LOCAL_RANK="5"'))",
                                   rank))
                .kernels("(10, 20, P7, 0, 7, 0, <k>)")
                .write(folder / fmt::format("{}.sqlite", 1 - rank));
        }
        COMPARE_TEXT(nsysReport(Trace::open(folder.path()), "launches", {"rank", "start_ns"}), "0 0, 1 500");
    }

    void samplesLieBesideTheirThreadAndOutsideItsFigures()
    {
        const Trace trace
            = NsysExport()
                  .api("(100, 105, T7.7, 0, <cudaFree>, 0)")
                  .table("COMPOSITE_EVENTS(id, start, globalTid)",
                         "(1, 100, T7.7), (2, 110, T7.7), (3, 120, T7.7), (0, 500, T7.7)")
                  .table("SAMPLING_CALLCHAINS(id, stackDepth, symbol, module, unresolved)",
                         "(1, 0, <cudaFree>, 0, 0), (1, 1, <main>, 0, 0), (2, 0, <cudaFree>, 0, 0),"
                         "(3, 0, <x1>, </lib/libm.so>, 1), (3, 1, <x2>, </lib/libm.so>, 1), (3, 2, <main>, 0, 0),"
                         "(0, 0, <main>, 0, 0)")
                  .open();
        COMPARE_TEXT(functionsText(trace),
                     "cudaFree 1 5 5, cudaFree [sampled] 1 20 20, libm.so [sampled] 1 10 10, main [sampled] 2 40 10");
        COMPARE_TEXT(nsysRows(trace), "Process 7 · Main thread, Process 7 · Main thread · Samples");
    }

    void memoryAndMetricsBecomeCounters()
    {
        const Trace trace
            = NsysExport()
                  .table("CUDA_GPU_MEMORY_USAGE_EVENTS(start, globalPid, address, bytes, memKind, memoryOperationType)",
                         "(4, P7, 1, 100, 2, 1), (1, P7, 1, 100, 2, 0), (2, P7, 2, 60, 2, 0), (3, P7, 9, 999, 2, 1)")
                  .table("TARGET_INFO_GPU_METRICS(typeId, metricId, metricName)",
                         "(256, 3, 'SMs Active [Throughput %]')")
                  .table("GPU_METRICS(timestamp, typeId, metricId, value)", "(-5, 256, 3, 10), (5, 256, 3, 30)")
                  .open();
        COMPARE_TEXT(nsysReport(trace, "counters", {"counter", "unit", "samples", "min", "mean", "max"}),
                     "GPU 0 memory in use bytes 4 60 120 160, SMs Active % 2 10 20 30");
    }

    void onlyMessagesOfLostEventsAreProblems()
    {
        const Trace trace = NsysExport()
                                .kernels("(1, 2, P7, 0, 7, 0, <k>)")
                                .table("DIAGNOSTIC_EVENT(severity, text)",
                                       "(2, 'No NVTX events collected.'), (2, '12 records were dropped')")
                                .open();
        COMPARE_TEXT(problemsText(trace), "dropped-records 1");
    }

    void aTableReadInPartsLosesNoRow()
    {
        const Trace trace = NsysExport()
                                .table("OSRT_API(start, end, nameId)",
                                       "WITH n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n LIMIT 500) SELECT 3 * i, "
                                       "3 * i + 2, <read> FROM n")
                                .sql("UPDATE OSRT_API SET rowid = rowid * 1000 + 1")
                                .open();
        COMPARE_TEXT(functionsText(trace), "read 500 1000 1000");
    }

    void viewsAreNotRunAndNothingIsWrittenBesideTheFile()
    {
        const ScratchFolder folder;
        const auto file = NsysExport()
                              .kernels("(1, 2, P7, 0, 7, 0, <k>)")
                              .sql("CREATE VIEW OSRT_API AS SELECT 5 AS start, 9 AS end, 1 AS nameId;"
                                   "COMMIT; PRAGMA journal_mode = WAL; BEGIN")
                              .write(folder / "a?mode=rw#1%20.sqlite");
        const std::string before = contentOf(file);
        COMPARE_TEXT(functionsText(Trace::open(file)), "k 1 1 1");
        QCOMPARE(filesUnder(folder.path()).size(), 1);
        QVERIFY(contentOf(file) == before);
    }

    void aCutFileShowsWhatIsLeftOrSaysThatItIsCut()
    {
        const ScratchFolder folder;
        const std::string whole = contentOf(NsysExport()
                                                .kernels("WITH n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n LIMIT "
                                                         "5000) SELECT 3 * i, 3 * i + 2, P7, 0, 7, i, <k> FROM n")
                                                .write(folder / "whole.sqlite"));
        setContent(folder / "half.sqlite", whole.substr(0, whole.size() / 2));
        const Trace half = Trace::open(folder / "half.sqlite");
        QVERIFY(half.definitions().kernels > 1000 && half.definitions().kernels < 3000);
        VERIFY_CONTAINS(problemsText(half), "cut-event-file 1");

        setContent(folder / "stump.sqlite", whole.substr(0, 60));
        VERIFY_CONTAINS(refusalToOpen(folder / "stump.sqlite"), "stump.sqlite: this SQLite database is cut or damaged");
    }

    void anotherDatabaseIsRefused()
    {
        const ScratchFolder folder;
        const auto file = NsysExport().sql("DROP TABLE StringIds; CREATE TABLE notes(text)").write(folder / "notes.db");
        VERIFY_CONTAINS(refusalToOpen(file), "notes.db: this SQLite database is no export of Nsight Systems");
    }

    void aReportIsExportedByNsys()
    {
        const ScratchFolder tools;
        const ScratchFolder folder;
        NsysExport().kernels("(1, 5, P7, 0, 7, 0, <k>)").write(tools / "result");
        const auto restore
            = useMockNsys(tools, R"sh([ "$1 $2 $3 $6" = 'export --type sqlite --output' ] && [ -f "$8" ] &&
                                                     cp "$(dirname "$0")/result" "$7")sh");
        setContent(folder / "-o $x.nsys-rep", nsysReportHead);
        COMPARE_TEXT(functionsText(Trace::open(folder / "-o $x.nsys-rep")), "k 1 4 4");
        QCOMPARE(filesUnder(folder.path()).size(), 1);
    }

    void withoutNsysTheCommandIsGivenAndItsFailureIsQuoted()
    {
        const ScratchFolder folder;
        const auto report = std::filesystem::canonical(folder.path()) / "it's.qdrep";
        setContent(report, nsysReportHead);
        {
            const auto restore = useMockNsys(folder, "");
            VERIFY_CONTAINS(
                refusalToOpen(report),
                fmt::format(R"(: nsys export --type sqlite --output '{0}/it'\''s.sqlite' '{0}/it'\''s.qdrep')",
                            report.parent_path().string()));
        }
        const auto restore = useMockNsys(folder, "echo 'Version too new.' >&2; exit 1");
        VERIFY_CONTAINS(refusalToOpen(report), R"(`nsys export` failed: it said "Version too new.")");
    }

    void anExportCanBeCancelled()
    {
        const ScratchFolder folder;
        setContent(folder / "a.nsys-rep", nsysReportHead);
        const auto restore = useMockNsys(folder, R"sh(touch "$(dirname "$0")/started"; exec sleep 600)sh");
        std::stop_source stop;
        const std::jthread user([&](const std::stop_token& done) {
            while (!done.stop_requested() && !std::filesystem::exists(folder / "started"))
                std::this_thread::sleep_for(std::chrono::milliseconds(2));
            stop.request_stop();
        });
        QVERIFY_THROWS_EXCEPTION(Cancelled, Trace::open(folder / "a.nsys-rep", {.stop = stop.get_token()}));
    }
};

WARPLINE_SUITE(nsys_import, NsysImportTest)

} // namespace warpline::test

#include "nsys_import_test.moc"
