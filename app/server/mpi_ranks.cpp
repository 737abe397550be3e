#include "app/server/mpi_ranks.h"

#include <fmt/core.h>

#include <algorithm>
#include <climits>
#include <utility>

namespace warpline {
namespace {

constexpr std::chrono::microseconds shortestRest{50};
constexpr std::chrono::microseconds longestRest{4000};

} // namespace

MpiRanks::MpiRanks()
{
    int provided = 0;
    MPI_Init_thread(nullptr, nullptr, MPI_THREAD_FUNNELED, &provided);
    m_allowsThreads = provided >= MPI_THREAD_FUNNELED;
    MPI_Comm_rank(MPI_COMM_WORLD, &m_rank);
    MPI_Comm_size(MPI_COMM_WORLD, &m_size);
}

MpiRanks::~MpiRanks()
{
    if (!m_ended && m_size > 1)
        MPI_Abort(MPI_COMM_WORLD, 2);
    MPI_Finalize();
}

void MpiRanks::requireThreads()
{
    if (m_allowsThreads)
        return;
    const std::string cause = "This MPI allows no threads in a rank (MPI_THREAD_FUNNELED). Use one that does, or run "
                              "`warpline serve` without a launcher.";
    fail(cause);
    throw Error(cause);
}

void MpiRanks::post(Letter letter)
{
    if (letter.bytes.size() > INT_MAX)
        throw Error("A message between the server's ranks is over 2 GiB. Use more ranks.");
    Sending& sending = m_sending.emplace_back(Sending{std::move(letter)});
    const Letter& own = sending.letter;
    // Synchronous, so that a send that is complete has been taken. close() relies on that.
    MPI_Issend(own.bytes.data(), static_cast<int>(own.bytes.size()), MPI_BYTE, own.peer, own.tag, MPI_COMM_WORLD,
               &sending.request);
    m_lastTraffic = std::chrono::steady_clock::now();
}

void MpiRanks::finishSends()
{
    m_sending.remove_if([](Sending& sending) {
        int done = 0;
        MPI_Test(&sending.request, &done, MPI_STATUS_IGNORE);
        return done != 0;
    });
}

std::optional<MpiRanks::Letter> MpiRanks::take(int from, int tag)
{
    int found = 0;
    MPI_Status status;
    // A probe that finds nothing may be what brings a message in.
    for (int tries = 0; tries < 2 && !found; ++tries)
        MPI_Iprobe(from, tag, MPI_COMM_WORLD, &found, &status);
    if (!found)
        return std::nullopt;
    int size = 0;
    MPI_Get_count(&status, MPI_BYTE, &size);
    Letter letter{status.MPI_SOURCE, status.MPI_TAG, std::string(size, '\0')};
    MPI_Recv(letter.bytes.data(), size, MPI_BYTE, letter.peer, letter.tag, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    m_lastTraffic = std::chrono::steady_clock::now();
    return letter;
}

void MpiRanks::rest()
{
    finishSends();
    const auto quiet = std::chrono::ceil<std::chrono::microseconds>(std::chrono::steady_clock::now() - m_lastTraffic);
    std::unique_lock lock(m_mutex);
    m_queued.wait_for(lock, std::clamp(quiet / 32, shortestRest, longestRest), [&] { return !m_queue.empty(); });
}

MpiRanks::Letter MpiRanks::await(int from)
{
    for (;; rest()) {
        if (std::optional<Letter> letter = take(from, MPI_ANY_TAG))
            return std::move(*letter);
    }
}

std::string MpiRanks::meetWith(Letter own, const Combine& combine)
{
    Letter answer = std::move(own);
    if (leads()) {
        std::vector<std::string> all{answer.bytes};
        for (int rank = 1; rank < m_size; ++rank) {
            Letter letter = await(rank);
            if (letter.tag == FailureTag && answer.tag != FailureTag) {
                answer.tag = FailureTag;
                answer.bytes = fmt::format("On rank {} of the server: {}. All its ranks must see the same trace and "
                                           "the same WARPLINE_CACHE_DIR.",
                                           rank, letter.bytes.substr(0, letter.bytes.find_last_not_of('.') + 1));
            }
            all.push_back(std::move(letter.bytes));
        }
        if (answer.tag != FailureTag)
            answer.bytes = combine(std::move(all));
        for (answer.peer = 1; answer.peer < m_size; ++answer.peer)
            post(answer);
    } else {
        post(answer);
        answer = await(0);
    }
    for (finishSends(); !m_sending.empty();)
        rest();
    m_ended = answer.tag == FailureTag;
    if (m_ended)
        throw Error(answer.bytes);
    return std::move(answer.bytes);
}

std::string MpiRanks::meet(std::string own, const Combine& combine)
{
    // A failure in `combine` leaves no meeting to tell the others in.
    const auto combineOrFail = [&](std::vector<std::string> all) {
        try {
            return combine(std::move(all));
        } catch (const std::exception& error) {
            fmt::print(stderr, "warpline: {}\n", error.what());
            MPI_Abort(MPI_COMM_WORLD, 2);
            throw;
        }
    };
    return meetWith({0, MeetingTag, std::move(own)}, combineOrFail);
}

void MpiRanks::fail(const std::string& cause)
try {
    if (!m_ended)
        meetWith({0, FailureTag, cause}, {});
} catch (const Error&) {
    // It is the caller's own failure.
}

void MpiRanks::send(std::size_t to, std::string message)
{
    const std::scoped_lock lock(m_mutex);
    m_queue.push_back({static_cast<int>(to), QueryTag, std::move(message)});
    m_queued.notify_one();
}

void MpiRanks::deliver(const Receive& receive)
{
    std::unique_lock lock(m_mutex);
    std::vector<Letter> queue = std::exchange(m_queue, {});
    lock.unlock();
    for (Letter& letter : queue)
        post(std::move(letter));
    if (const std::optional<Letter> letter = take(MPI_ANY_SOURCE, QueryTag))
        receive(letter->peer, letter->bytes);
    else
        rest();
}

void MpiRanks::close()
{
    const Receive discard = [](std::size_t /*from*/, std::string_view /*message*/) {};
    do
        deliver(discard);
    while (!m_sending.empty());
    MPI_Request barrier = MPI_REQUEST_NULL;
    MPI_Ibarrier(MPI_COMM_WORLD, &barrier);
    for (int done = 0; !done; MPI_Test(&barrier, &done, MPI_STATUS_IGNORE))
        deliver(discard);
    m_ended = true;
}

} // namespace warpline
