// Kernels of NCCL and RCCL as collectives. Tell them with isNcclKernel(), once for each name.
#pragma once

#include "model/import/staging/stage.h"
#include "model/trace/communication_kernels.h"

namespace warpline {

/// The operation that a kernel's name or PyTorch's `Collective name` stands for, in the words of OTF2: "allreduce",
/// "bcast", "reduce_scatter", and also "send", "recv" and "sendrecv". Otherwise "unknown", as for a generic kernel.
std::string_view ncclOperation(std::string_view name);

/// For StageWriter::collective(), after work(); the caller fills in the bytes if it knows them. `collectiveName` and
/// `processGroup` are PyTorch's `Collective name` and `Process Group Name`, where the trace has them. Takes the
/// stage's lock, so keep the result.
CollectivePart ncclPart(Stage& stage, std::string_view kernelName, std::string_view collectiveName = {},
                        std::string_view processGroup = {});

} // namespace warpline
