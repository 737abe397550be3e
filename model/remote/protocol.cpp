#include "model/remote/protocol.h"

#include "model/trace/bytes.h"

#include <fmt/core.h>
#include <re2/re2.h>
#include <zstd.h>

namespace warpline::remote {

std::string Greeting::ownRelease()
{
    return WARPLINE_VERSION;
}

std::string Greeting::line() const
{
    return fmt::format("warpline-protocol {} {}\n", protocol, release);
}

std::optional<Greeting> Greeting::parse(std::string_view line)
{
    static const RE2 form(R"(warpline-protocol (\d{1,9}) ([!-~]{1,40})$)", RE2::Latin1);
    Greeting greeting;
    return RE2::PartialMatch(line, form, &greeting.protocol, &greeting.release) ? std::optional(greeting)
                                                                                : std::nullopt;
}

void requireSameProtocol(const Greeting& client, const Greeting& server)
{
    if (client.protocol != server.protocol) {
        throw Error(fmt::format("The client is Warpline {} with protocol {}, but the server is Warpline {} with "
                                "protocol {}. Use the same release on both sides.",
                                client.release, client.protocol, server.release, server.protocol));
    }
}

std::string packFrame(std::string_view message)
{
    std::string frame(ZSTD_compressBound(message.size()), '\0');
    frame.resize(ZSTD_compress(frame.data(), frame.size(), message.data(), message.size(), ZSTD_CLEVEL_DEFAULT));
    return frame;
}

std::string unpackFrame(std::string_view frame, std::size_t largest)
{
    const auto size = ZSTD_getFrameContentSize(frame.data(), frame.size());
    if (size == ZSTD_CONTENTSIZE_ERROR || size == ZSTD_CONTENTSIZE_UNKNOWN)
        throw MalformedBytes("it is not packed with zstd");
    if (size > largest)
        throw MalformedBytes(fmt::format("it has {} bytes, and the limit is {}", size, largest));
    std::string message(size, '\0');
    if (ZSTD_decompress(message.data(), message.size(), frame.data(), frame.size()) != size)
        throw MalformedBytes("it cannot be unpacked");
    return message;
}

} // namespace warpline::remote
