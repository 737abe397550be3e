// Stands in for the entry points of GCC's runtime, which has no OMPT.
#include "collector/core/module_support.h"
#include "collector/core/stand_in.h"
#include "collector/openmp/gomp_runtime.h"
#include "collector/openmp/sites.h"

#include <utility>

namespace warpline::openmp {
namespace {

using Body = void (*)(void*);

struct GompThread {
    Sites sites;
};

/// Of the region or task that the thread is in. A call that the compiler turned into a jump returns to us, and tells
/// neither its place nor its runtime.
struct Surroundings {
    const void* code;
    const GompRuntime* runtime;
};
__thread Surroundings surroundings;

/// Stands for "none" in a Site, where null is "not looked for yet".
constinit const GompRuntime noRuntime{};

struct Destination {
    Sites* sites; ///< Null if the call is only to be handed on.
    Site* site;
    const GompRuntime* runtime;
};

Destination destinationOf(Construct construct, const void* code)
{
    GompThread* thread = collector::PerThread<GompThread>::get();
    if (!thread) [[unlikely]] {
        const GompRuntime* runtime = gompRuntimeOf(code);
        return {nullptr, nullptr, runtime ? runtime : surroundings.runtime};
    }
    Site* site = &thread->sites.at(construct, code);
    if (!site->runtime) [[unlikely]] {
        // A worker must not ask the loader: its team may have been started by a constructor, which holds that lock.
        const bool isNear
            = surroundings.runtime && collector::placeOf(code).module == collector::placeOf(surroundings.code).module;
        const GompRuntime* runtime = isNear ? surroundings.runtime : gompRuntimeOf(code);
        site->runtime = runtime ? runtime : &noRuntime;
    }
    const GompRuntime* runtime = site->runtime;
    if (runtime == &noRuntime) {
        runtime = surroundings.runtime;
        site = &thread->sites.at(construct, surroundings.code);
    }
    return {runtime && !runtime->hasOmpt ? &thread->sites : nullptr, site, runtime};
}

/// With no runtime there is no team, so there is nothing to wait for.
template <class Result, class... Arguments>
[[gnu::always_inline]] inline Result handOn(const GompRuntime* runtime, Gomp function, Arguments... arguments)
{
    void* const real = runtime ? runtime->functions[static_cast<std::size_t>(function)] : nullptr;
    return real ? reinterpret_cast<Result (*)(Arguments...)>(real)(arguments...) : Result();
}

/// Code that is neither in a library with a runtime nor called by us, such as the runtime's own, is asked again.
[[gnu::cold]] const GompRuntime* anyRuntime()
{
    return gompRuntimeOf(nullptr);
}

struct ScopedCall {
    ~ScopedCall() { sites.leave(call); }

