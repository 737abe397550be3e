// What a thread keeps for NVTX: its pushed ranges and the regions of recent names. None of it needs a lock.
#pragma once

#include "collector/nvtx/domains.h"

#include <vector>

namespace warpline::nvtx {

/// Asks the core, which takes a lock.
journal::RegionId defineRegion(const Domain* domain, std::string_view name);

class ThreadState {
public:
    /// Made on first use, and freed when the thread ends.
    static ThreadState& current();

    /// None if the name is filtered out, or is new when the recording is over.
    journal::RegionId region(const Domain* domain, std::string_view name, std::uint64_t time);

    /// Unique in the process, and never 0.
    std::uint64_t newRange();

    struct Stack {
        /// Levels past this are only counted, so that a program that never pops does not fill the memory.
        static constexpr std::size_t deepest = 65536;

        std::vector<std::pair<std::uint64_t, journal::RegionId>> ranges;
        std::size_t depth = 0;
    };

    Stack& stack(const Domain* domain);

private:
    /// Keyed by content, since programs build names in a buffer that they reuse.
    struct CachedName {
        const Domain* domain = nullptr;
        std::string name;
        journal::RegionId region{};
    };

    std::array<CachedName, 512> m_names;
    std::vector<Stack> m_stacks;
    std::uint64_t m_nextRange = 0;
};

} // namespace warpline::nvtx
