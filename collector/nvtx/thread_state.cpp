#include "collector/nvtx/thread_state.h"

#include "collector/core/module_support.h"
#include "collector/core/recorder.h"

namespace warpline::nvtx {

namespace {

constexpr std::size_t longestCachedName = 1024;

/// Threads take range numbers in blocks, so that they rarely touch the shared counter.
constexpr std::uint64_t rangesPerBlock = 4096;
std::atomic<std::uint64_t> nextRangeBlock{1};

} // namespace

journal::RegionId defineRegion(const Domain* domain, std::string_view name)
{
    std::string whole = domain ? domain->prefix : std::string();
    whole += name.empty() ? "(unnamed)" : name;
    return collector::defineRegion(whole, domain ? domain->kind : journal::RegionKind::Nvtx);
}

ThreadState& ThreadState::current()
{
    ThreadState* const state = collector::PerThread<ThreadState>::get();
    if (!state) [[unlikely]]
        throw std::bad_alloc();
    return *state;
}

journal::RegionId ThreadState::region(const Domain* domain, std::string_view name, std::uint64_t time)
{
    CachedName& cached = m_names[(std::hash<std::string_view>()(name) + indexOf(domain)) % m_names.size()];
    if (!name.empty() && cached.domain == domain && cached.name == name)
        return cached.region;
    if (collector::isOver(time))
        return journal::RegionId::None;
    const journal::RegionId defined = defineRegion(domain, name);
    if (name.size() <= longestCachedName) {
        cached.name = name;
        cached.domain = domain;
        cached.region = defined;
    }
    return defined;
}

std::uint64_t ThreadState::newRange()
{
    if (m_nextRange % rangesPerBlock == 0)
        m_nextRange = nextRangeBlock.fetch_add(1, std::memory_order_relaxed) * rangesPerBlock;
    return m_nextRange++;
}

ThreadState::Stack& ThreadState::stack(const Domain* domain)
{
    const std::size_t index = indexOf(domain);
    if (index >= m_stacks.size())
        m_stacks.resize(index + 1);
    return m_stacks[index];
}

} // namespace warpline::nvtx
