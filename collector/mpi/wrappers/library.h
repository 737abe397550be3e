// The program's MPI as the wrappers see it. They are compiled against mpi.h but linked against no MPI, so that they
// cannot bring a second one into the process: every symbol is looked up in the one that is there.
#pragma once

#define OMPI_SKIP_MPICXX
#define MPICH_SKIP_MPICXX
#include <mpi.h>

#include <dlfcn.h>

#include <cstdint>
#include <mutex>

namespace warpline::mpi {

inline void* programLibrary = nullptr;

/// The function PMPI_`name`, past our own trampolines.
#define PMPI(name)                                                                                                     \
    ([] {                                                                                                              \
        static void* const address = dlsym(programLibrary, "PMPI_" #name);                                             \
        return reinterpret_cast<decltype(&PMPI_##name)>(address);                                                      \
    }())

#ifdef OPEN_MPI
/// The executable may hold a copy of the object, and then that copy is the one in use.
inline void* predefinedObject(const char* name)
{
    void* global = dlsym(RTLD_DEFAULT, name);
    return global ? global : dlsym(programLibrary, name);
}

#undef OMPI_PREDEFINED_GLOBAL
#define OMPI_PREDEFINED_GLOBAL(type, global)                                                                           \
    ([] {                                                                                                              \
        static void* const address = predefinedObject(#global);                                                        \
        return static_cast<type>(address);                                                                             \
    }())
#endif

/// Read from the fields, which are part of each ABI: MPI_Get_count costs as much as recording the message.
inline std::uint64_t bytesIn(const MPI_Status& status)
{
#ifdef OPEN_MPI
    return status._ucount;
#else
    return std::uint64_t{static_cast<unsigned>(status.count_hi_and_cancelled) >> 1} << 32
        | static_cast<unsigned>(status.count_lo);
#endif
}

inline bool wasCancelled(const MPI_Status& status)
{
#ifdef OPEN_MPI
    return status._cancelled != 0;
#else
    return (status.count_hi_and_cancelled & 1) != 0;
#endif
}

/// Arguments that the call itself will reject count as empty, so that the error stays the program's own.
inline std::uint64_t bytesOf(std::int64_t count, MPI_Datatype type)
{
    MPI_Count size = 0;
    if (count > 0 && type != MPI_Datatype{} && type != MPI_DATATYPE_NULL)
        PMPI(Type_size_x)(type, &size);
    return size > 0 ? static_cast<std::uint64_t>(size) * count : 0;
}

/// Stands in for MPI_STATUS_IGNORE.
class OwnStatus {
public:
    explicit OwnStatus(MPI_Status*& argument)
    {
        if (argument == MPI_STATUS_IGNORE)
            argument = &m_status;
    }

private:
    MPI_Status m_status{};
};

/// Guards the wrappers' tables, which only MPI_THREAD_MULTIPLE makes necessary. Never hold one across a call that
/// can block.
class TableLock {
public:
    static inline bool isNeeded = true;

    TableLock()
    {
        if (isNeeded)
            m_lock.lock();
    }

private:
    static inline std::recursive_mutex s_mutex;
    std::unique_lock<std::recursive_mutex> m_lock{s_mutex, std::defer_lock};
};

/// A table that is never destroyed, because programs call MPI from exit handlers.
template <class Table>
Table& lasting()
{
    static auto* const table = new Table;
    return *table;
}

} // namespace warpline::mpi
