// Writes the bundled example to the folder given: a simulated Jacobi solver on four ranks, each with a GPU. It swaps
// halos while the interior is computed. Rank 2 has more rows than the others, so they wait for it.
#include "resources/example/rank.h"

#include <fmt/format.h>

#include <algorithm>

namespace warpline::example {
namespace {

constexpr std::uint32_t rankCount = 4;
constexpr int iterations = 24;
constexpr int iterationsPerNorm = 4;
constexpr std::uint64_t haloBytes = 1 << 20;
constexpr std::uint64_t gridBytes = 24 << 20;
constexpr Time networkTime = 95'000;

/// Plays each step on all ranks before the next, so that a rank knows when its partners were ready.
class Jacobi {
public:
    explicit Jacobi(Otf2Writer& writer)
    {
        for (std::uint32_t rank = 0; rank < rankCount; ++rank)
            writer.addProcess(fmt::format("MPI Rank {}", rank), fmt::format("generated-node-{}", rank / 2));
        std::vector<OTF2_LocationRef> hosts;
        std::vector<OTF2_LocationRef> all;
        for (std::uint32_t rank = 0; rank < rankCount; ++rank) {
            const auto& locations = m_ranks.emplace_back(writer, rank, rank % 2).locations();
            hosts.push_back(locations[0]);
            all.insert(all.end(), locations.begin(), locations.end());
        }
        writer.setRanks(OTF2_PARADIGM_MPI, hosts);
        m_world = writer.addCommunicator("MPI_COMM_WORLD", {0, 1, 2, 3});
        writer.setRanks(OTF2_PARADIGM_CUDA, all);
        for (std::uint64_t rank = 0; rank < rankCount; ++rank) {
            const OTF2_CommRef group
                = writer.addCommunicator("CUDA_GROUP", {3 * rank, 3 * rank + 1, 3 * rank + 2}, OTF2_PARADIGM_CUDA);
            m_ranks[rank].setCopyWindow(writer.addWindow("CUDA_WINDOW", group), 0);
        }
    }

    /// Returns the time at which the last rank ends.
    Time run()
    {
        setUp();
        for (int iteration = 1; iteration <= iterations; ++iteration) {
            startSweep();
            exchangeHalos();
            if (iteration % iterationsPerNorm == 0)
                checkConvergence();
        }
        tearDown();
        return latest();
    }

private:
    Time latest() const { return std::ranges::max_element(m_ranks, {}, &Rank::now)->now(); }

    static std::vector<std::uint32_t> neighbours(std::uint32_t rank)
    {
        std::vector<std::uint32_t> found;
        if (rank > 0)
            found.push_back(rank - 1);
        if (rank + 1 < rankCount)
            found.push_back(rank + 1);
        return found;
    }

