// OpenMP through OMPT, which the runtimes of LLVM, Intel, AMD and Cray offer.
#include "collector/core/module_support.h"
#include "collector/openmp/ompt.h"
#include "collector/openmp/sites.h"

#include <dlfcn.h>
#include <link.h>

#include <cstdlib>
#include <deque>
#include <optional>
#include <utility>
#include <vector>

namespace warpline::openmp {
namespace {

using journal::RegionId;
using ompt::Data;
using ompt::Endpoint;

struct Membership {
    Team team;
    RegionId work{}; ///< The open loop, sections or single.
    bool waited = false; ///< It has reached the barrier that ends the team.
};

struct RunningTask {
    const Data* task;
    const Data* suspended;
    SiteCall call;
};

struct OmptThread {
    Sites sites;
    std::deque<Team> started; ///< Their members point here.
    std::vector<Membership> memberships{1};
    std::vector<RegionId> open; ///< What a callback began, for the callback that ends it.
    std::vector<RunningTask> tasks;
    std::uint64_t lockWanted = 0;

    /// A call that the compiler turned into a jump returns into the runtime, so its place is that of the team.
    Site& siteOf(Construct construct, const void* returnAddress);

    void begin(Construct construct, const void* returnAddress)
    {
        open.push_back(siteOf(construct, returnAddress).region);
        collector::enter(open.back(), collector::now());
    }

    void end()
    {
        if (open.empty())
            return;
        if (open.back() != RegionId::None)
            collector::leave(open.back(), collector::now());
        open.pop_back();
    }

