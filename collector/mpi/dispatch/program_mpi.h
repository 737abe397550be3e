// Finds the MPI that the program has loaded, and the wrappers that fit it.
#pragma once

#include "collector/mpi/binding.h"

namespace warpline::mpi {

/// The definition of `name` that code at `caller` would reach without us, or null.
void* findOriginal(const char* name, const void* caller);

/// Where calls go: to wrappers, or straight to MPI. Null until the program has loaded an MPI.
const EntryTable* findDestinations(const void* caller);

} // namespace warpline::mpi
