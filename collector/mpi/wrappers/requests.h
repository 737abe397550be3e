// The program's requests, and the handlers of the calls that start and complete them.
#pragma once

#include "collector/mpi/wrappers/operation.h"

namespace warpline::mpi {

void addRequest(MPI_Request handle, const Operation& operation);

/// Runs a call that makes a request for `operation`, which begins with it unless it is persistent.
void post(Call& call, Operation operation, const MPI_Request* request);

void startOne(Call& call, MPI_Request* request);
void startAll(Call& call, int count, MPI_Request* requests);
void freeRequest(Call& call, MPI_Request* request);
void waitOne(Call& call, MPI_Request* request, MPI_Status*& status);
void testOne(Call& call, MPI_Request* request, const int* flag, MPI_Status*& status);
void waitAny(Call& call, int count, MPI_Request* requests, const int* index, MPI_Status*& status);
void testAny(Call& call, int count, MPI_Request* requests, const int* index, const int* flag, MPI_Status*& status);
void waitAll(Call& call, int count, MPI_Request* requests, MPI_Status*& statuses);
void testAll(Call& call, int count, MPI_Request* requests, const int* flag, MPI_Status*& statuses);
void completeSome(Call& call, int count, MPI_Request* requests, const int* done, const int* indices,
                  MPI_Status*& statuses);

} // namespace warpline::mpi
