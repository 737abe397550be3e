// The handlers of calls that make, name and free communicators.
#pragma once

#include "collector/mpi/wrappers/collectives.h"

namespace warpline::mpi {

inline Traffic noTraffic(const Part&)
{
    return {};
}

/// For a call that all of `parent` make, and whose last argument is the new communicator.
void derive(Call& call, MPI_Comm parent, auto&... rest)
{
    collective(call, CreateHandle, parent, rootless, noTraffic);
    if (call.result() == MPI_SUCCESS)
        addCommunicator(*fromEnd(rest...), *fromEnd(rest...), findCommunicator(parent));
}

/// Both MPIs give out the handle at once, and their Fortran bindings rely on that.
void duplicateLater(Call& call, MPI_Comm parent, auto&... rest)
{
    collective(call, CreateHandle, parent, rootless, noTraffic, fromEnd(rest...));
    if (call.result() == MPI_SUCCESS)
        addCommunicator(*fromEnd<1>(rest...), parent, findCommunicator(parent));
}

inline void deriveAmongMembers(Call& call, MPI_Comm parent, MPI_Group, int, MPI_Comm* made)
{
    if (call.run())
        addCommunicator(*made, *made, findCommunicator(parent));
}

void createWithoutParent(Call& call, auto&... arguments)
{
    if (call.run())
        addCommunicator(*fromEnd(arguments...), *fromEnd(arguments...), nullptr);
}

/// Forgets it first, because another thread may be given the handle as soon as it is free.
inline void freeCommunicator(Call& call, MPI_Comm* handle)
{
    const Communicator* on = handle ? findCommunicator(*handle) : nullptr;
    if (!on || on == world || on->key == journal::mpiSelfKey)
        return plain(call);
    Operation operation{Operation::Type::Collective, {on->id, journal::mpiNoRoot}, 0, 0, DestroyHandle, *handle};
    operation.begin(call.start(), true);
    removeCommunicator(*handle);
    call.run();
    operation.end(call.end(), nullptr);
}

inline void nameCommunicator(Call& call, MPI_Comm handle, const char* name)
{
    const Communicator* on = findCommunicator(handle);
    if (call.run() && on)
        nameObject(on->id, name);
}

} // namespace warpline::mpi
