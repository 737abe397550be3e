// The handlers of MPI_Init and MPI_Finalize.
#pragma once

#include "collector/mpi/wrappers/call.h"

namespace warpline::mpi {

void initialise(Call& call, int*, char***, int = 0, int* = nullptr);
void finalise(Call& call);

} // namespace warpline::mpi
