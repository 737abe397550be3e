// How far a long query has come. It travels with the stop token that the query takes anyway.
#pragma once

#include <atomic>
#include <memory>
#include <optional>
#include <stop_token>

namespace warpline {

/// The query's side. Making one starts the count again from zero.
class QueryProgress {
public:
    QueryProgress(std::stop_token stop, std::uint64_t total);

    /// From any thread, every few thousand records. Throws Cancelled if a stop was asked for.
    void advance(std::uint64_t amount = 1) const;

    struct Count {
        std::atomic<std::uint64_t> done;
        std::atomic<std::uint64_t> total;
    };

private:
    std::stop_token m_stop;
    std::shared_ptr<Count> m_count; ///< Null if nobody watches.
};

/// The caller's side: follows the queries that are given `stop` while it lives.
class ProgressWatch {
public:
    explicit ProgressWatch(std::stop_token stop);
    ~ProgressWatch();
    ProgressWatch(const ProgressWatch&) = delete;
    ProgressWatch& operator=(const ProgressWatch&) = delete;

    /// From 0 to 1. Empty while no query counts.
    std::optional<double> share() const;

private:
    std::shared_ptr<QueryProgress::Count> m_count;
};

} // namespace warpline
