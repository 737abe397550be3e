// What a client and a server say to each other. The ranks of a server use the same messages among themselves.
//
// Each side first sends its greeting, a line of text whose form never changes. Then come frames: a length of four
// bytes, and a Request or a Reply, packed with zstd.
#pragma once

#include "model/query/clock_offsets.h"
#include "model/query/counter_series.h"
#include "model/view/annotations.h"

namespace warpline::remote {

/// Raise it whenever a message, or the arguments or result of a query in query_list.cpp, change.
inline constexpr int protocolVersion = 1;

inline constexpr std::size_t largestRequest = std::size_t{16} << 20;
inline constexpr std::size_t largestReply = std::size_t{2} << 30;

/// A client passes over the lines before a greeting, but shows the user those that start with this.
inline constexpr std::string_view noteStart = "warpline: note: ";

struct Greeting {
    int protocol = protocolVersion;
    std::string release = ownRelease();

    static std::string ownRelease();

    /// "warpline-protocol 1 0.1.0\n".
    std::string line() const;

    /// Empty if the line is no greeting, as when a login script prints it.
    static std::optional<Greeting> parse(std::string_view line);
};

/// Throws Error, naming both, unless they speak one protocol.
void requireSameProtocol(const Greeting& client, const Greeting& server);

/// The query that a client starts with. It is answered once the index is ready.
inline constexpr std::string_view describeQuery = "describe";

struct Description {
    Definitions definitions;
    ClockOffsets offsets;
    std::uint64_t ranks = 1; ///< Of the server.
    std::vector<NamedCounter> counters; ///< Menus and options need them without a wait.
};

struct Request {
    std::uint64_t id = 0; ///< Chosen by the client, and not zero.
    std::string query; ///< Empty to stop the query of that id.
    std::string arguments;
    std::vector<GroupEdit> groups; ///< The user's.
    bool lowPriority = false;
};

enum class ReplyKind : std::uint8_t {
    Progress, ///< A double from 0 to 1.
    Rows, ///< Some rows for the query's visitor.
    Done, ///< The result. This and the kinds below end the query.
    Failed, ///< The text of an Error, as for the next two.
    TooManyPaths,
    DamagedIndex,
    Stopped,
};

/// One with the id zero refuses a frame that could not be read.
struct Reply {
    std::uint64_t id = 0;
    ReplyKind kind = ReplyKind::Done;
    std::string content;
};

std::string packFrame(std::string_view message);

/// Throws MalformedBytes, also if the message is longer than `largest`.
std::string unpackFrame(std::string_view frame, std::size_t largest);

} // namespace warpline::remote
