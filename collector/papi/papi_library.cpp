#include "collector/papi/papi_library.h"

#include <dlfcn.h>
#include <pthread.h>

#include <stdexcept>
#include <string>

namespace warpline::papi {

Papi::Papi()
{
    // A thread can run one set of events, so ours would make the program's own fail.
    if (dlsym(RTLD_DEFAULT, "PAPI_library_init"))
        throw std::runtime_error("the program uses PAPI itself");
    void* const library = dlopen(WARPLINE_PAPI_LIBRARY, RTLD_NOW | RTLD_LOCAL | RTLD_NODELETE);
    if (!library)
        throw std::runtime_error(WARPLINE_PAPI_LIBRARY " was not found");
#define WARPLINE_PAPI_FIND(name)                                                                                       \
    if (!((name) = reinterpret_cast<decltype(name)>(dlsym(library, #name))))                                           \
        throw std::runtime_error("this PAPI has no " #name);
    WARPLINE_PAPI_FUNCTIONS(WARPLINE_PAPI_FIND)
#undef WARPLINE_PAPI_FIND
    if (const int result = PAPI_library_init(PAPI_VER_CURRENT); result != PAPI_VER_CURRENT)
        throw std::runtime_error(std::string("PAPI does not start: ") + PAPI_strerror(result));
    PAPI_thread_init(pthread_self);
}

const char* Papi::obstacle() const
{
    const PAPI_component_info_t* cpu = PAPI_get_component_info(0);
    return cpu && cpu->disabled ? cpu->disabled_reason : nullptr;
}

} // namespace warpline::papi
