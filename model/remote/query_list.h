// The queries that can be asked of a server, each with the code that packs and unpacks its arguments and result.
#pragma once

#include "model/query/forwarding.h"

#include <span>

namespace warpline::remote {

struct Serving {
    const Trace& trace;
    std::string_view arguments;
    const std::stop_token& stop;
    const std::function<void(std::string)>& sendRows;
};

/// The pointers are those of Peers::ask().
struct ListedQuery {
    std::string_view name;
    QueryAddress address;
    bool forClients; ///< Otherwise only the server's first rank may ask it, of the others.

    std::string (*pack)(const void* arguments);
    std::stop_token (*stopOf)(const void* arguments);
    void (*takeRows)(std::string_view rows, const void* arguments);
    void (*takeResult)(std::string_view result, void* results);

    /// Checks a client's arguments, runs the query and returns its result.
    std::string (*serve)(const Serving& serving);
};

std::span<const ListedQuery> listedQueries();

/// Throw Error if there is none.
const ListedQuery& listedQuery(QueryAddress address);
const ListedQuery& listedQuery(std::string_view name);

} // namespace warpline::remote
