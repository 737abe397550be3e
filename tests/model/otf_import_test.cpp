// VampirTrace's OTF, as its own library writes it, against values worked by hand.
#include "model/query/details.h"
#include "tests/support/compare.h"
#include "tests/support/otf_writer.h"
#include "tests/support/small_trace.h"
#include "tests/support/suite.h"

#include <bit>
#include <random>

namespace warpline::test {

class OtfImportTest : public QObject {
    Q_OBJECT

    enum : std::uint32_t { First = 1, Second, Gpu, OtherGpu, World = 100, GpuGroup };
    enum : std::uint32_t { Main = 1, Solve, Send, Launch, Memcpy, Kernel, Idle };

    std::optional<ScratchFolder> m_folder;

    std::filesystem::path file(const std::string& ending) const { return *m_folder / ("run" + ending); }

    /// Two ranks; the first has a stream. A tick is a nanosecond.
    template <class Write>
    void write(Write&& events, bool compressed = true, std::uint64_t ticksPerSecond = 1'000'000'000)
    {
        m_folder.emplace();
        const OtfWriter out(file(""), compressed, ticksPerSecond);
        out.addProcess(First, "Process 0", 1);
        out.addProcess(Second, "Process 1", 0x2a);
        out.addProcess(Gpu, "CUDA[1:7] 0:1", 1, First);
        out.addGroup(World, "MPI_COMM_WORLD", {First, Second});
        out.addGroup(GpuGroup, "GPU_COMM_GLOBAL", {First, Gpu});
        OTF_Writer_writeDefSclFile(out, 0, 1, "solver.c");
        OTF_Writer_writeDefScl(out, 0, 1, 1, 42);
        out.addFunction(Main, "main", "Application");
        out.addFunction(Solve, "solve", "Application", 1);
        out.addFunction(Send, "MPI_Send", "MPI");
        out.addFunction(Launch, "cuLaunchKernel", "CUDRV_API");
        out.addFunction(Memcpy, "cudaMemcpy", "CUDART_API");
        out.addFunction(Kernel, "stencil", "CUDA_KERNEL");
        out.addFunction(Idle, "compute_idle", "GPU_IDLE");
        OTF_Writer_writeBeginProcess(out, 0, First);
        OTF_Writer_writeBeginProcess(out, 0, Second);
        events(out);
    }

    Trace open() const
    {
        const ScratchCache cache;
        return Trace::open(file(".otf"));
    }

    void writeLoop(bool compressed, std::uint64_t calls)
    {
        write(
            [&](const OtfWriter& out) {
                out.call(Second, Main, 0, 1'000'000);
                out.enter(First, Main, 0);
                for (std::uint64_t i = 0; i < calls; ++i) {
                    out.enter(First, Solve, 10 * i);
                    OTF_Writer_writeEventComment(out, 10 * i, First, "__text");
                    out.leave(First, 10 * i + 3);
                }
                out.leave(First, 10 * calls);
            },
            compressed);
    }

    static std::string rowsText(const Definitions& definitions)
    {
        std::string text;
        for (std::uint32_t i = 0; i < definitions.locations.size(); ++i) {
            const NodeId node = definitions[definitions.locations[i].process].node;
            text += fmt::format("{} @{}\n", definitions.fullName(LocationId{i}), definitions[node].name);
        }
        return text;
    }

    static std::string factsAt(const Trace& trace, std::uint32_t location, std::int64_t time)
    {
        std::string text;
        const Call call = queryCallAt(trace, {LocationId{location}}, Nanoseconds(time)).value();
        for (const Fact& fact : queryCallDetails(trace, call.id).facts)
            text += fmt::format("{}={};", fact.name, fact.value);
        return text;
    }

private slots:
    void plainAndCompressedStreamsGiveTheSameCalls()
    {
        for (const bool compressed : {false, true}) {
            writeLoop(compressed, 10'000);
            const Trace trace = open();
            COMPARE_TEXT(trace.definitions().format, "otf");
            COMPARE_TEXT(functionsText(trace), "main 2 1100000 1070000, solve 10000 30000 30000");
            COMPARE_TEXT(problemsText(trace), "");
            const Function& solve = trace.definitions()[queryCallAt(trace, {LocationId{0}}, Nanoseconds(1))->function];
            COMPARE_TEXT(fmt::format("{}:{}", solve.file, solve.line), "solver.c:42");
        }
    }

    void theMasterFileIsToldByItsContent()
    {
        writeLoop(true, 1);
        const std::string expected = functionsText(open());
        std::filesystem::rename(file(".otf"), file(""));
        COMPARE_TEXT(functionsText(Trace::open(file(""))), expected);
        COMPARE_TEXT(functionsText(Trace::open(m_folder->path())), expected);
    }

    void ranksFollowTheWorldAndThreadsTheirParents()
    {
        write([](const OtfWriter& out) {
            out.addGroup(World, "MPI_COMM_WORLD", {Second, First});
            out.addGroup(200, "All", {First, Second});
            out.addGroup(201, "node-a", {First, Gpu});
            out.addGroup(202, "node-b", {Second});
            out.addProcess(9, "Thread 0:1", 0x2a, Second);
            out.call(9, Solve, 1, 2);
            out.call(Gpu, Kernel, 1, 2);
        });
        COMPARE_TEXT(rowsText(open().definitions()),
                     "Rank 0 · Master thread @node-b\nRank 0 · Thread 0:1 @node-b\n"
                     "Rank 1 · Master thread @node-a\nRank 1 · GPU 1 · stream 7 @node-a\n");
    }

    void ticksThatFillSixtyFourBitsAreExact()
    {
        m_folder.emplace();
        {
            const OtfWriter out(file(""), false, 3'000'000'000'000);
            out.addProcess(First, "serial", 1);
            out.addFunction(Main, "main", "Application");
            out.call(First, Main, 15'000'000'000'000'000'000U, 18'000'000'000'000'003'000U);
        }
        const Trace trace = open();
        QCOMPARE(trace.definitions().duration.count(), 1'000'000'000'000'001);
        COMPARE_TEXT(trace.definitions().processes.at(0).name, "serial");
    }

    void aStreamMayDefineFunctionsForItself()
    {
        write([](const OtfWriter& out) {
            OTF_Writer_writeDefFunction(out, 0x2a, Solve, "own", Main, 0);
            out.call(First, Solve, 0, 5);
            out.call(Second, Solve, 0, 7);
        });
        COMPARE_TEXT(functionsText(open()), "own 1 7 7, solve 1 5 5");
    }

    void kernelsHaveTheirCountersAsDetailsAndTheirLaunch()
    {
        write([](const OtfWriter& out) {
            const std::array names{"blocks_per_grid", "threads_per_block", "registersPerThread", "staticSharedMemory",
                                   "dynamicSharedMemory"};
            const std::array values{64, 256, 30, 0, 512};
            for (std::uint32_t i = 0; i < names.size(); ++i)
                OTF_Writer_writeDefCounter(out, 0, i + 1, names[i], OTF_COUNTER_TYPE_ABS, 0, "#");
            out.call(First, Launch, 10, 15);
            out.call(First, Launch, 20, 25);
            out.call(Gpu, Idle, 25, 30);
            out.enter(Gpu, Kernel, 30);
            for (const std::uint64_t time : {30, 50}) {
                for (std::uint32_t i = 0; i < names.size(); ++i)
                    OTF_Writer_writeCounter(out, time, Gpu, i + 1, time == 30 ? values[i] : 0);
            }
            out.leave(Gpu, 50);
            out.call(Gpu, Kernel, 60, 65);
        });
        const Trace trace = open();
        COMPARE_TEXT(reportText(trace, "launches"),
                     "stencil,0,1,7,30,20,10,64x1x1,256x1x1,30,512 | stencil,0,1,7,60,5,20,,,,");
        VERIFY_CONTAINS(reportText(trace, "functions"), "compute_idle,Idle");
        COMPARE_TEXT(problemsText(trace), "");
    }

    void amongSeveralStreamsALaunchNeedsToNameItsOwn()
    {
        write([](const OtfWriter& out) {
            out.addProcess(OtherGpu, "CUDA[1:8] 0:2", 1, First);
            OTF_Writer_writeDefKeyValue(out, 0, 1, OTF_UINT32, "CUDA_STREAM_REF_KEY", "");
            OTF_KeyValueList* list = OTF_KeyValueList_new();
            OTF_KeyValueList_appendUint32(list, 1, OtherGpu);
            out.call(First, Launch, 5, 6);
            OTF_Writer_writeEnterKV(out, 10, Launch, First, 0, list);
            OTF_KeyValueList_close(list);
            out.leave(First, 15);
            out.call(Gpu, Kernel, 20, 21);
            out.call(OtherGpu, Kernel, 30, 31);
        });
        const Trace trace = open();
        COMPARE_TEXT(reportText(trace, "launches"), "stencil,0,1,7,20,1,,,,, | stencil,0,1,8,30,1,10,,,,");
        COMPARE_TEXT(factsAt(trace, 0, 12), "Device=1;Stream=8;");
    }

    void transfersWithAStreamAreCopiesAndNoMessages()
    {
        write([](const OtfWriter& out) {
            OTF_Writer_writeRMAGet(out, 10, Gpu, 0, First, GpuGroup, 0, 1000, 0);
            OTF_Writer_writeRMAEnd(out, 20, Gpu, 0, GpuGroup, 0, 0);
            OTF_Writer_writeRMAPut(out, 30, First, 0, Gpu, GpuGroup, 0, 3000, 0);
            OTF_Writer_writeRMAEnd(out, 40, First, 0, GpuGroup, 0, 0);
            OTF_Writer_writeSendMsg(out, 50, Gpu, First, GpuGroup, 0, 8, 0);
            OTF_Writer_writeRecvMsg(out, 54, First, Gpu, GpuGroup, 0, 8, 0);
            OTF_Writer_writeRMAGet(out, 60, Gpu, 0, Gpu, GpuGroup, 0, 2, 0);
            OTF_Writer_writeRMAEnd(out, 62, Gpu, 0, GpuGroup, 0, 0);
        });
        const Trace trace = open();
        for (const char* row : {"HtoD,2,4000,20,", "DtoH,1,8,4,", "DtoD,1,2,2,"})
            VERIFY_CONTAINS(reportText(trace, "transfers"), row);
        QCOMPARE(trace.definitions().messages, 0);
        COMPARE_TEXT(problemsText(trace), "");
    }

    void messagesCollectivesAndOneSidedTransfersKeepTheirCommunicator()
    {
        write([](const OtfWriter& out) {
            OTF_Writer_writeDefCollectiveOperation(out, 0, 1, "MPI_Bcast", OTF_COLLECTIVE_TYPE_ONE2ALL);
            out.enter(First, Send, 10);
            OTF_Writer_writeSendMsg(out, 10, First, Second, World, 5, 64, 0);
            OTF_Writer_writeRMAPut(out, 11, First, 0, Second, World, 0, 16, 0);
            out.leave(First, 12);
            OTF_Writer_writeRecvMsg(out, 20, Second, First, World, 5, 64, 0);
            out.enter(First, Solve, 30);
            OTF_Writer_writeCollectiveOperation(out, 30, First, 1, World, Second, 0, 8, 10, 0);
            out.leave(First, 40);
            OTF_Writer_writeBeginCollectiveOperation(out, 33, Second, 1, 77, World, Second, 8, 0, 0);
            OTF_Writer_writeEndCollectiveOperation(out, 38, Second, 77);
        });
        const Trace trace = open();
        COMPARE_TEXT(reportText(trace, "message-list"), "0,1,5,MPI_COMM_WORLD,64,10,20");
        COMPARE_TEXT(reportText(trace, "collectives"), "bcast,MPI_COMM_WORLD,1,8,15");
        COMPARE_TEXT(factsAt(trace, 0, 11), "Put=16 B to Rank 1, MPI_COMM_WORLD;");
        COMPARE_TEXT(factsAt(trace, 0, 35), "Collective=bcast on MPI_COMM_WORLD, root Rank 1; 0 B sent, 8 B received;");
        COMPARE_TEXT(problemsText(trace), "");
    }

    void fileOperationsCountTheBytesThatMoved()
    {
        write([](const OtfWriter& out) {
            OTF_Writer_writeDefFile(out, 0, 1, "data.bin", 0);
            OTF_Writer_writeFileOperation(out, 10, 1, First, 3, OTF_FILEOP_READ, 100, 9, 0);
            OTF_Writer_writeFileOperation(out, 20, 1, First, 3, OTF_FILEOP_READ | OTF_IOFLAG_IOFAILED, 100, 1, 0);
            OTF_Writer_writeBeginFileOperation(out, 30, First, 5, 0);
            OTF_Writer_writeEndFileOperation(out, 34, First, 1, 5, 3, OTF_FILEOP_WRITE, 50, 0);
        });
        COMPARE_TEXT(reportText(open(), "io"), "data.bin,read,2,100,10 | data.bin,write,1,50,4");
    }

    void countersHaveTheirTypesAndUnits()
    {
        write([](const OtfWriter& out) {
            const auto counter = [&](std::uint32_t id, const char* name, std::uint32_t properties, std::uint64_t bits) {
                OTF_Writer_writeDefCounter(out, 0, id, name, properties, 0, "W");
                OTF_Writer_writeCounter(out, 1, First, id, bits);
            };
            counter(1, "a", OTF_COUNTER_TYPE_ACC, 7);
            counter(2, "b", OTF_COUNTER_TYPE_ABS | OTF_COUNTER_VARTYPE_SIGNED4, 0xfffffffd);
            counter(3, "c", OTF_COUNTER_TYPE_ABS | OTF_COUNTER_VARTYPE_FLOAT, OTF_Float2Counter(1.5F));
            counter(4, "d", OTF_COUNTER_SCOPE_LAST | OTF_COUNTER_VARTYPE_DOUBLE, OTF_Double2Counter(-0.25));
        });
        const Trace trace = open();
        COMPARE_TEXT(reportText(trace, "counters"),
                     "a,Rank 0 · Master thread,W,1,7,7,7 | b,Rank 0 · Master thread,W,1,-3,-3,-3 | "
                     "c,Rank 0 · Master thread,W,1,1.5,1.5,1.5 | d,Rank 0 · Master thread,W,1,-0.25,-0.25,-0.25");
        const std::vector<Counter>& counters = trace.definitions().counters;
        QVERIFY(counters[0].accumulated && !counters[1].accumulated && !counters[3].accumulated);
        QVERIFY(counters[3].looksBack);
    }

    void keyValueListsAreFactsAndMarkersStayMarkers()
    {
        std::string words(250, 'w');
        write([&](const OtfWriter& out) {
            OTF_Writer_writeDefKeyValue(out, 0, 1, OTF_INT16, "step", "");
            OTF_Writer_writeDefKeyValue(out, 0, 2, OTF_BYTE_ARRAY, "note", "");
            OTF_Writer_writeDefKeyValue(out, 0, 3, OTF_DOUBLE, "residual", "");
            OTF_KeyValueList* list = OTF_KeyValueList_new();
            OTF_KeyValueList_appendInt16(list, 1, -4);
            OTF_KeyValueList_appendByteArray(list, 2, reinterpret_cast<std::uint8_t*>(words.data()), words.size());
            OTF_Writer_writeEnterKV(out, 10, Solve, First, 0, list);
            OTF_KeyValueList_appendDouble(list, 3, 0.5);
            OTF_Writer_writeLeaveKV(out, 20, Solve, First, 0, list);
            OTF_KeyValueList_close(list);
            OTF_Writer_writeDefMarker(out, 0, 1, "Checker", OTF_MARKER_TYPE_ERROR);
            OTF_Writer_writeMarker(out, 15, Second, 1, "late");
        });
        const Trace trace = open();
        COMPARE_TEXT(factsAt(trace, 0, 15), "step=-4;note=" + words + ";residual=0.5;");
        const Marker expected{{Nanoseconds(15), Nanoseconds(15)}, "Checker", "late", "Rank 1 · Master thread"};
        QVERIFY(trace.definitions().markers == std::vector{expected});
    }

    void leavesThatDoNotFitAreRepaired()
    {
        write([](const OtfWriter& out) {
            out.enter(First, Main, 0);
            out.enter(First, Solve, 2);
            OTF_Writer_writeLeave(out, 3, Send, First, 0);
            OTF_Writer_writeLeave(out, 5, Main, First, 0);
            out.call(First, 99, 6, 7);
        });
        const Trace trace = open();
        COMPARE_TEXT(functionsText(trace), "(undefined function) 1 1 1, main 1 5 2, solve 1 3 3");
        COMPARE_TEXT(problemsText(trace), "undefined-reference 1, stray-leave 1, skipped-leave 1");
    }

    void missingEventsAreProblemsAndMissingDefinitionsAnError()
    {
        writeLoop(true, 1);
        std::filesystem::remove(file(".2a.events.z"));
        COMPARE_TEXT(problemsText(open()), "missing-event-file 1");
        QCOMPARE(open().definitions().processes.size(), 2);
        std::filesystem::remove(file(".1.events.z"));
        VERIFY_CONTAINS(problemsText(open()), "missing-event-file 2");
        std::filesystem::remove(file(".0.def.z"));
        QVERIFY_THROWS_EXCEPTION(Error, open());
    }

    void aCutFileKeepsItsEventsAndEndsItsCalls()
    {
        for (const bool compressed : {false, true}) {
            writeLoop(compressed, 1000);
            const auto events = file(compressed ? ".1.events.z" : ".1.events");
            resize_file(events, file_size(events) / 2);
            const Trace trace = open();
            VERIFY_CONTAINS(problemsText(trace), "cut-event-file 1");
            const Call main = queryCall(trace, {{LocationId{0}}, 0});
            QVERIFY(main.end > Nanoseconds(3000) && main.end < Nanoseconds(7000));
        }
    }

    void aLineThatIsNoRecordCostsOnlyItself()
    {
        writeLoop(false, 0);
        setContent(file(".1.events"), "0\n*1\nE1\n#\"open\n\n?\nS2\n4\n*1\nE2\n6\n*1\nL\nL\n");
        const Trace trace = open();
        VERIFY_CONTAINS(functionsText(trace), "solve 1 2 2");
        COMPARE_TEXT(problemsText(trace), "unknown-record 1, invalid-event 2");
    }

    void randomDamageIsNeverFatal()
    {
        std::mt19937 random(1);
        for (const bool compressed : {false, true}) {
            writeLoop(compressed, 30);
            for (const auto& path : filesUnder(m_folder->path())) {
                const std::string sound = contentOf(path);
                for (int round = 0; round < 8 && path.extension() != ".otf"; ++round) {
                    std::string damaged = sound;
                    for (int i = 0; i < 3; ++i)
                        damaged[random() % damaged.size()] = "\n\"*f0KEL\xff"[random() % 9];
                    setContent(path, damaged);
                    try {
                        functionsText(open());
                    } catch (const Error& error) {
                        VERIFY_CONTAINS(std::string(error.what()), "definitions");
                    }
                }
                setContent(path, sound);
            }
        }
    }
};

WARPLINE_SUITE(otf_import, OtfImportTest)

} // namespace warpline::test

#include "otf_import_test.moc"
