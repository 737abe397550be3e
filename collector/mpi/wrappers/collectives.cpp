#include "collector/mpi/wrappers/collectives.h"

namespace warpline::mpi {

void runCollective(Call& call, Operation& operation, const MPI_Request* request)
{
    if (request)
        return post(call, operation, request);
    operation.begin(call.start(), true);
    call.run();
    operation.end(call.end(), nullptr);
}

} // namespace warpline::mpi
