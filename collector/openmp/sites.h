// The constructs of the program that a thread has met, and their regions. Each thread has its own, so none is locked.
#pragma once

#include "collector/core/recorder.h"

#include <map>

namespace warpline::openmp {

enum class Construct : std::uint8_t {
    Parallel,
    Loop,
    Sections,
    Single,
    Master,
    Barrier,
    ImplicitBarrier,
    Taskwait,
    Taskgroup,
    Target,
    TargetData,
    TargetEnterData,
    TargetExitData,
    TargetUpdate,
    Task, ///< From here on they can be throttled.
    Critical,
    Ordered,
    Lock,
    NestLock,
};

struct GompRuntime;

struct Site {
    const void* code;
    Construct construct;
    journal::RegionId region{};
    journal::RegionId barrier{}; ///< That which ends a parallel region.
    const GompRuntime* runtime = nullptr; ///< Kept here by the stand-ins for GCC's runtime.
    std::uint32_t unloads = 0;
    std::uint64_t calls = 0;
    std::uint64_t time = 0;
    bool throttled = false; ///< Then only its long calls are recorded.
};

/// A call of a Site that is under way.
struct SiteCall {
    Site* site;
    std::uint64_t start;
    bool entered;

    explicit SiteCall(Site& of, std::uint64_t time = collector::now())
        : site(&of)
        , start(time)
        , entered(!of.throttled)
    {
        if (entered)
            collector::enter(of.region, start);
    }
};

/// What the members of a team need to know.
struct Team {
    const void* code = nullptr;
    journal::RegionId region{};
    journal::RegionId barrier{};
    std::uint64_t number = 0;

    void await() const
    {
        collector::leaveWithTeam(region, {journal::headOf<journal::TeamWait>(barrier), collector::now(), number});
    }

    void end() const;
};

class Sites {
public:
    Sites();

    /// `code` lies in the construct, or is null. A Site lives as long as the thread.
    Site& at(Construct construct, const void* code)
    {
        Site*& recent = m_recent[(reinterpret_cast<std::uintptr_t>(code) * 0x9E3779B97F4A7C15 >> 56)
                                 ^ static_cast<std::size_t>(construct)];
        if (!recent || recent->code != code || recent->construct != construct
            || recent->unloads != collector::libraryUnloads.load(std::memory_order_relaxed)) [[unlikely]]
            recent = &learn(construct, code);
        return *recent;
    }

    /// Enters the parallel region.
    Team beginTeam(const Site& site)
    {
        collector::enter(site.region, collector::now());
        return {site.code, site.region, site.barrier, ++m_teams};
    }

    /// Also throttles the construct while its calls prove tiny.
    void leave(const SiteCall& call) const;

private:
    Site& learn(Construct construct, const void* code);

    std::array<Site*, 256> m_recent{};
    std::map<std::pair<const void*, Construct>, Site> m_all;
    Site m_unrecorded{}; ///< Stands in when memory runs out.
    std::uint64_t m_teams;
    const std::uint64_t m_throttleCalls = collector::throttleCalls();
};

} // namespace warpline::openmp
