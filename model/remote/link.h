// The asking end of a connection, whatever carries it. Any number of threads ask at once.
#pragma once

#include "model/remote/protocol.h"
#include "model/trace/errors.h"

#include <condition_variable>
#include <deque>
#include <functional>
#include <mutex>

namespace warpline::remote {

class Link {
public:
    /// `send` takes a whole message, from any thread.
    explicit Link(std::function<void(std::string)> send);

    /// Takes a message from the other end. It waits while a visitor is far behind. Throws MalformedBytes.
    void receive(std::string_view message);

    /// From now on, every call throws LinkLost with this text.
    void lose(const std::string& cause);
    std::optional<std::string> loss();

    /// One query. If it is destroyed before its end, the query is stopped.
    class Call {
    public:
        Call(Link& link, Request request);
        ~Call();
        Call(const Call&) = delete;
        Call& operator=(const Call&) = delete;

        /// The next reply of Progress, Rows or Done. Throws what the query threw, Cancelled or LinkLost.
        Reply next(const std::stop_token& stop);

    private:
        Link& m_link;
        std::uint64_t m_id = 0;
        bool m_ended = false;
    };

private:
    std::function<void(std::string)> m_send;
    std::mutex m_mutex;
    std::condition_variable_any m_changed;
    std::map<std::uint64_t, std::deque<Reply>> m_replies; ///< Of the calls that live.
    std::uint64_t m_lastId = 0;
    std::optional<std::string> m_loss;
};

} // namespace warpline::remote
