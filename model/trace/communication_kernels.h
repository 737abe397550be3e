// GPU kernels that move data between ranks rather than compute. They are told by their names, mangled or not.
#pragma once

#include <string_view>

namespace warpline {

/// A kernel of NCCL, RCCL or MSCCL that carries out a collective, or sends and receives.
bool isNcclKernel(std::string_view name);

/// One of those, or of NVSHMEM or rocSHMEM.
bool isCommunicationKernel(std::string_view name);

/// The communicator of NCCL kernels whose trace does not say which ranks they involve.
inline constexpr std::string_view unknownNcclGroup = "NCCL";

} // namespace warpline
