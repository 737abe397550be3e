#include "model/trace/communication_kernels.h"

#include <re2/re2.h>

namespace warpline {
namespace {

/// What may stand before a kernel's own name or its namespace. Parameters come later, and so say nothing.
const std::string beforeKernelName = R"(^(?:void |_ZN?L?(?:12_GLOBAL__N_1)?\d+)?(?:\(anonymous namespace\)::)?)";

} // namespace

bool isNcclKernel(std::string_view name)
{
    static const RE2 pattern(beforeKernelName + R"((?:[nr]ccl|msccl)\w*(?:::\w+)*?[Kk]ernel)");
    return RE2::PartialMatch(name, pattern);
}

bool isCommunicationKernel(std::string_view name)
{
    static const RE2 pattern(beforeKernelName
                             + R"((?:nvshmem|rocshmem|(?:barrier|sync|alltoall|broadcast|fcollect|rdxn|reducescatter))"
                               R"(\w*_on_stream_kernel))");
    return isNcclKernel(name) || RE2::PartialMatch(name, pattern);
}

} // namespace warpline
