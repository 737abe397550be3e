#include "collector/nvtx/thread_state.h"

#include "collector/core/recorder.h"

#include <pthread.h>

namespace warpline::nvtx {

namespace {

constexpr std::size_t longestCachedName = 1024;

/// Threads take range numbers in blocks, so that they rarely touch the shared counter.
constexpr std::uint64_t rangesPerBlock = 4096;
std::atomic<std::uint64_t> nextRangeBlock{1};

// A thread_local object would be destroyed before the program's own destructors, which may still use NVTX.
__thread ThreadState* stateOfThread = nullptr;
pthread_key_t stateKey;
bool hasStateKey = false;

[[gnu::constructor]] void createStateKey()
{
    const auto release = [](void* state) {
        stateOfThread = nullptr;
        delete static_cast<ThreadState*>(state);
    };
    hasStateKey = pthread_key_create(&stateKey, release) == 0;
}

} // namespace

journal::RegionId defineRegion(const Domain* domain, std::string_view name)
{
    std::string whole = domain ? domain->prefix : std::string();
    whole += name.empty() ? "(unnamed)" : name;
    return collector::defineRegion(whole, journal::RegionKind::Nvtx);
}

ThreadState& ThreadState::current()
{
    if (!stateOfThread) [[unlikely]] {
        stateOfThread = new ThreadState;
        if (hasStateKey)
            pthread_setspecific(stateKey, stateOfThread);
    }
    return *stateOfThread;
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
