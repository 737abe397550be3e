#include "model/import/staging/nccl.h"
#include "model/query/collective_instances.h"
#include "model/query/launched_work.h"
#include "model/query/opened_trace.h"
#include "model/query/participants.h"
#include "tests/support/compare.h"
#include "tests/support/rank_files.h"
#include "tests/support/small_trace.h"
#include "tests/support/suite.h"

#include <random>
#include <set>

namespace warpline::test {

class CollectiveInstancesTest : public QObject {
    Q_OBJECT

    static constexpr const char* allreduce = "ncclDevKernel_AllReduce_Sum_f32_RING_LL";
    static constexpr const char* sendRecv = "ncclDevKernel_SendRecv";

    /// Steps of uneven length. A kernel of step k lasts 100 k microseconds and a bit, by which it can be told.
    static void writeStep(RankFiles& files, int rank, int step, const char* name = allreduce,
                          std::string_view group = {}, int device = 0)
    {
        const std::int64_t end = 10'000 * step + std::minstd_rand(step * 7919 + 1)() % 3000 + 5000;
        const std::int64_t start = end - 100 * step - 20 - 10 * rank - device;
        files.kernel(rank, name, start - 10, start, end, group, device);
    }

    /// "1:012 2:02": the step and the ranks of each instance with several members, with "!" where steps are mixed.
    static std::string pairedSteps(const Trace& trace)
    {
        const auto stepOf = [](const CollectiveShare& share) { return (share.end - share.start) / 100'000; };
        std::multiset<std::string> found;
        for (const CommunicatorInstances& instances : matchCollectives(trace.index())) {
            for (std::size_t i = 0; i < instances.size(); ++i) {
                std::string text = fmt::format("{}:", stepOf(instances[i].front()));
                for (const CollectiveShare& share : instances[i]) {
                    text += std::to_string(indexOf(trace.definitions()[share.location].process));
                    text += stepOf(share) == stepOf(instances[i].front()) ? "" : "!";
                }
                if (instances[i].size() > 1)
                    found.insert(text);
            }
        }
        return fmt::format("{}", fmt::join(found, " "));
    }

    static std::string offsetsText(const OpenedTrace& trace)
    {
        std::vector<std::string> texts;
        for (const std::optional<Nanoseconds>& offset : trace.offsets)
            texts.push_back(offset ? std::to_string(offset->count() / 1000) : "-");
        return fmt::format("{}", fmt::join(texts, " "));
    }

    static void writeBarrier(SmallTrace& small, OTF2_LocationRef rank, OTF2_TimeStamp start, OTF2_TimeStamp end)
    {
        small.calls(rank, fmt::format("{}+MPI_Barrier", start));
        OTF2_EvtWriter_MpiCollectiveBegin(small.events(rank), nullptr, start);
        OTF2_EvtWriter_MpiCollectiveEnd(small.events(rank), nullptr, end, OTF2_COLLECTIVE_OP_BARRIER, 0,
                                        OTF2_COLLECTIVE_ROOT_NONE, 0, 0);
        small.calls(rank, fmt::format("{}-MPI_Barrier", end));
    }

private slots:
    void communicationKernelsAreToldByTheirOwnName()
    {
        for (const auto& [name, operation] : std::map<std::string, std::string>{
                 {"ncclKernel_ReduceScatter_RING_LL_Sum_half(ncclWork*)", "reduce_scatter"},
                 {"_Z23ncclDevKernel_Broadcast_RING_LLP11ncclDevComm", "bcast"},
                 {"ncclAllGatherRingLLKernel_copy_i8(ncclColl)", "allgather"},
                 {"ncclDevKernel_Generic_4(AllReduceArgs)", "unknown"},
                 {"void rccl_main_kernel<2>(ncclDevComm*)", "unknown"}}) {
            QVERIFY2(isNcclKernel(name), name.c_str());
            COMPARE_IN(name, ncclOperation(name), operation);
        }
        COMPARE_IN("PyTorch", ncclOperation("_allgather_base"), "allgather");
        QVERIFY(!isCommunicationKernel("void pack<float>(ncclKernelArgs*)"));
        QVERIFY(isCommunicationKernel("nvshmemi_signal_op_kernel") && !isNcclKernel("nvshmemi_signal_op_kernel"));
    }

    void ranksThatLackTheFirstOrLastKernelsStayInStep()
    {
        for (const std::int64_t ahead : {0LL, 10'000LL, 3'600'000'000LL}) {
            for (const char* group : {"", "0"}) {
                RankFiles files;
                files.setClock(1, ahead);
                for (int step = 1; step <= 6; ++step) {
                    writeStep(files, 0, step, allreduce, group);
                    if (step > 2)
                        writeStep(files, 1, step, allreduce, group);
                    if (step < 6)
                        writeStep(files, 2, step, allreduce, group);
                }
                const Trace trace = Trace::open(files.folder());
                COMPARE_IN(ahead, pairedSteps(trace), "1:02 2:02 3:012 4:012 5:012 6:01");
                COMPARE_IN(ahead, problemsText(trace), ahead == 0 ? "" : "clock-skew 4");
            }
        }
    }

    void equalNumbersOfKernelsAreNotTakenForTheSameKernels()
    {
        RankFiles files;
        for (int step = 1; step <= 5; ++step) {
            writeStep(files, 0, step, allreduce, "0");
            writeStep(files, 1, step + 1, allreduce, "0");
        }
        const Trace trace = Trace::open(files.folder());
        COMPARE_TEXT(pairedSteps(trace), "2:01 3:01 4:01 5:01");
        COMPARE_TEXT(problemsText(trace), "");
    }

    void exchangesOfAPipelineAreNotPairedAndLeaveTheOthersPaired()
    {
        RankFiles files;
        for (int step = 1; step <= 8; ++step) {
            for (int rank = 0; rank < 3; ++rank) {
                if (step == 1 || step == 8)
                    writeStep(files, rank, step);
                else if (rank != 2 * (step % 2))
                    writeStep(files, rank, step, sendRecv);
            }
        }
        COMPARE_TEXT(pairedSteps(Trace::open(files.folder())), "1:012 8:012");
    }

    void eachGpuOfAProcessIsAMember()
    {
        RankFiles files;
        for (int step = 1; step <= 3; ++step) {
            for (int device = 0; device < 2; ++device)
                writeStep(files, 0, step, allreduce, {}, device);
        }
        const Trace trace = Trace::open(files.file(0));
        COMPARE_TEXT(pairedSteps(trace), "1:00 2:00 3:00");
        VERIFY_CONTAINS(reportText(trace, "collectives"), "allreduce,NCCL,3,");
    }

    void alignmentUndoesPlantedOffsetsAcrossOverlappingGroups()
    {
        const auto write = [](RankFiles& files) {
            for (int step = 1; step <= 8; ++step) {
                const int first = step % 2;
                for (const int rank : {first, first + 1})
                    writeStep(files, rank, step, allreduce, std::to_string(first));
            }
            files.call(3, "alone", 20'000, 20'010);
        };
        RankFiles sound;
        RankFiles skewed;
        skewed.setClock(1, -7'200'000'000);
        skewed.setClock(2, 1234);
        write(sound);
        write(skewed);
        const Trace expected = Trace::open(sound.folder());
        const OpenedTrace aligned = openRequestedTrace({{skewed.folder()}, true});
        COMPARE_TEXT(offsetsText(aligned), "0 7200000000 -1234 -");
        COMPARE_TEXT(reportText(aligned, "launches"), reportText(expected, "launches"));
        QCOMPARE(aligned.definitions().duration, expected.definitions().duration);
        COMPARE_TEXT(problemsText(aligned) + problemsText(expected), "");
        VERIFY_CONTAINS(alignmentShortfall(aligned), "rank 3");
        COMPARE_TEXT(problemsText(Trace::open(skewed.folder())), "clock-skew 8");
    }

    void alignmentOfMpiRanksIgnoresAnOddEndAndMendsMessages()
    {
        SmallTrace small(2);
        for (OTF2_TimeStamp step = 1; step <= 5; ++step) {
            writeBarrier(small, 0, 900'000 + step * 100'000, 950'000 + step * 100'000);
            writeBarrier(small, 1, 10'000 + step * 100'000, (step == 2 ? 80'000 : 50'000) + step * 100'000);
        }
        small.send(0, 1, 1'500'000, 8).receive(1, 0, 610'000, 8);
        const OpenedTrace aligned = openRequestedTrace({{small.anchor()}, true});
        COMPARE_TEXT(offsetsText(aligned), "0 900");
        COMPARE_TEXT(problemsText(small.open()), "backward-message 1");
        COMPARE_TEXT(problemsText(aligned), "");
    }

    void withoutCollectivesThereIsNothingToAlignOn()
    {
        SmallTrace small(2);
        small.calls(0, "0+main 10-main").calls(1, "500+main 510-main");
        VERIFY_CONTAINS(alignmentShortfall(openRequestedTrace({{small.anchor()}, true})), "nothing to align on");
    }

    void chosenFilesOfAFolderAreOneTrace()
    {
        RankFiles files;
        for (int rank = 0; rank < 3; ++rank)
            writeStep(files, rank, 1);
        COMPARE_TEXT(pairedSteps(openRequestedTrace({{files.file(2), files.file(0)}})), "1:02");
        SmallTrace other;
        QVERIFY_THROWS_EXCEPTION(Error, openRequestedTrace({{files.file(0), other.anchor()}}));
    }

    void workLaunchedInsideACallIncludesThatOfItsCallees()
    {
        RankFiles files;
        files.call(0, "outer", 0, 100);
        files.call(0, "inner", 20, 40);
        files.kernel(0, "a", 10, 200, 210);
        files.kernel(0, "b", 30, 210, 240);
        files.kernel(0, "c", 100, 240, 300);
        const Trace trace = Trace::open(files.file(0));
        const auto workAt = [&](int microseconds, std::size_t limit) {
            const Call call = queryCallAt(trace, {LocationId{0}}, Nanoseconds(microseconds * 1000)).value();
            const LaunchedWork work = queryLaunchedWork(trace, call.id, limit);
            std::string text = fmt::format("{} {} ", work.count, work.total.count() / 1000);
            for (const Operation& operation : work.first)
                text += trace.definitions()[operation.function].name;
            return text;
        };
        COMPARE_TEXT(workAt(5, 10), "2 40 ab");
        COMPARE_TEXT(workAt(5, 1), "2 40 a");
        COMPARE_TEXT(workAt(25, 10), "1 30 b");
    }
};

WARPLINE_SUITE(collective_instances, CollectiveInstancesTest)

} // namespace warpline::test

#include "collective_instances_test.moc"
