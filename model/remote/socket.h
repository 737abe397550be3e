// Unix stream sockets, and the frames that go through them.
#pragma once

#include <atomic>
#include <chrono>
#include <filesystem>
#include <mutex>
#include <optional>

namespace warpline::remote {

class Descriptor {
public:
    /// Takes what a system call returned. Throws Error with `what` and errno if that is negative.
    Descriptor(int number, std::string_view what);
    ~Descriptor();
    Descriptor(Descriptor&& other) noexcept;
    Descriptor& operator=(Descriptor&&) = delete;

    int number() const { return m_number; }

    /// Whether there is something to read, or an end, within this time.
    bool awaitInput(std::chrono::milliseconds time) const;

private:
    int m_number;
};

std::pair<Descriptor, Descriptor> socketPair();
Descriptor listenAt(const std::filesystem::path& path);

/// Empty if nothing listens there, or another user does.
std::optional<Descriptor> connectTo(const std::filesystem::path& path);

/// Empty if it is another user's.
std::optional<Descriptor> acceptOwnUser(const Descriptor& listener);

/// One thread reads, and any may send.
class FrameSocket {
public:
    explicit FrameSocket(Descriptor socket);

    const Descriptor& descriptor() const { return m_socket; }

    /// A failure shows at the reader, as the end.
    void sendText(std::string_view text);
    void send(std::string_view message);

    /// Without its line feed, and cut after some hundred bytes. Empty at the end.
    std::optional<std::string> readLine();

    /// Empty at the end. Throws MalformedBytes, after which the next frame can be read.
    std::optional<std::string> read(std::size_t largest);

    /// Ends reading and sending, on any thread.
    void shutDown();
    bool isShutDown() const { return m_shutDown; }

    /// In both directions.
    std::uint64_t bytesMoved() const { return m_moved; }

private:
    bool readExactly(void* bytes, std::size_t size);

    Descriptor m_socket;
    std::mutex m_sending;
    std::atomic<bool> m_shutDown = false;
    std::atomic<std::uint64_t> m_moved = 0;
    std::size_t m_unread = 0; ///< Of a frame that was refused for its length.
};

} // namespace warpline::remote
