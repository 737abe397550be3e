#include "tests/bench/synthetic_trace.h"

#include "model/export/otf2_writer.h"

#include <fmt/format.h>

#include <cmath>
#include <random>

namespace warpline::bench {
namespace {

constexpr OTF2_CommRef syntheticWorld = 0;

/// One rank's events, each a little later than asked for.
struct SyntheticRank {
    std::uint32_t rank;
    OTF2_EvtWriter* out;
    std::mt19937_64 random{rank};
    OTF2_TimeStamp now = 0;
    std::vector<OTF2_RegionRef> stack;

    OTF2_TimeStamp after(std::uint64_t ticks) { return now += ticks + random() % 200; }

    void enter(std::uint64_t ticks, OTF2_RegionRef region)
    {
        OTF2_EvtWriter_Enter(out, nullptr, after(ticks), region);
        stack.push_back(region);
    }

    void leave(std::uint64_t ticks)
    {
        OTF2_EvtWriter_Leave(out, nullptr, after(ticks), stack.back());
        stack.pop_back();
    }
};

void writeRanks(Otf2Writer& writer, std::uint32_t ranks, const std::function<void(SyntheticRank&)>& play)
{
    std::vector<std::uint64_t> world;
    OTF2_TimeStamp last = 0;
    for (std::uint32_t rank = 0; rank < ranks; ++rank) {
        const auto process = writer.addProcess(fmt::format("MPI Rank {}", rank), fmt::format("node{}", rank / 8));
        world.push_back(writer.addThread(process, "Master thread"));
        SyntheticRank own{rank, writer.events(world.back())};
        play(own);
        while (!own.stack.empty())
            own.leave(100);
        last = std::max(last, own.now);
        writer.closeLocation(world.back());
    }
    writer.setRanks(OTF2_PARADIGM_MPI, world);
    writer.addCommunicator("MPI_COMM_WORLD", world);
    writer.finish(0, last);
}

} // namespace

void writeStencilTrace(const std::filesystem::path& folder, std::uint32_t ranks, std::uint64_t events)
{
    constexpr std::uint64_t eventsPerStep = 24;
    constexpr OTF2_TimeStamp period = 100'000;
    // libotf2 clears a whole chunk for each location.
    Otf2Writer writer(folder, "Warpline", 1'000'000'000, ranks > 10'000 ? OTF2_CHUNK_SIZE_MIN : 1 << 20);
    const OTF2_RegionRef step = writer.region("timestep");
    const OTF2_RegionRef halo = writer.region("halo_exchange");
    const OTF2_RegionRef compute = writer.region("compute");
    const OTF2_RegionRef sweep = writer.region("sweep");
    const OTF2_RegionRef send = writer.region("MPI_Send", OTF2_PARADIGM_MPI);
    const OTF2_RegionRef receive = writer.region("MPI_Recv", OTF2_PARADIGM_MPI);
    const OTF2_RegionRef allreduce = writer.region("MPI_Allreduce", OTF2_PARADIGM_MPI);
    writeRanks(writer, ranks, [&](SyntheticRank& own) {
        const std::array neighbours{(own.rank + ranks - 1) % ranks, (own.rank + 1) % ranks};
        own.enter(0, writer.region("main"));
        for (std::uint64_t number = 0; number < events / ranks / eventsPerStep; ++number) {
            const OTF2_TimeStamp begin = own.now = 1000 + number * period;
            own.enter(10, step);
            own.enter(100, halo);
            for (const std::uint32_t side : {0, 1}) {
                own.enter(100, send);
                OTF2_EvtWriter_MpiSend(own.out, nullptr, own.after(100), neighbours[side], syntheticWorld, side, 8192);
                own.leave(900);
            }
            for (const std::uint32_t side : {0, 1}) {
                own.enter(100, receive);
                OTF2_EvtWriter_MpiRecv(own.out, nullptr, own.after(3000), neighbours[1 - side], syntheticWorld, side,
                                       8192);
                own.leave(100);
            }
            own.leave(100);
            own.enter(100, compute);
            own.enter(100, sweep);
            own.leave(35'000 + 30'000 * own.rank / ranks + own.random() % 10'000);
            own.leave(100);
            own.enter(100, allreduce);
            OTF2_EvtWriter_MpiCollectiveBegin(own.out, nullptr, own.after(10));
            own.now = begin + 97'000;
            OTF2_EvtWriter_MpiCollectiveEnd(own.out, nullptr, own.after(10), OTF2_COLLECTIVE_OP_ALLREDUCE,
                                            syntheticWorld, OTF2_COLLECTIVE_ROOT_NONE, 8, 8);
            own.leave(10);
            own.leave(100);
        }
    });
}

void writeBurstyTrace(const std::filesystem::path& folder, std::uint32_t ranks, std::uint64_t events, int functions)
{
    constexpr std::size_t deepest = 24;
    Otf2Writer writer(folder);
    for (int function = 0; function < functions; ++function)
        writer.region(fmt::format("function_{}", function));
    writeRanks(writer, ranks, [&](SyntheticRank& own) {
        std::uniform_real_distribution<double> unit(1e-7, 1);
        for (std::uint64_t written = 0; written < events / ranks; ++written) {
            const auto gap = static_cast<std::uint64_t>(40 / std::pow(unit(own.random), 0.9));
            if (own.random() % deepest >= own.stack.size())
                own.enter(gap, static_cast<OTF2_RegionRef>(std::pow(unit(own.random), 3) * (functions - 1)));
            else
                own.leave(gap);
        }
    });
}

void writeDeepTrace(const std::filesystem::path& folder, std::uint32_t ranks, std::uint64_t events, std::uint32_t depth)
{
    constexpr OTF2_RegionRef functions = 100;
    Otf2Writer writer(folder);
    for (OTF2_RegionRef function = 0; function < functions; ++function)
        writer.region(fmt::format("descend_{}", function));
    const OTF2_RegionRef leaf = writer.region("leaf");
    writeRanks(writer, ranks, [&](SyntheticRank& own) {
        for (std::uint64_t written = 0; written < events / ranks; written += std::uint64_t{4} * depth) {
            while (own.stack.size() < depth) {
                own.enter(10, leaf);
                own.leave(200);
                own.enter(10, own.random() % functions);
            }
            while (!own.stack.empty())
                own.leave(10);
        }
    });
}

void writeWideTrace(const std::filesystem::path& folder, std::uint32_t ranks, std::uint64_t events)
{
    OTF2_Archive* archive = OTF2_Archive_Open(folder.c_str(), "traces", OTF2_FILEMODE_WRITE, 1 << 20, 4 << 20,
                                              OTF2_SUBSTRATE_POSIX, OTF2_COMPRESSION_NONE);
    const OTF2_FlushCallbacks flushing{[](auto...) -> OTF2_FlushType { return OTF2_FLUSH; }, nullptr};
    OTF2_Archive_SetFlushCallbacks(archive, &flushing, nullptr);
    OTF2_Archive_SetSerialCollectiveCallbacks(archive);
    OTF2_Archive_OpenEvtFiles(archive);
    SyntheticRank first{0, OTF2_Archive_GetEvtWriter(archive, 0)};
    const std::uint64_t steps = std::max<std::uint64_t>(events / ranks / 6, 1);
    for (std::uint64_t step = 0; step < steps; ++step) {
        first.enter(100, 0);
        first.leave(50'000);
        first.enter(100, 1);
        OTF2_EvtWriter_MpiCollectiveBegin(first.out, nullptr, first.now);
        OTF2_EvtWriter_MpiCollectiveEnd(first.out, nullptr, first.after(9000), OTF2_COLLECTIVE_OP_ALLREDUCE,
                                        syntheticWorld, OTF2_UNDEFINED_UINT32, 8, 8);
        first.leave(100);
    }
    OTF2_Archive_CloseEvtWriter(archive, first.out);
    OTF2_Archive_CloseEvtFiles(archive);

    OTF2_GlobalDefWriter* out = OTF2_Archive_GetGlobalDefWriter(archive);
    OTF2_GlobalDefWriter_WriteClockProperties(out, 1'000'000'000, 0, first.now, OTF2_UNDEFINED_TIMESTAMP);
    enum Text : std::uint8_t { Compute, Allreduce, Nothing, Thread, World };
    OTF2_StringRef text = 0;
    for (const char* name : {"compute", "MPI_Allreduce", "", "Master thread", "MPI_COMM_WORLD"})
        OTF2_GlobalDefWriter_WriteString(out, text++, name);
    for (const Text name : {Compute, Allreduce}) {
        OTF2_GlobalDefWriter_WriteRegion(out, name, name, name, Nothing, OTF2_REGION_ROLE_FUNCTION,
                                         name == Compute ? OTF2_PARADIGM_USER : OTF2_PARADIGM_MPI,
                                         OTF2_REGION_FLAG_NONE, Nothing, 0, 0);
    }
    OTF2_GlobalDefWriter_WriteSystemTreeNode(out, 0, Nothing, Nothing, OTF2_UNDEFINED_SYSTEM_TREE_NODE);
    std::vector<std::uint64_t> world;
    for (std::uint32_t rank = 0; rank < ranks; ++rank) {
        OTF2_GlobalDefWriter_WriteLocationGroup(out, rank, Nothing, OTF2_LOCATION_GROUP_TYPE_PROCESS, 0,
                                                OTF2_UNDEFINED_LOCATION_GROUP);
        OTF2_GlobalDefWriter_WriteLocation(out, world.emplace_back(rank), Thread, OTF2_LOCATION_TYPE_CPU_THREAD,
                                           6 * steps, rank);
        if (rank > 0)
            copy_file(folder / "traces/0.evt", folder / fmt::format("traces/{}.evt", rank));
    }
    for (const OTF2_GroupType type : {OTF2_GROUP_TYPE_COMM_LOCATIONS, OTF2_GROUP_TYPE_COMM_GROUP}) {
        OTF2_GlobalDefWriter_WriteGroup(out, type == OTF2_GROUP_TYPE_COMM_GROUP, Nothing, type, OTF2_PARADIGM_MPI,
                                        OTF2_GROUP_FLAG_NONE, ranks, world.data());
    }
    OTF2_GlobalDefWriter_WriteComm(out, syntheticWorld, World, 1, OTF2_UNDEFINED_COMM, OTF2_COMM_FLAG_NONE);
    OTF2_Archive_Close(archive);
}

} // namespace warpline::bench
