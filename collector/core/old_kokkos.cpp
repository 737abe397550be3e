// Before 3.7, Kokkos takes its tool from another variable. Later versions print a warning if that one is set, so it is
// set only in a process that has loaded an old one.
#include "collector/core/recorder.h"

#include <dlfcn.h>

#include <cstdlib>

namespace warpline::collector {
namespace {

[[gnu::constructor]] void offerToolToOldKokkos()
{
    const char* const tool = std::getenv("KOKKOS_TOOLS_LIBS");
    if (!tool || !std::string_view(tool).ends_with("/libwarpline-kokkos.so"))
        return;
    if (dlsym(RTLD_DEFAULT, "_ZN6Kokkos10initializeERiPPc")
        && !dlsym(RTLD_DEFAULT, "_ZN6Kokkos10initializeERKNS_22InitializationSettingsE"))
        setenv("KOKKOS_PROFILE_LIBRARY", tool, 0);
    dlerror(); // The program must not find our failed lookups there.
}

} // namespace
} // namespace warpline::collector