    void collective(const std::string& function, OTF2_CollectiveOp operation, std::uint64_t bytes)
    {
        const Time allArrived = latest();
        for (Rank& rank : m_ranks) {
            rank.enter(function);
            OTF2_EvtWriter_MpiCollectiveBegin(rank.host(), nullptr, rank.now());
            rank.spend(24'000, allArrived);
            OTF2_EvtWriter_MpiCollectiveEnd(rank.host(), nullptr, rank.now(), operation, m_world,
                                            OTF2_COLLECTIVE_ROOT_NONE, bytes, bytes);
            rank.leave();
        }
    }

    void setUp()
    {
        for (Rank& rank : m_ranks) {
            rank.enter("main");
            rank.call("MPI_Init", 1'100'000);
            rank.enter("set_up_grid");
            rank.call("cudaMalloc", 240'000);
            rank.call("cudaMalloc", 180'000);
            rank.call("fill_initial_values", 900'000);
            rank.copy(Stream::Compute, Toward::Device, gridBytes);
            rank.launch(Stream::Compute, {"apply_boundary(double*, int, int)", 64, 256, 16, 0}, 40'000);
            rank.synchronize(Stream::Compute);
            rank.leave();
        }
        collective("MPI_Barrier", OTF2_COLLECTIVE_OP_BARRIER, 0);
        for (Rank& rank : m_ranks)
            rank.enter("solve");
    }

    void startSweep()
    {
        for (std::uint32_t number = 0; number < rankCount; ++number) {
            Rank& rank = m_ranks[number];
            const std::uint64_t blocks = number == 2 ? 16'384 : 12'288;
            rank.enter("sweep");
            rank.launch(Stream::Halo, {"jacobi_edges(double const*, double*, int)", 1'024, 256, 26, 0}, 70'000);
            rank.launch(Stream::Compute, {"jacobi_interior(double const*, double*, int, int)", blocks, 256, 32, 2'592},
                        blocks * 62);
            for (std::size_t halo = 0; halo < neighbours(number).size(); ++halo)
                rank.copy(Stream::Halo, Toward::Host, haloBytes);
            rank.synchronize(Stream::Halo);
        }
    }

    void exchangeHalos()
    {
        // A receive's request is its peer's rank; a send's lies above those.
        std::array<Time, rankCount> sent{};
        for (std::uint32_t number = 0; number < rankCount; ++number) {
            Rank& rank = m_ranks[number];
            rank.enter("exchange_halos");
            for (const std::uint32_t peer : neighbours(number)) {
                rank.enter("MPI_Irecv");
                OTF2_EvtWriter_MpiIrecvRequest(rank.host(), nullptr, rank.now(), peer);
                rank.spend(2'000);
                rank.leave();
                rank.enter("MPI_Isend");
                OTF2_EvtWriter_MpiIsend(rank.host(), nullptr, rank.now(), peer, m_world, 0, haloBytes,
                                        rankCount + peer);
                rank.spend(6'000);
                rank.leave();
            }
            sent[number] = rank.now();
        }
        for (std::uint32_t number = 0; number < rankCount; ++number) {
            Rank& rank = m_ranks[number];
            rank.enter("MPI_Waitall");
            for (const std::uint32_t peer : neighbours(number)) {
                rank.spend(networkTime, sent[peer]);
                OTF2_EvtWriter_MpiIrecv(rank.host(), nullptr, rank.now(), peer, m_world, 0, haloBytes, peer);
                OTF2_EvtWriter_MpiIsendComplete(rank.host(), nullptr, rank.now(), rankCount + peer);
            }
            rank.leave();
            for (std::size_t halo = 0; halo < neighbours(number).size(); ++halo)
                rank.copy(Stream::Halo, Toward::Device, haloBytes);
            rank.leave();
            rank.synchronize(Stream::Halo);
            rank.synchronize(Stream::Compute);
            rank.leave();
        }
    }

    void checkConvergence()
    {
        for (Rank& rank : m_ranks) {
            rank.enter("check_convergence");
            rank.launch(Stream::Compute,
                        {"residual_norm(double const*, double const*, double*)", 3'072, 512, 20, 4'096}, 210'000);
            rank.copy(Stream::Compute, Toward::Host, sizeof(double));
            rank.synchronize(Stream::Compute);
        }
        collective("MPI_Allreduce", OTF2_COLLECTIVE_OP_ALLREDUCE, sizeof(double));
        for (Rank& rank : m_ranks)
            rank.leave();
    }

    void tearDown()
    {
        for (Rank& rank : m_ranks) {
            rank.leave();
            rank.enter("collect_result");
            rank.copy(Stream::Compute, Toward::Host, gridBytes);
            rank.synchronize(Stream::Compute);
            rank.call("cudaFree", 150'000);
            rank.leave();
            rank.call("MPI_Finalize", 500'000);
            rank.leave();
        }
    }

    std::vector<Rank> m_ranks;
    OTF2_CommRef m_world = OTF2_UNDEFINED_COMM;
};

} // namespace
} // namespace warpline::example

int main(int argc, char** argv)
{
    try {
        if (argc != 2)
            throw std::invalid_argument("Usage: warpline_make_example FOLDER");
        warpline::Otf2Writer writer(argv[1], "Warpline's generated example (simulated, not measured)");
        writer.finish(0, warpline::example::Jacobi(writer).run());
        return 0;
    } catch (const std::exception& error) {
        std::fprintf(stderr, "%s\n", error.what());
        return 2;
    }
}
