// Finds the runtime that a piece of code would have called, had our stand-ins not come first. A process can hold
// several: Python's packages each bring a renamed copy, and a team of one knows nothing of the others.
#pragma once

#include <array>
#include <cstdint>

// clang-format off
#define WARPLINE_GOMP_FUNCTIONS(X) \
    X(parallel) X(parallel_reductions) X(parallel_sections) X(parallel_loop_static) X(parallel_loop_dynamic) \
    X(parallel_loop_guided) X(parallel_loop_runtime) X(parallel_loop_nonmonotonic_dynamic) \
    X(parallel_loop_nonmonotonic_guided) X(parallel_loop_nonmonotonic_runtime) \
    X(parallel_loop_maybe_nonmonotonic_runtime) X(barrier) X(barrier_cancel) X(loop_end) X(loop_end_cancel) \
    X(sections_end) X(sections_end_cancel) X(critical_start) X(critical_name_start) X(ordered_start) X(task) \
    X(taskloop) X(taskloop_ull) X(taskwait) X(taskgroup_end) X(target_ext) X(target_data_ext) X(target_end_data) \
    X(target_update_ext) X(target_enter_exit_data)
// clang-format on

namespace warpline::openmp {

#define WARPLINE_GOMP_ENUMERATOR(name) name,
enum class Gomp : std::uint8_t { WARPLINE_GOMP_FUNCTIONS(WARPLINE_GOMP_ENUMERATOR) Count };

struct GompRuntime {
    std::array<void*, static_cast<std::size_t>(Gomp::Count)> functions; ///< Null where it has none.
    bool hasOmpt; ///< LLVM's runtime takes GCC's calls too, and reports them itself.
};

/// Null if there is none, and for our own code. It is never freed. It may take the loader's lock.
const GompRuntime* gompRuntimeOf(const void* code);

} // namespace warpline::openmp
