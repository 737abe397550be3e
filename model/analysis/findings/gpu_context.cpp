// Tells host functions apart by their names, which are the same in every format.
#include "model/analysis/findings/gpu_ledger.h"

#include <re2/re2.h>

namespace warpline::gpu {

HostRole hostRoleOf(const Function& function)
{
    static const RE2 setUp("(?i)MPI_(Init|Finalize).*");
    static const RE2 sync("(Device|Thread|Ctx|Stream|Event)Synchronize|^cl(Finish|WaitForEvents)|^hsa_signal_wait");
    static const RE2 copy("Memcpy|^clEnqueue(Read|Write)");
    const std::string& name = function.rawName;
    switch (function.group) {
    case Group::Mpi:
        return RE2::FullMatch(name, setUp) ? HostRole::Ignored
            : name.starts_with("MPI_File") ? HostRole::Work
                                           : HostRole::Mpi;
    case Group::Overhead:
        return HostRole::Ignored;
    case Group::Synchronisation:
        return HostRole::Sync;
    case Group::CudaApi:
    case Group::HipApi:
    case Group::OpenClApi:
        if (RE2::PartialMatch(name, copy)) {
            const bool async = name.find("Async") != std::string::npos || function.group == Group::OpenClApi;
            return async ? HostRole::AsyncCopy : HostRole::BlockingCopy;
        }
        if (name.find("GraphLaunch") != std::string::npos)
            return HostRole::GraphLaunch;
        return RE2::PartialMatch(name, sync) ? HostRole::Sync : HostRole::Work;
    default:
        return HostRole::Work;
    }
}

std::string spokenName(const Function& function)
{
    static const RE2 version(R"((_v\d+|_ptsz|_ptds)+$)");
    static const RE2 numbers(", (seq|op_id|sizes) = .*");
    std::string name = function.shortName;
    if (function.group == Group::CudaApi || function.group == Group::Synchronisation)
        RE2::Replace(&name, version, "");
    RE2::Replace(&name, numbers, "");
    return name;
}

Context::Context(const Trace& opened, TimeRange range, const std::stop_token& stop)
    : trace(opened)
    , window(range)
    , workRoles(warpline::workRoles(opened.definitions()))
    , waits(queryWaitStates(opened, stop))
{
    for (const Function& function : opened.definitions().functions)
        hostRoles.push_back(hostRoleOf(function));
}

} // namespace warpline::gpu
