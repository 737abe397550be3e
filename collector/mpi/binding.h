// What libwarpline-mpi.so, which knows no MPI's types, and the wrapper library for one ABI agree on.
#pragma once

#include <array>
#include <cstddef>

namespace warpline::mpi {

enum class Function : std::size_t {
#define MPI3(name, ...) name,
#define MPI4 MPI3
#include "collector/mpi/function_table.h"
    Count
};

inline constexpr auto functionCount = static_cast<std::size_t>(Function::Count);

/// Less their first letter, these are the names that programs call.
inline constexpr std::array<const char*, functionCount> profilingNames{
#define MPI3(name, ...) "PMPI_" #name,
#define MPI4 MPI3
#include "collector/mpi/function_table.h"
};

/// Each function has two entries. The Fortran bindings of both MPIs end in the C functions, many of them in PMPI_*,
/// so standing in for those records every binding with its handles and sentinels already translated.
enum Entry : std::size_t { Standard, Profiling };

/// By Entry and Function.
using EntryTable = std::array<std::array<void*, functionCount>, 2>;

/// Given the program's MPI and its functions, replaces those that the library wraps.
using Attach = void(void* mpiLibrary, EntryTable& functions);
inline constexpr const char* attachName = "warplineAttachMpi";

} // namespace warpline::mpi
