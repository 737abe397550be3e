// A server in this process, over a link that can be slow or break.
#pragma once

#include "model/remote/client.h"
#include "model/remote/door.h"

#include <sys/socket.h>
#include <unistd.h>

#include <deque>

namespace warpline::test {

/// Copies bytes from one socket to another, each `delay` late, until either ends.
inline void copyLate(const remote::Descriptor& from, const remote::Descriptor& to, std::chrono::milliseconds delay)
{
    using Clock = std::chrono::steady_clock;
    std::deque<std::pair<Clock::time_point, std::string>> onTheWay;
    for (std::string bytes(1 << 16, '\0');;) {
        if (from.awaitInput(std::chrono::milliseconds(onTheWay.empty() ? 100 : 1))) {
            const ssize_t size = ::read(from.number(), bytes.data(), bytes.size());
            if (size <= 0)
                break;
            onTheWay.emplace_back(Clock::now() + delay, bytes.substr(0, size));
        }
        for (; !onTheWay.empty() && onTheWay.front().first <= Clock::now(); onTheWay.pop_front())
            ::send(to.number(), onTheWay.front().second.data(), onTheWay.front().second.size(), MSG_NOSIGNAL);
    }
    ::shutdown(to.number(), SHUT_RDWR);
}

class LocalServer {
public:
    explicit LocalServer(const Trace& trace, std::chrono::milliseconds roundTrip = {})
        : m_socket(std::move(m_far.first))
    {
        m_served.setOpened({trace});
        m_threads = {std::jthread([this] { remote::serveClient(m_socket, m_served, [] {}); }),
                     std::jthread([this, roundTrip] { copyLate(m_near.first, m_far.second, roundTrip / 2); }),
                     std::jthread([this, roundTrip] { copyLate(m_far.second, m_near.first, roundTrip / 2); })};
    }

    ~LocalServer() { breakLink(); }
    LocalServer(const LocalServer&) = delete;
    LocalServer& operator=(const LocalServer&) = delete;

    /// One of these two, and only once.
    remote::Descriptor takeClientEnd() { return std::move(m_near.second); }
    Trace connect() { return remote::openServedTrace(takeClientEnd()); }

    void breakLink()
    {
        m_socket.shutDown();
        ::shutdown(m_near.first.number(), SHUT_RDWR);
    }

private:
    std::pair<remote::Descriptor, remote::Descriptor> m_near = remote::socketPair();
    std::pair<remote::Descriptor, remote::Descriptor> m_far = remote::socketPair();
    remote::ServedTrace m_served;
    remote::FrameSocket m_socket;
    std::array<std::jthread, 3> m_threads;
};

} // namespace warpline::test
