// The ranks of a server, over MPI. A blocking MPI call keeps a core busy, so they poll, and sleep when nothing moves.
#pragma once

#include "model/remote/server.h"

#include <mpi.h>

#include <condition_variable>
#include <list>
#include <mutex>

namespace warpline {

class MpiRanks : public remote::Ranks {
public:
    MpiRanks();

    /// Aborts the job unless the ranks have ended in step.
    ~MpiRanks() override;
    MpiRanks(const MpiRanks&) = delete;
    MpiRanks& operator=(const MpiRanks&) = delete;

    /// Before any thread is started. Throws Error, and fails the other ranks, if the MPI forbids threads.
    void requireThreads();

    std::size_t member() const override { return m_rank; }
    std::size_t size() const override { return m_size; }
    std::string meet(std::string own, const Combine& combine) override;
    void fail(const std::string& cause) override;
    void send(std::size_t to, std::string message) override;
    void deliver(const Receive& receive) override;
    void close() override;

private:
    enum Tag : std::uint8_t { QueryTag, MeetingTag, FailureTag };

    struct Letter {
        int peer;
        int tag;
        std::string bytes;
    };

    struct Sending {
        Letter letter;
        MPI_Request request = MPI_REQUEST_NULL;
    };

    std::string meetWith(Letter own, const Combine& combine);
    void post(Letter letter);
    void finishSends();
    std::optional<Letter> take(int from, int tag);
    Letter await(int from);
    void rest();

    int m_rank = 0;
    int m_size = 1;
    bool m_allowsThreads = false;
    bool m_ended = false;
    std::chrono::steady_clock::time_point m_lastTraffic;
    std::list<Sending> m_sending;
    std::mutex m_mutex;
    std::condition_variable m_queued;
    std::vector<Letter> m_queue;
};

} // namespace warpline
