// Short names for the kernels of CUB, Thrust, parallel STL and Kokkos. These libraries launch a few generic kernels,
// and what tells two apart lies deep in their template arguments.
#pragma once

#include "model/trace/definitions.h"

namespace warpline {

/// "DeviceReduceKernel<plus, float>", "for_each<step::lambda 2>", "ParallelFor<Axpy>". Empty for any other name.
std::string libraryKernelName(std::string_view name);

/// Gives those kernels these short names, and numbers the ones that would still share theirs.
void nameLibraryKernels(std::vector<Function>& functions);

} // namespace warpline
