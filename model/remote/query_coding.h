// Makes a ListedQuery from a query's signature. A stop token stays behind, and a visitor's rows come back in batches.
#pragma once

#include "model/remote/argument_check.h"
#include "model/remote/query_list.h"
#include "model/remote/result_forms.h"

namespace warpline::remote {

/// What travels in place of an argument that cannot.
struct StaysBehind {
    StaysBehind() = default;
    explicit StaysBehind(const auto& /*argument*/) { }
    void serialize(auto& /*archive*/) { }
};

template <class Argument>
struct Passing {
    using Sent = Argument;

    static const Argument& sent(const Argument& argument) { return argument; }
    static void findStop(const Argument& /*argument*/, std::stop_token& /*stop*/) { }
    static void takeRows(const Argument& /*argument*/, std::string_view /*rows*/) { }
    static const Argument& received(const Sent& sent, const Serving& /*serving*/, ByteWriter& /*rows*/) { return sent; }
};

template <>
struct Passing<std::stop_token> {
    using Sent = StaysBehind;

    static Sent sent(const std::stop_token& /*token*/) { return {}; }
    static void findStop(const std::stop_token& token, std::stop_token& stop) { stop = token; }
    static void takeRows(const std::stop_token& /*token*/, std::string_view /*rows*/) { }
    static std::stop_token received(Sent /*sent*/, const Serving& serving, ByteWriter& /*rows*/)
    {
        return serving.stop;
    }
};

template <class Row>
struct Passing<std::function<void(const Row&)>> {
    using Sent = StaysBehind;
    using Visitor = std::function<void(const Row&)>;

    static Sent sent(const Visitor& /*visit*/) { return {}; }
    static void findStop(const Visitor& /*visit*/, std::stop_token& /*stop*/) { }

    static void takeRows(const Visitor& visit, std::string_view rows)
    {
        for (ByteReader archive(rows); !archive.rest.empty();) {
            Row row;
            archive(row);
            visit(row);
        }
    }

    static Visitor received(Sent /*sent*/, const Serving& serving, ByteWriter& rows)
    {
        return [&](const Row& row) {
            rows(row);
            if (rows.bytes.size() >= std::size_t{1} << 18)
                serving.sendRows(std::exchange(rows.bytes, {}));
        };
    }
};

template <auto query, bool checked>
struct QueryCoding;

template <class Result, class... Parameters, Result (*query)(const Trace&, Parameters...), bool checked>
struct QueryCoding<query, checked> {
    template <class Parameter>
    using Way = Passing<std::remove_cvref_t<Parameter>>;

    static void withArguments(const void* arguments, auto&& use)
    {
        std::apply(use, *static_cast<const ArgumentReferences<Parameters...>*>(arguments));
    }

    static std::string pack(const void* arguments)
    {
        std::string bytes;
        withArguments(arguments, [&](const auto&... each) { bytes = toBytes(Way<Parameters>::sent(each)...); });
        return bytes;
    }

    static std::stop_token stopOf(const void* arguments)
    {
        std::stop_token stop;
        withArguments(arguments, [&](const auto&... each) { (Way<Parameters>::findStop(each, stop), ...); });
        return stop;
    }

    static void takeRows(std::string_view rows, const void* arguments)
    {
        withArguments(arguments, [&](const auto&... each) { (Way<Parameters>::takeRows(each, rows), ...); });
    }

    static void takeResult(std::string_view result, void* results)
    {
        static_cast<std::vector<Answer<Result>>*>(results)->push_back(fromBytes<Answer<Result>>(result));
    }

    static std::string serve(const Serving& serving)
    {
        const auto sent = fromBytes<std::tuple<StaysBehind, typename Way<Parameters>::Sent...>>(serving.arguments);
        ByteWriter rows;
        const auto run = [&](StaysBehind /*trace*/, const auto&... each) {
            if constexpr (checked) {
                [[maybe_unused]] const ArgumentCheck check{serving.trace};
                (check(each), ...);
            }
            return query(serving.trace, Way<Parameters>::received(each, serving, rows)...);
        };
        if constexpr (std::is_void_v<Result>) {
            std::apply(run, sent);
            serving.sendRows(std::move(rows.bytes));
            return toBytes(true);
        } else {
            return toBytes(std::apply(run, sent));
        }
    }
};

template <auto query, bool forClients>
ListedQuery listed(std::string_view name)
{
    using Coding = QueryCoding<query, forClients>;
    return {name,
            reinterpret_cast<QueryAddress>(query),
            forClients,
            Coding::pack,
            Coding::stopOf,
            Coding::takeRows,
            Coding::takeResult,
            Coding::serve};
}

} // namespace warpline::remote
