#include "collector/launch/modules/modules.h"

namespace warpline::launch {

Interface kokkosInterface()
{
    return {.name = "kokkos",
            .title = "Kokkos",
            .description = "Kokkos kernels, regions and deep copies",
            .library = "libwarpline-kokkos.so",
            .injectedBy = "KOKKOS_TOOLS_LIBS"};
}

} // namespace warpline::launch