    /// Not every runtime reports the end of a `single`, or of a loop that is cancelled.
    void endWork()
    {
        if (const RegionId work = std::exchange(memberships.back().work, RegionId::None); work != RegionId::None)
            collector::leave(work, collector::now());
    }
};

/// Of the library that called ompt_start_tool. Empty if the program has the runtime inside it.
std::pair<const void*, const void*> runtimeCode;

const void* callAt(const void* returnAddress)
{
    return returnAddress ? static_cast<const char*>(returnAddress) - 1 : nullptr;
}

Site& OmptThread::siteOf(Construct construct, const void* returnAddress)
{
    const bool unknown = !returnAddress || (returnAddress >= runtimeCode.first && returnAddress < runtimeCode.second);
    return sites.at(construct, unknown ? memberships.back().team.code : callAt(returnAddress));
}

void onParallelBegin(OmptThread& thread, Data*, const void*, Data* parallel, unsigned, int flags, const void* code)
{
    Team& team = thread.started.emplace_back();
    if (!(flags & ompt::league))
        team = thread.sites.beginTeam(thread.siteOf(Construct::Parallel, code));
    parallel->pointer = &team;
}

void onParallelEnd(OmptThread& thread, Data*, Data*, int, const void*)
{
    if (thread.started.empty())
        return;
    thread.started.back().end();
    thread.started.pop_back();
}

/// A worker hears of its end only when it is next woken.
void onImplicitTask(OmptThread& thread, Endpoint endpoint, Data* parallel, Data*, unsigned, unsigned index, int flags)
{
    if (flags & ompt::initialTask)
        return;
    if (endpoint == Endpoint::Begin) {
        const auto* team = parallel ? static_cast<const Team*>(parallel->pointer) : nullptr;
        thread.memberships.push_back({team ? *team : Team{}});
        if (team && index != 0)
            collector::enter(team->region, collector::now());
    } else if (thread.memberships.size() > 1) {
        if (!thread.memberships.back().waited)
            collector::leave(thread.memberships.back().team.region, collector::now());
        thread.memberships.pop_back();
    }
}

void onWait(OmptThread& thread, ompt::Sync kind, Endpoint endpoint, Data*, Data*, const void* code)
{
    using enum ompt::Sync;
    if (endpoint != Endpoint::Begin)
        return thread.end();
    if (kind == Taskwait || kind == Taskgroup)
        return thread.begin(kind == Taskwait ? Construct::Taskwait : Construct::Taskgroup, code);
    thread.endWork();
    Membership& member = thread.memberships.back();
    if (kind == ParallelBarrier || kind == TeamsBarrier
        || (kind == ImplicitBarrier && (!code || callAt(code) == member.team.code))) {
        thread.open.push_back(RegionId::None);
        if (!std::exchange(member.waited, true))
            member.team.await();
    } else {
        thread.begin(kind == Barrier || kind == ExplicitBarrier ? Construct::Barrier : Construct::ImplicitBarrier,
                     code);
    }
}

void onWork(OmptThread& thread, ompt::Work kind, Endpoint endpoint, Data*, Data*, std::uint64_t, const void* code)
{
    using enum ompt::Work;
    if (kind > SingleExecutor && kind < FirstLoopSchedule)
        return;
    thread.endWork();
    if (endpoint != Endpoint::Begin)
        return;
    const Construct construct = kind == Sections ? Construct::Sections
        : kind == SingleExecutor                 ? Construct::Single
                                                 : Construct::Loop;
    thread.memberships.back().work = thread.siteOf(construct, code).region;
    collector::enter(thread.memberships.back().work, collector::now());
}

void onMasked(OmptThread& thread, Endpoint endpoint, Data*, Data*, const void* code)
{
    endpoint == Endpoint::Begin ? thread.begin(Construct::Master, code) : thread.end();
}

void onTarget(OmptThread& thread, int kind, Endpoint endpoint, int, Data*, std::uint64_t, const void* code)
{
    using enum ompt::Target;
    const ompt::Target plain{kind % 8};
    const Construct construct = plain == EnterData ? Construct::TargetEnterData
        : plain == ExitData                        ? Construct::TargetExitData
        : plain == Update                          ? Construct::TargetUpdate
                                                   : Construct::Target;
    endpoint == Endpoint::Begin ? thread.begin(construct, code) : thread.end();
}

void onTaskCreate(OmptThread& thread, Data*, const void*, Data* task, int flags, int, const void* code)
{
    // No construct lies at the address of our own data, which stands for a place that is unknown.
    if (flags & ompt::explicitTask) {
        const void* const place = thread.siteOf(Construct::Task, code).code;
        task->pointer = place ? place : &runtimeCode;
    }
}

void onTaskSchedule(OmptThread& thread, Data* prior, ompt::TaskStatus status, Data* next)
{
    using enum ompt::TaskStatus;
    const bool switches = status == Switch || status == Yield;
    if (!switches && status != Complete && status != Cancel && status != Detach)
        return;
    // An untied task hands the thread back before it is complete.
    if (const RunningTask* top = thread.tasks.empty() ? nullptr : &thread.tasks.back();
        top && top->task == prior && (!switches || top->suspended == next)) {
        thread.sites.leave(top->call);
        thread.tasks.pop_back();
    } else if (switches && next && next->pointer) {
        Site& site = thread.sites.at(Construct::Task, next->pointer == &runtimeCode ? nullptr : next->pointer);
        thread.tasks.push_back({next, prior, SiteCall(site)});
    }
}

std::optional<Construct> constructOf(ompt::Mutex kind)
{
    switch (kind) {
    case ompt::Mutex::Lock:
        return Construct::Lock;
    case ompt::Mutex::NestLock:
        return Construct::NestLock;
    case ompt::Mutex::Critical:
        return Construct::Critical;
    case ompt::Mutex::Ordered:
        return Construct::Ordered;
    }
    return std::nullopt;
}

/// Nothing is entered yet: LLVM reports an omp_test_lock the same way, and says nothing more if that fails.
void onLockWanted(OmptThread& thread, ompt::Mutex kind, unsigned, unsigned, std::uint64_t, const void* code)
{
    const std::optional<Construct> construct = constructOf(kind);
    thread.lockWanted = construct && thread.siteOf(*construct, code).region != RegionId::None ? collector::now() : 0;
}

void onLockTaken(OmptThread& thread, ompt::Mutex kind, std::uint64_t, const void* code)
{
    const std::optional<Construct> construct = constructOf(kind);
    if (const std::uint64_t start = std::exchange(thread.lockWanted, 0); start != 0 && construct)
        thread.sites.leave(SiteCall(thread.siteOf(*construct, code), start));
}

template <auto Handler>
struct OnThread;

template <class... Arguments, void (*Handler)(OmptThread&, Arguments...)>
struct OnThread<Handler> {
    static void call(Arguments... arguments)
    {
        try {
            if (OmptThread* thread = collector::PerThread<OmptThread>::get())
                Handler(*thread, arguments...);
        } catch (const std::bad_alloc&) { // The event is lost.
        }
    }
};

template <auto Handler>
void subscribe(ompt::Lookup lookup, ompt::Callback callback)
{
    if (const auto set = reinterpret_cast<int (*)(ompt::Callback, ompt::Function)>(lookup("ompt_set_callback")))
        set(callback, reinterpret_cast<ompt::Function>(&OnThread<Handler>::call));
}

int initializeTool(ompt::Lookup lookup, int /*initialDevice*/, Data* /*data*/)
{
    using enum ompt::Callback;
    subscribe<onParallelBegin>(lookup, ParallelBegin);
    subscribe<onParallelEnd>(lookup, ParallelEnd);
    subscribe<onImplicitTask>(lookup, ImplicitTask);
    subscribe<onWait>(lookup, SyncRegionWait);
    subscribe<onWork>(lookup, Work);
    subscribe<onMasked>(lookup, Masked);
    subscribe<onTarget>(lookup, Target);
    subscribe<onTaskCreate>(lookup, TaskCreate);
    subscribe<onTaskSchedule>(lookup, TaskSchedule);
    subscribe<onLockWanted>(lookup, MutexAcquire);
    subscribe<onLockTaken>(lookup, MutexAcquired);
    return 1;
}

void findRuntimeCode([[maybe_unused]] void* code)
{
#ifdef DLFO_STRUCT_HAS_EH_DBASE
    if (dl_find_object found{}; _dl_find_object(code, &found) == 0 && *found.dlfo_link_map->l_name)
        runtimeCode = {found.dlfo_map_start, found.dlfo_map_end};
#endif
}

} // namespace

/// A runtime takes one tool, so one that the user brought goes first.
extern "C" [[gnu::visibility("default")]] ompt::Tool* ompt_start_tool(unsigned version, const char* runtime)
{
    static ompt::Tool tool{initializeTool, [](Data*) {}, {}};
    const auto next = reinterpret_cast<decltype(&ompt_start_tool)>(dlsym(RTLD_NEXT, "ompt_start_tool"));
    dlerror();
    ompt::Tool* const theirs = next ? next(version, runtime) : nullptr;
    if (const char* named = std::getenv("OMP_TOOL_LIBRARIES"); theirs || (named && *named)) {
        collector::note(journal::NoteKind::Unavailable, "OpenMP was not recorded: another tool is using OMPT.");
        return theirs;
    }
    findRuntimeCode(__builtin_return_address(0));
    return collector::wants("openmp") ? &tool : nullptr;
}

} // namespace warpline::openmp
