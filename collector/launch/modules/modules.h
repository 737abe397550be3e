// The interfaces that have a file of their own in this folder.
#pragma once

#include "collector/launch/interfaces.h"

namespace warpline::launch {

/// Whether there is a driver and a GPU.
Availability probeCuda(const std::filesystem::path& libraries);

Interface openMpInterface();
Interface openAccInterface();
Interface openClInterface();
Interface kokkosInterface();
Interface ncclInterface();
Interface nvshmemInterface();
Interface samplingInterface();
Interface papiInterface();
Interface gpuCountersInterface();
Interface kernelCountersInterface();
Interface gpuPowerInterface();
Interface valuesInterface();

} // namespace warpline::launch
