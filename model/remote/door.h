// Where a server's clients come in: a socket in a folder that only its owner can enter.
#pragma once

#include "model/remote/announcement.h"
#include "model/remote/served_trace.h"
#include "model/remote/socket.h"

#include <list>
#include <thread>

namespace warpline::remote {

/// Answers one client until it leaves or the socket is shut down. `working` is called while it has queries running.
void serveClient(FrameSocket& socket, ServedTrace& trace, const std::function<void()>& working);

class Door {
public:
    /// Listens, and announces that. Throws Error.
    Door(ServedTrace& trace, Announcement announcement, const std::string& host);
    ~Door();
    Door(const Door&) = delete;
    Door& operator=(const Door&) = delete;

    const Whereabouts& whereabouts() const { return m_whereabouts; }

    /// Lets clients in until `shouldClose`, which is told how long none has asked anything, or until the trace fails.
    void attend(const std::function<bool(std::chrono::steady_clock::duration idle)>& shouldClose);

private:
    struct PrivateFolder {
        PrivateFolder();
        ~PrivateFolder();
        PrivateFolder(const PrivateFolder&) = delete;
        PrivateFolder& operator=(const PrivateFolder&) = delete;

        std::string path;
    };

    struct Client {
        explicit Client(Descriptor descriptor)
            : socket(std::move(descriptor))
        {
        }

        FrameSocket socket;
        std::atomic<bool> left = false;
        std::jthread thread{};
    };

    void admit(std::chrono::milliseconds patience);

    ServedTrace& m_trace;
    Announcement m_announcement;
    PrivateFolder m_folder;
    Whereabouts m_whereabouts;
    Descriptor m_listener;
    std::atomic<std::chrono::steady_clock::time_point> m_lastWork = std::chrono::steady_clock::now();
    std::list<Client> m_clients;
};

} // namespace warpline::remote
