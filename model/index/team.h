// The processes that build one index together, each a shard of it. Member 0 leads. They share the cache folder.
#pragma once

#include <cstdint>
#include <functional>
#include <span>
#include <string>
#include <vector>

namespace warpline {

/// This class is itself the team of one.
class Team {
public:
    /// From each member's bytes, in order, to the answer for all.
    using Combine = std::function<std::string(std::vector<std::string>)>;

    virtual ~Team() = default;

    virtual std::size_t member() const { return 0; }
    virtual std::size_t size() const { return 1; }
    bool leads() const { return member() == 0; }

    /// All members call it in step, and only the leader runs `combine`. Throws Error if any member has failed.
    virtual std::string meet(std::string own, const Combine& combine) { return combine({std::move(own)}); }

    /// The leader's bytes.
    std::string hear(std::string own = {})
    {
        return meet(std::move(own), [](std::vector<std::string> all) { return std::move(all.front()); });
    }
};

/// Cuts a list into `parts` stretches of about equal weight. Returns the start of each, and then the end.
std::vector<std::size_t> shareOut(std::span<const std::uint64_t> weights, std::size_t parts);

} // namespace warpline
