// How a query gets answered where the index is. For the queries' own use.
//
// A query of a remote trace starts with askServer(). On the server's first rank, one that adds up over processes then
// calls askShards(), and each rank answers for its share. Either needs the query's line in model/remote/query_list.cpp.
#pragma once

#include "model/query/scope.h"
#include "model/query/trace.h"

#include <tuple>

namespace warpline {

using QueryAddress = void (*)();

/// A server, or all ranks of one. Thread-safe.
class Peers {
public:
    virtual ~Peers() = default;

    /// `arguments` is a tuple of references to those after the trace. Each peer's answer is added to `results`, a
    /// vector.
    virtual void ask(QueryAddress query, const Trace& trace, const void* arguments, void* results) const = 0;

    virtual std::size_t size() const { return 1; }
    virtual LinkState state() const { return {}; }
};

/// What stands for the result of a query that hands its rows to a visitor.
template <class Result>
using Answer = std::conditional_t<std::is_void_v<Result>, bool, Result>;

template <class... Arguments>
using ArgumentReferences = std::tuple<const std::remove_cvref_t<Arguments>&...>;

/// Each rank's answer, in the order of their shares. Without peers, that of the one share.
template <class Result, class... Arguments>
std::vector<Answer<Result>> askShards(Result (*query)(const Trace&, Arguments...), const Trace& trace,
                                      const std::remove_cvref_t<Arguments>&... arguments)
{
    std::vector<Answer<Result>> results;
    if (const Peers* peers = trace.peers()) {
        const ArgumentReferences<Arguments...> references(arguments...);
        peers->ask(reinterpret_cast<QueryAddress>(query), trace, &references, &results);
    } else if constexpr (!std::is_void_v<Result>) {
        results.push_back(query(trace, arguments...));
    }
    return results;
}

/// Only if Trace::isRemote().
template <class Result, class... Arguments>
Result askServer(Result (*query)(const Trace&, Arguments...), const Trace& trace,
                 const std::remove_cvref_t<Arguments>&... arguments)
{
    auto results = askShards(query, trace, arguments...);
    if constexpr (!std::is_void_v<Result>)
        return std::move(results.at(0));
}

/// The filter's locations in the trace's share, ascending.
inline std::vector<LocationId> locationsInShare(const Trace& trace, const Filter& filter)
{
    std::vector<LocationId> locations = matchingLocations(trace.definitions(), filter);
    std::erase_if(locations, [&](LocationId location) { return !trace.owns(location); });
    return locations;
}

/// The rows of all answers, one after the other.
template <class Row>
std::vector<Row> joined(std::vector<std::vector<Row>> parts)
{
    std::vector<Row> all = std::move(parts.at(0));
    for (std::size_t i = 1; i < parts.size(); ++i)
        all.insert(all.end(), std::make_move_iterator(parts[i].begin()), std::make_move_iterator(parts[i].end()));
    return all;
}

/// For answers of one length: calls add(sum, more) for each place.
template <class Row, class Add>
std::vector<Row> addedUp(std::vector<std::vector<Row>> parts, Add add)
{
    std::vector<Row> all = std::move(parts.at(0));
    for (std::size_t i = 1; i < parts.size(); ++i) {
        for (std::size_t place = 0; place < all.size(); ++place)
            add(all[place], parts[i].at(place));
    }
    return all;
}

template <class Number>
std::vector<Number> addedUp(std::vector<std::vector<Number>> parts)
{
    return addedUp(std::move(parts), [](Number& sum, Number more) { sum += more; });
}

/// For answers in which each row is one share's, and has an empty `content` in the others.
template <class Row, class Content>
std::vector<Row> filledIn(std::vector<std::vector<Row>> parts, Content Row::*content)
{
    return addedUp(std::move(parts), [content](Row& row, Row& other) {
        if (!(other.*content).empty())
            row = std::move(other);
    });
}

} // namespace warpline
