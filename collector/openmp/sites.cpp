#include "collector/openmp/sites.h"

#include "collector/core/module_support.h"

namespace warpline::openmp {
namespace {

using journal::RegionKind;

constexpr std::uint64_t shortestKeptNs = 100'000;

struct ConstructName {
    const char* name;
    RegionKind kind;
};

/// By Construct. The names are Score-P's.
constexpr std::array<ConstructName, static_cast<std::size_t>(Construct::NestLock) + 1> constructNames{{
    {"!$omp parallel", RegionKind::OpenMpParallel},
    {"!$omp for", RegionKind::OpenMpLoop},
    {"!$omp sections", RegionKind::OpenMp},
    {"!$omp single", RegionKind::OpenMp},
    {"!$omp master", RegionKind::OpenMp},
    {"!$omp barrier", RegionKind::OpenMpBarrier},
    {"!$omp implicit barrier", RegionKind::OpenMpImplicitBarrier},
    {"!$omp taskwait", RegionKind::OpenMpBarrier},
    {"!$omp taskgroup", RegionKind::OpenMpBarrier},
    {"!$omp target", RegionKind::OpenMp},
    {"!$omp target data", RegionKind::OpenMp},
    {"!$omp target enter data", RegionKind::OpenMp},
    {"!$omp target exit data", RegionKind::OpenMp},
    {"!$omp target update", RegionKind::OpenMp},
    {"!$omp task", RegionKind::OpenMpTask},
    {"!$omp critical", RegionKind::OpenMpLock},
    {"!$omp ordered", RegionKind::OpenMpLock},
    {"omp_set_lock", RegionKind::OpenMpLock},
    {"omp_set_nest_lock", RegionKind::OpenMpLock},
}};

const ConstructName& nameOf(Construct construct)
{
    return constructNames[static_cast<std::size_t>(construct)];
}

journal::RegionId regionOf(Construct construct, const void* code)
{
    return collector::defineConstruct(nameOf(construct).name, nameOf(construct).kind, code);
}

} // namespace

void Team::end() const
{
    if (region == journal::RegionId::None)
        return;
    const std::uint64_t time = collector::now();
    collector::observe({time});
    collector::appendEvent(journal::TeamEnd{journal::headOf<journal::TeamEnd>(), time, number});
}

Sites::Sites()
{
    static std::atomic<std::uint64_t> threads;
    m_teams = ++threads << 40;
}

Site& Sites::learn(Construct construct, const void* code)
{
    Site* site = collector::quietly([&] { return &m_all[{code, construct}]; });
    if (!site)
        return m_unrecorded = {code, construct};
    const std::uint32_t unloads = collector::libraryUnloads;
    if (!site->code || site->unloads != unloads) {
        *site = {code, construct, regionOf(construct, code)};
        site->unloads = unloads;
        if (construct == Construct::Parallel)
            site->barrier = regionOf(Construct::ImplicitBarrier, code);
    }
    return *site;
}

void Sites::leave(const SiteCall& call) const
{
    Site& site = *call.site;
    const std::uint64_t time = collector::now();
    if (!call.entered) {
        // Left out, a long task would pass for waiting in the barrier around it.
        if (time - call.start < shortestKeptNs)
            return;
        collector::enter(site.region, call.start);
    }
    collector::leave(site.region, time);
    // Calls outside a window cost no space, and must not use up the allowance.
    if (site.construct < Construct::Task || site.throttled || site.region == journal::RegionId::None
        || !collector::threadCursor.isCurrent(time))
        return;
    site.time += time - call.start;
    if (++site.calls != m_throttleCalls)
        return;
    site.throttled = collector::isTiny(site.calls, site.time);
    if (site.throttled)
        collector::note(journal::NoteKind::Throttled, nameOf(site.construct).name);
    site.calls = site.time = 0;
}

} // namespace warpline::openmp
