#include "model/remote/socket.h"

#include "model/remote/protocol.h"
#include "model/trace/bytes.h"

#include <fmt/core.h>
#include <poll.h>
#include <sys/socket.h>
#include <sys/un.h>
#include <unistd.h>

namespace warpline::remote {
namespace {

constexpr std::size_t longestSocketLine = 400;

Descriptor newSocket()
{
    return {::socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0), "make a socket"};
}

/// `call` is bind or connect.
bool addressSocket(int (*call)(int, const sockaddr*, socklen_t), const Descriptor& socket, const std::string& path)
{
    sockaddr_un address{AF_UNIX, {}};
    path.copy(address.sun_path, sizeof address.sun_path - 1);
    return call(socket.number(), reinterpret_cast<const sockaddr*>(&address), sizeof address) == 0;
}

std::optional<Descriptor> ifPeerIsOwnUser(Descriptor socket)
{
    ucred peer{};
    socklen_t size = sizeof peer;
    if (::getsockopt(socket.number(), SOL_SOCKET, SO_PEERCRED, &peer, &size) != 0 || peer.uid != ::geteuid())
        return std::nullopt;
    return socket;
}

} // namespace

Descriptor::Descriptor(int number, std::string_view what)
    : m_number(number)
{
    if (number < 0)
        throw Error(fmt::format("Cannot {}: {}.", what, std::generic_category().message(errno)));
}

Descriptor::~Descriptor()
{
    if (m_number >= 0)
        ::close(m_number);
}

Descriptor::Descriptor(Descriptor&& other) noexcept
    : m_number(std::exchange(other.m_number, -1))
{
}

bool Descriptor::awaitInput(std::chrono::milliseconds time) const
{
    pollfd watched{m_number, POLLIN, 0};
    return ::poll(&watched, 1, static_cast<int>(time.count())) > 0;
}

std::pair<Descriptor, Descriptor> socketPair()
{
    std::array numbers{-1, -1};
    ::socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, numbers.data());
    return {Descriptor(numbers[0], "make a socket"), Descriptor(numbers[1], "make a socket")};
}

Descriptor listenAt(const std::filesystem::path& path)
{
    Descriptor socket = newSocket();
    if (!addressSocket(::bind, socket, path) || ::listen(socket.number(), SOMAXCONN) != 0)
        throw Error(fmt::format("Cannot listen at {}: {}.", path.string(), std::generic_category().message(errno)));
    return socket;
}

std::optional<Descriptor> connectTo(const std::filesystem::path& path)
{
    Descriptor socket = newSocket();
    return addressSocket(::connect, socket, path) ? ifPeerIsOwnUser(std::move(socket)) : std::nullopt;
}

std::optional<Descriptor> acceptOwnUser(const Descriptor& listener)
{
    const int number = ::accept4(listener.number(), nullptr, nullptr, SOCK_CLOEXEC);
    return number < 0 ? std::nullopt : ifPeerIsOwnUser({number, "accept"});
}

FrameSocket::FrameSocket(Descriptor socket)
    : m_socket(std::move(socket))
{
}

void FrameSocket::sendText(std::string_view text)
{
    const std::scoped_lock lock(m_sending);
    while (!text.empty()) {
        const auto sent = TEMP_FAILURE_RETRY(::send(m_socket.number(), text.data(), text.size(), MSG_NOSIGNAL));
        if (sent < 0)
            return;
        text.remove_prefix(sent);
        m_moved += sent;
    }
}

void FrameSocket::send(std::string_view message)
{
    const std::string frame = packFrame(message);
    sendText(toBytes(static_cast<std::uint32_t>(frame.size())) + frame);
}

bool FrameSocket::readExactly(void* bytes, std::size_t size)
{
    for (std::size_t done = 0; done < size;) {
        const auto read = TEMP_FAILURE_RETRY(::read(m_socket.number(), static_cast<char*>(bytes) + done, size - done));
        if (read <= 0)
            return false;
        done += read;
        m_moved += read;
    }
    return true;
}

std::optional<std::string> FrameSocket::readLine()
{
    std::string line;
    for (char next = 0; line.size() < longestSocketLine; line += next) {
        if (!readExactly(&next, 1))
            return std::nullopt;
        if (next == '\n')
            break;
    }
    return line;
}

std::optional<std::string> FrameSocket::read(std::size_t largest)
{
    std::string frame;
    for (; m_unread > 0; m_unread -= frame.size()) {
        frame.resize(std::min<std::size_t>(m_unread, 1 << 16));
        if (!readExactly(frame.data(), frame.size()))
            return std::nullopt;
    }
    std::uint32_t size = 0;
    if (!readExactly(&size, sizeof size))
        return std::nullopt;
    // Packing may add a little.
    if (size > largest + largest / 64) {
        m_unread = size;
        throw MalformedBytes(fmt::format("it has {} bytes, and the limit is {}", size, largest));
    }
    frame.resize(size);
    return readExactly(frame.data(), size) ? std::optional(unpackFrame(frame, largest)) : std::nullopt;
}

void FrameSocket::shutDown()
{
    m_shutDown = true;
    ::shutdown(m_socket.number(), SHUT_RDWR);
}

} // namespace warpline::remote
