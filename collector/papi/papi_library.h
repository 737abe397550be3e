// PAPI, found at run time. Linking it would put it in front of a copy that the program brings.
#pragma once

#include <papi.h>

// clang-format off
#define WARPLINE_PAPI_FUNCTIONS(X) \
    X(PAPI_library_init) X(PAPI_thread_init) X(PAPI_unregister_thread) X(PAPI_strerror) X(PAPI_event_name_to_code) \
    X(PAPI_get_event_info) X(PAPI_get_event_component) X(PAPI_create_eventset) X(PAPI_add_event) X(PAPI_start) \
    X(PAPI_read) X(PAPI_stop) X(PAPI_cleanup_eventset) X(PAPI_destroy_eventset) X(PAPI_num_components) \
    X(PAPI_get_component_info) X(PAPI_enum_event) X(PAPI_enum_cmp_event)
// clang-format on

namespace warpline::papi {

struct Papi {
    /// Loads and starts it. Throws std::runtime_error, which says why not.
    Papi();

    /// Why the CPU's counters cannot be read at all, or null.
    const char* obstacle() const;

#define WARPLINE_PAPI_MEMBER(name) decltype(&::name) name = nullptr; // NOLINT(bugprone-macro-parentheses)
    WARPLINE_PAPI_FUNCTIONS(WARPLINE_PAPI_MEMBER)
#undef WARPLINE_PAPI_MEMBER
};

} // namespace warpline::papi