    const Sites& sites;
    const SiteCall call;
};

template <class Result, class... Arguments>
[[gnu::noinline]] Result recordCall(Destination to, Gomp function, Arguments... arguments)
{
    const ScopedCall scope{*to.sites, SiteCall(*to.site)};
    return handOn<Result>(to.runtime, function, arguments...);
}

template <class Result, class... Arguments>
[[gnu::always_inline]] inline Result standIn(Gomp function, Construct construct, Arguments... arguments)
{
    const Destination to = destinationOf(construct, static_cast<const char*>(__builtin_return_address(0)) - 1);
    if (!to.sites)
        return handOn<Result>(to.runtime ? to.runtime : anyRuntime(), function, arguments...);
    return recordCall<Result>(to, function, arguments...);
}

struct alignas(64) Fork {
    void* reductions; ///< GOMP_parallel_reductions reads the first word of the data.
    Body body;
    void* data;
    const GompRuntime* runtime;
    const Surroundings* starter;
    Team team;
};

void runMember(void* shared)
{
    const Fork& fork = *static_cast<const Fork*>(shared);
    const Surroundings outer = std::exchange(surroundings, {fork.team.code, fork.runtime});
    if (fork.starter != &surroundings)
        collector::enter(fork.team.region, collector::now());
    fork.body(fork.data);
    fork.team.await();
    surroundings = outer;
}

template <class... Arguments>
[[gnu::noinline]] unsigned recordTeam(Destination to, Gomp function, Body body, void* data, Arguments... arguments)
{
    Fork fork{function == Gomp::parallel_reductions ? *static_cast<void**>(data) : nullptr,
              body,
              data,
              to.runtime,
              &surroundings,
              to.sites->beginTeam(*to.site)};
    const auto threads = handOn<unsigned>(to.runtime, function, &runMember, static_cast<void*>(&fork), arguments...);
    fork.team.end();
    return threads;
}

/// Only GOMP_parallel_reductions returns something. The callers of the others ignore it.
template <class... Arguments>
[[gnu::always_inline]] inline unsigned startTeam(Gomp function, Body body, void* data, Arguments... arguments)
{
    const Destination to = destinationOf(Construct::Parallel, reinterpret_cast<const void*>(body));
    if (to.sites)
        return recordTeam(to, function, body, data, arguments...);
    if (to.runtime)
        return handOn<unsigned>(to.runtime, function, body, data, arguments...);
    body(data);
    return 1;
}

/// The runtime copies and changes a task's data, so that cannot carry the body. Each body gets a function of ours.
constexpr std::size_t mostTaskBodies = 256;
constinit std::array<std::atomic<Body>, mostTaskBodies> taskBodies{};

constinit std::array<std::atomic<const GompRuntime*>, mostTaskBodies> taskRuntimes{};

[[gnu::noinline]] void runTask(void* data, std::size_t number)
{
    const Body body = taskBodies[number].load(std::memory_order_relaxed);
    const auto* const code = reinterpret_cast<const void*>(body);
    const Surroundings outer
        = std::exchange(surroundings, {code, taskRuntimes[number].load(std::memory_order_relaxed)});
    if (GompThread* thread = collector::PerThread<GompThread>::get()) {
        const ScopedCall scope{thread->sites, SiteCall(thread->sites.at(Construct::Task, code))};
        body(data);
    } else {
        body(data);
    }
    surroundings = outer;
}

template <std::size_t... Numbers>
constexpr std::array<Body, sizeof...(Numbers)> makeTaskRunners(std::index_sequence<Numbers...> /*numbers*/)
{
    return {[](void* data) { runTask(data, Numbers); }...};
}

Body runnerOf(Body body, const GompRuntime* runtime)
{
    static constexpr auto runners = makeTaskRunners(std::make_index_sequence<mostTaskBodies>());
    for (std::size_t step = 0; step < mostTaskBodies; ++step) {
        const std::size_t number = (reinterpret_cast<std::uintptr_t>(body) / 16 + step) % mostTaskBodies;
        Body held = taskBodies[number];
        if ((held || !taskBodies[number].compare_exchange_strong(held, body)) && held != body)
            continue;
        if (taskRuntimes[number] != runtime)
            taskRuntimes[number] = runtime;
        return runners[number];
    }
    if (static std::atomic_flag told; !told.test_and_set())
        collector::note(journal::NoteKind::Unavailable, "Only the first 256 task constructs were recorded.");
    return body;
}

template <class... Arguments>
[[gnu::always_inline]] inline void createTask(Gomp function, Body body, Arguments... arguments)
{
    const Destination to = destinationOf(Construct::Task, reinterpret_cast<const void*>(body));
    handOn<void>(to.runtime, function, to.sites ? runnerOf(body, to.runtime) : body, arguments...);
}

} // namespace

// Every argument is an integer or a pointer.
using collector::Word;

// NOLINTBEGIN(bugprone-macro-parentheses)
#define ENTRY extern "C" [[gnu::visibility("default")]]

#define TEAM(name, count)                                                                                              \
    ENTRY unsigned GOMP_##name(Body body, void* data, WORDS_##count(Word))                                             \
    {                                                                                                                  \
        return startTeam(Gomp::name, body, data, WORDS_##count());                                                     \
    }
#define TASK(name, count)                                                                                              \
    ENTRY void GOMP_##name(Body body, WORDS_##count(Word))                                                             \
    {                                                                                                                  \
        createTask(Gomp::name, body, WORDS_##count());                                                                 \
    }
#define CALL(Result, name, construct, count)                                                                           \
    ENTRY Result GOMP_##name(WORDS_##count(Word))                                                                      \
    {                                                                                                                  \
        return standIn<Result>(Gomp::name, Construct::construct AFTER_COMMA(WORDS_##count()));                         \
    }
// NOLINTEND(bugprone-macro-parentheses)

TEAM(parallel, 2)
TEAM(parallel_reductions, 2)
TEAM(parallel_sections, 3)
TEAM(parallel_loop_static, 6)
TEAM(parallel_loop_dynamic, 6)
TEAM(parallel_loop_guided, 6)
TEAM(parallel_loop_runtime, 5)
TEAM(parallel_loop_nonmonotonic_dynamic, 6)
TEAM(parallel_loop_nonmonotonic_guided, 6)
TEAM(parallel_loop_nonmonotonic_runtime, 5)
TEAM(parallel_loop_maybe_nonmonotonic_runtime, 5)
TASK(task, 9)
TASK(taskloop, 10)
TASK(taskloop_ull, 10)
CALL(void, barrier, Barrier, 0)
CALL(bool, barrier_cancel, Barrier, 0)
CALL(void, loop_end, ImplicitBarrier, 0)
CALL(bool, loop_end_cancel, ImplicitBarrier, 0)
CALL(void, sections_end, ImplicitBarrier, 0)
CALL(bool, sections_end_cancel, ImplicitBarrier, 0)
CALL(void, critical_start, Critical, 0)
CALL(void, critical_name_start, Critical, 1)
CALL(void, ordered_start, Ordered, 0)
CALL(void, taskwait, Taskwait, 0)
CALL(void, taskgroup_end, Taskgroup, 0)
CALL(void, target_ext, Target, 9)
CALL(void, target_data_ext, TargetEnterData, 5)
CALL(void, target_end_data, TargetExitData, 0)
CALL(void, target_update_ext, TargetUpdate, 8)
CALL(void, target_enter_exit_data, TargetData, 8)

} // namespace warpline::openmp
