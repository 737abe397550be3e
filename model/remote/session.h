// The answering end of a connection, whatever carries it. Each query runs on a thread of its own.
#pragma once

#include "model/query/query_progress.h"
#include "model/remote/served_trace.h"

#include <list>
#include <thread>

namespace warpline::remote {

class Session {
public:
    enum class Asker : std::uint8_t { Client, FirstRank };

    /// `send` takes a whole message, from any thread.
    Session(ServedTrace& trace, Asker asker, std::function<void(std::string)> send);

    /// Stops the queries, and waits for them.
    ~Session();
    Session(const Session&) = delete;
    Session& operator=(const Session&) = delete;

    /// Takes a message from the other end. One that is malformed is refused.
    void receive(std::string_view message);

    /// To be called a few times a second: reports progress, and returns whether any query is running.
    bool tick();

private:
    struct Running {
        std::uint64_t id;
        std::stop_source stop{};
        ProgressWatch watch{stop.get_token()};
        std::atomic<bool> ended = false;
        std::jthread thread{};
    };

    Reply answer(const Request& request, const std::stop_token& stop) const;
    std::string run(const Request& request, const std::stop_token& stop) const;

    ServedTrace& m_trace;
    Asker m_asker;
    std::function<void(std::string)> m_send;
    std::list<Running> m_running;
};

} // namespace warpline::remote
