#include "model/export/otf2_writer.h"
#include "tests/model/random_trace.h"

#include <fmt/format.h>

#include <algorithm>
#include <numeric>

namespace warpline::test {
namespace {

constexpr OTF2_TimeStamp randomTraceEpoch = 1'700'000'000'000'000'000;

class RandomWriter {
public:
    RandomWriter(const std::filesystem::path& folder, unsigned seed)
        : m_writer(folder, "Test", 1'000'000'000, 256 << 10)
        , m_random(seed)
    {
        m_truth.ranks = 2 + seed % 4;
        defineLocations();
        defineCommunicators();
        defineCounterAndFile();
    }

    Truth write(int steps)
    {
        for (std::uint32_t rank = 0; rank < m_truth.ranks; ++rank) {
            enter(master(rank), "main");
            for (int budget = rank == 0 ? 16 * steps : below(steps) >> (2 * rank); budget > 0;)
                compute(m_places[4 * rank + 1], budget);
        }
        for (int step = 0; step < steps; ++step)
            takeStep(below(m_truth.ranks));
        while (!m_pending.empty())
            completeReceive();
        for (std::uint32_t rank = 0; rank < m_truth.ranks; ++rank)
            leave(master(rank));
        for (Place& place : m_places) {
            m_truth.duration = std::max(m_truth.duration, place.last);
            for (std::uint32_t lane = 0; lane < 2; ++lane) {
                if (!place.lanes[lane].empty())
                    m_truth.lanes.push_back({{place.id, lane}, place.rank, std::move(place.lanes[lane])});
            }
        }
        m_writer.finish(randomTraceEpoch, randomTraceEpoch + m_truth.duration);
        return m_truth;
    }

private:
    struct Place {
        LocationId id;
        std::uint32_t rank;
        OTF2_LocationRef reference;
        OTF2_EvtWriter* out;
        Time now = 0;
        Time last = 0; ///< Of its latest record.
        std::array<std::vector<TrueCall>, 2> lanes;
        std::vector<std::size_t> stack;
    };
    struct Team {
        std::string name;
        OTF2_CommRef reference;
        std::vector<std::uint64_t> members;
        std::vector<std::uint64_t> peers; ///< The other side of an inter-communicator, else the members again.
    };
    struct PendingReceive {
        std::size_t message;
        OTF2_CommRef communicator;
        std::uint32_t peer;
    };

    std::uint32_t below(std::size_t limit) { return m_random() % limit; }
    Place& master(std::size_t rank) { return m_places[4 * rank]; }

    static OTF2_TimeStamp stamp(Place& place, Time time)
    {
        place.last = time;
        return randomTraceEpoch + time;
    }
    static OTF2_TimeStamp stamp(Place& place) { return stamp(place, place.now); }

    /// A quarter of all steps take no time, and a few take very long.
    void pass(Place& place) { place.now += below(4) == 0 ? 0 : below(300) == 0 ? below(40'000) : below(60); }

    void defineLocations()
    {
        std::vector<OTF2_LocationRef> masters;
        for (std::uint32_t rank = 0; rank < m_truth.ranks; ++rank)
            m_writer.addProcess(fmt::format("MPI Rank {}", rank), fmt::format("node{}", rank / 2));
        for (std::uint32_t rank = 0; rank < m_truth.ranks; ++rank) {
            for (const OTF2_LocationRef reference :
                 {m_writer.addThread(rank, "Master thread"), m_writer.addThread(rank, "OMP thread 1"),
                  m_writer.addStream(rank, 0, "CUDA[0:7]"), m_writer.addStream(rank, 0, "CUDA[0:8]")})
                m_places.push_back(
                    {static_cast<LocationId>(m_places.size()), rank, reference, m_writer.events(reference)});
            masters.push_back(master(rank).reference);
        }
        m_writer.setRanks(OTF2_PARADIGM_MPI, masters);
        std::vector<std::uint64_t> all(m_places.size());
        std::iota(all.begin(), all.end(), 0);
        m_writer.setRanks(OTF2_PARADIGM_CUDA, all);
        m_window = m_writer.addWindow("CUDA_WINDOW", m_writer.addCommunicator("CUDA_GROUP", all, OTF2_PARADIGM_CUDA));
    }

    void defineCommunicators()
    {
        std::vector<std::uint64_t> world(m_truth.ranks);
        std::iota(world.begin(), world.end(), 0);
        const std::vector<std::uint64_t> reversed(world.rbegin(), world.rend() - (m_truth.ranks > 2 ? 1 : 0));
        const std::vector<std::uint64_t> low(world.begin(), world.begin() + m_truth.ranks / 2);
        const std::vector<std::uint64_t> high(world.begin() + m_truth.ranks / 2, world.end());
        m_teams.push_back({"MPI_COMM_WORLD", m_writer.addCommunicator("MPI_COMM_WORLD", world), world, world});
        m_teams.push_back({"reversed", m_writer.addCommunicator("reversed", reversed), reversed, reversed});
        const OTF2_CommRef bridge = m_writer.addInterCommunicator("bridge", low, high);
        m_teams.push_back({"bridge", bridge, low, high});
        m_teams.push_back({"bridge", bridge, high, low});
    }

    void defineCounterAndFile()
    {
        m_writer.define([power = m_writer.string("power"), watt = m_writer.string("W"),
                         file = m_writer.string("field.dat"),
                         posix = m_writer.string("POSIX")](OTF2_GlobalDefWriter* out) {
            const OTF2_MetricMemberRef member = 0;
            OTF2_GlobalDefWriter_WriteMetricMember(out, member, power, power, OTF2_METRIC_TYPE_OTHER,
                                                   OTF2_METRIC_ABSOLUTE_POINT, OTF2_TYPE_DOUBLE, OTF2_BASE_DECIMAL, 0,
                                                   watt);
            OTF2_GlobalDefWriter_WriteMetricClass(out, 0, 1, &member, OTF2_METRIC_ASYNCHRONOUS, OTF2_RECORDER_KIND_CPU);
            OTF2_GlobalDefWriter_WriteIoParadigm(out, 0, posix, posix, OTF2_IO_PARADIGM_CLASS_SERIAL,
                                                 OTF2_IO_PARADIGM_FLAG_OS, 0, nullptr, nullptr, nullptr);
            OTF2_GlobalDefWriter_WriteIoRegularFile(out, 0, file, 0);
            OTF2_GlobalDefWriter_WriteIoHandle(out, 0, file, 0, 0, OTF2_IO_HANDLE_FLAG_NONE, OTF2_UNDEFINED_COMM,
                                               OTF2_UNDEFINED_IO_HANDLE);
        });
    }

    OTF2_RegionRef region(const std::string& name)
    {
        if (name.starts_with("cuda"))
            return m_writer.region(name, OTF2_PARADIGM_CUDA, OTF2_REGION_ROLE_WRAPPER, "CUDART");
        if (name.starts_with("kernel"))
            return m_writer.region(name, OTF2_PARADIGM_CUDA, OTF2_REGION_ROLE_FUNCTION, "CUDA_KERNEL");
        return m_writer.region(name,
                               name.starts_with("MPI")       ? OTF2_PARADIGM_MPI
                                   : name.starts_with("omp") ? OTF2_PARADIGM_OPENMP
                                                             : OTF2_PARADIGM_USER);
    }

    void enter(Place& place, const std::string& name, OTF2_AttributeList* attributes = nullptr)
    {
        OTF2_EvtWriter_Enter(place.out, attributes, stamp(place), region(name));
        place.lanes[0].push_back({name, place.now, 0, static_cast<std::uint32_t>(place.stack.size())});
        place.stack.push_back(place.lanes[0].size() - 1);
    }

    TrueCall leave(Place& place)
    {
        TrueCall& call = place.lanes[0][place.stack.back()];
        place.stack.pop_back();
        call.end = place.now;
        OTF2_EvtWriter_Leave(place.out, nullptr, stamp(place), region(call.function));
        pass(place);
        return call;
    }

    /// A random tree of calls to few functions, so that they recur.
    void compute(Place& place, int& budget)
    {
        --budget;
        enter(place, fmt::format("{}{}", below(3) == 0 ? "omp" : "work", below(4)));
        pass(place);
        while (budget > 0 && place.stack.size() < 40 && below(100) < 48)
            compute(place, budget);
        leave(place);
    }

    void takeStep(std::uint32_t rank)
    {
        int budget = 6;
        switch (below(12)) {
        case 0:
            return collective();
        case 1:
            return copy(rank);
        case 2:
        case 3:
            return launch(rank);
        case 4:
            return sampleAndWrite(master(rank));
        case 5:
        case 6:
            return compute(master(rank), budget);
        case 7:
        case 8:
            return completeReceive();
        default:
            return send();
        }
    }

    void send()
    {
        const Team& team = m_teams[below(m_teams.size())];
        const std::uint32_t from = below(team.members.size());
        const std::uint32_t to = below(team.peers.size());
        Place& sender = master(team.members[from]);
        Place& receiver = master(team.peers[to]);
        const std::size_t request = m_truth.messages.size();
        TrueMessage& message
            = m_truth.messages.emplace_back(TrueMessage{sender.rank, receiver.rank, team.name, below(2), request + 1});

        const bool blocking = below(2) == 0;
        enter(sender, blocking ? "MPI_Send" : "MPI_Isend");
        pass(sender);
        message.sent = sender.now;
        if (blocking)
            OTF2_EvtWriter_MpiSend(sender.out, nullptr, stamp(sender), to, team.reference, message.tag, message.bytes);
        else
            OTF2_EvtWriter_MpiIsend(sender.out, nullptr, stamp(sender), to, team.reference, message.tag, message.bytes,
                                    2 * request + 1);
        message.sendCall = leave(sender);
        if (!blocking) {
            enter(sender, "MPI_Test");
            OTF2_EvtWriter_MpiIsendComplete(sender.out, nullptr, stamp(sender), 2 * request + 1);
            leave(sender);
        }

        if (below(2) == 0) {
            enter(receiver, "MPI_Irecv");
            OTF2_EvtWriter_MpiIrecvRequest(receiver.out, nullptr, stamp(receiver), 2 * request);
            message.postCall = leave(receiver);
            m_pending.push_back({request, team.reference, from});
        } else {
            enter(receiver, "MPI_Recv");
            message.received = receiver.now = std::max(receiver.now, message.sent + below(50));
            OTF2_EvtWriter_MpiRecv(receiver.out, nullptr, stamp(receiver), from, team.reference, message.tag,
                                   message.bytes);
            message.postCall = message.receiveCall = leave(receiver);
        }
    }

    /// In any order, which must not change what matches what.
    void completeReceive()
    {
        if (m_pending.empty())
            return;
        std::swap(m_pending[below(m_pending.size())], m_pending.back());
        const PendingReceive pending = m_pending.back();
        m_pending.pop_back();
        TrueMessage& message = m_truth.messages[pending.message];
        Place& receiver = master(message.receiver);
        enter(receiver, "MPI_Wait");
        message.received = receiver.now = std::max(receiver.now, message.sent + below(50));
        OTF2_EvtWriter_MpiIrecv(receiver.out, nullptr, stamp(receiver), pending.peer, pending.communicator, message.tag,
                                message.bytes, 2 * pending.message);
        message.receiveCall = leave(receiver);
    }

    void collective()
    {
        const Team& team = m_teams[below(2)];
        const bool barrier = below(2) == 0;
        const std::size_t instance = m_truth.collectives.size();
        for (const std::uint64_t rank : team.members) {
            Place& place = master(rank);
            const std::uint64_t bytes = barrier ? 0 : below(1000);
            enter(place, barrier ? "MPI_Barrier" : "MPI_Allreduce");
            OTF2_EvtWriter_MpiCollectiveBegin(place.out, nullptr, stamp(place));
            pass(place);
            OTF2_EvtWriter_MpiCollectiveEnd(place.out, nullptr, stamp(place),
                                            barrier ? OTF2_COLLECTIVE_OP_BARRIER : OTF2_COLLECTIVE_OP_ALLREDUCE,
                                            team.reference, OTF2_COLLECTIVE_ROOT_NONE, bytes, 2 * bytes);
            m_truth.collectives.push_back(
                {place.rank, barrier ? "barrier" : "allreduce", team.name, instance, bytes, leave(place)});
        }
    }

    Place& nextStream(std::uint32_t rank)
    {
        Place& stream = m_places[4 * rank + 2 + below(2)];
        stream.now = std::max(stream.now, master(rank).now) + 1 + below(30);
        return stream;
    }

    /// One kernel, or two that overlap: the second ends before or after the first.
    void launch(std::uint32_t rank)
    {
        Place& stream = nextStream(rank);
        const std::uint32_t name = below(4);
        std::vector<TrueOperation> kernels;
        for (std::uint32_t lane = 0, count = below(4) == 0 ? 2 : 1; lane < count; ++lane) {
            OTF2_AttributeList* attributes = OTF2_AttributeList_New();
            OTF2_AttributeList_AddLocationRef(attributes, m_writer.attribute("CUDA_STREAM_REF", OTF2_TYPE_LOCATION),
                                              stream.reference);
            enter(master(rank), "cudaLaunchKernel", attributes);
            OTF2_AttributeList_Delete(attributes);
            pass(master(rank));
            const TrueCall launchCall = leave(master(rank));
            kernels.push_back({{stream.id, lane},
                               rank,
                               {fmt::format("kernel{}", name + lane)},
                               Direction::Unknown,
                               1 + below(500),
                               launchCall.start,
                               launchCall});
        }
        stream.now = std::max(stream.now, master(rank).now);
        for (TrueOperation& kernel : kernels) {
            kernel.call.start = stream.now;
            OTF2_EvtWriter_Enter(stream.out, nullptr, stamp(stream), region(kernel.call.function));
            OTF2_EvtWriter_ParameterUnsignedInt(stream.out, nullptr, stamp(stream),
                                                m_writer.parameter("blocks per grid", OTF2_PARAMETER_TYPE_UINT64),
                                                kernel.amount);
            stream.now += 1 + below(100);
        }
        if (below(2) == 0)
            std::ranges::reverse(kernels);
        for (TrueOperation& kernel : kernels) {
            kernel.call.end = stream.now += 1 + below(100);
            OTF2_EvtWriter_Leave(stream.out, nullptr, stamp(stream), region(kernel.call.function));
            stream.lanes[kernel.lane.number].push_back(kernel.call);
            m_truth.operations.push_back(kernel);
        }
    }

    void copy(std::uint32_t rank)
    {
        Place& stream = nextStream(rank);
        const Direction direction = below(2) == 0 ? Direction::HtoD : Direction::DtoH;
        const TrueCall call{std::string(directionName(direction)), stream.now, stream.now + 1 + below(200)};
        const std::uint64_t bytes = below(1 << 30);
        (direction == Direction::HtoD ? OTF2_EvtWriter_RmaGet : OTF2_EvtWriter_RmaPut)(
            stream.out, nullptr, stamp(stream), m_window, 4 * rank, bytes, 42);
        stream.now = call.end;
        OTF2_EvtWriter_RmaOpCompleteBlocking(stream.out, nullptr, stamp(stream), m_window, 42);
        stream.lanes[0].push_back(call);
        m_truth.operations.push_back({{stream.id, 0}, rank, call, direction, bytes});
    }

    void sampleAndWrite(Place& place)
    {
        const OTF2_Type type = OTF2_TYPE_DOUBLE;
        const OTF2_MetricValue value{.floating_point = below(4000) / 4.0 - 100};
        OTF2_EvtWriter_Metric(place.out, nullptr, stamp(place), 0, 1, &type, &value);
        m_truth.samples.push_back({place.id, place.rank, place.now, value.floating_point});

        const bool reads = below(2) == 0;
        const std::uint64_t moved = below(4096);
        enter(place, "checkpoint");
        OTF2_EvtWriter_IoOperationBegin(place.out, nullptr, stamp(place), 0,
                                        reads ? OTF2_IO_OPERATION_MODE_READ : OTF2_IO_OPERATION_MODE_WRITE,
                                        OTF2_IO_OPERATION_FLAG_NONE, 4096, 1);
        pass(place);
        OTF2_EvtWriter_IoOperationComplete(place.out, nullptr, stamp(place), 0, moved, 1);
        m_truth.io.push_back(
            {place.rank, reads ? "read" : "write", "field.dat", m_truth.io.size(), moved, leave(place)});
    }

    Otf2Writer m_writer;
    std::mt19937 m_random;
    Truth m_truth;
    std::vector<Place> m_places;
    std::vector<Team> m_teams;
    std::vector<PendingReceive> m_pending;
    OTF2_RmaWinRef m_window = 0;
};

} // namespace

Truth writeRandomTrace(const std::filesystem::path& folder, unsigned seed, int steps)
{
    return RandomWriter(folder, seed).write(steps);
}

} // namespace warpline::test
