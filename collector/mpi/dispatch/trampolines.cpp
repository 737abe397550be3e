// The MPI symbols that the program binds to. Every argument of these functions is an integer or a pointer.
#include "collector/core/stand_in.h"
#include "collector/mpi/dispatch/program_mpi.h"

#include <dlfcn.h>

#include <atomic>
#include <cerrno>

namespace warpline::mpi {
namespace {

using collector::Word;
using Slot = std::atomic<void*>;

/// What a program gets that finds our symbols by probing and has no MPI. Only 0 means success in every MPI.
constexpr int noMpiError = 16;

/// Nothing is kept of a failure, because MPI may be loaded later.
[[gnu::cold]] void* resolve(Slot& slot, const char* name, Entry entry, Function function, const void* caller) noexcept
{
    const int savedError = errno;
    void* destination = nullptr;
    try {
        if (const EntryTable* table = function == Function::Count ? nullptr : findDestinations(caller))
            destination = (*table)[entry][static_cast<std::size_t>(function)];
        if (!destination)
            destination = findOriginal(name, caller);
    } catch (...) {
        destination = dlsym(RTLD_NEXT, name);
    }
    dlerror(); // The program must not find our failed lookups there.
    errno = savedError;
    slot.store(destination, std::memory_order_release);
    return destination;
}

template <class... Words>
[[gnu::cold, gnu::noinline]] int resolveAndCall(Slot& slot, const char* name, Entry entry, Function function,
                                                const void* caller, Words... words)
{
    void* destination = resolve(slot, name, entry, function, caller);
    return destination ? reinterpret_cast<int (*)(Words...)>(destination)(words...) : noMpiError;
}

template <class... Words>
[[gnu::always_inline]] inline int handOn(Slot& slot, const char* name, Entry entry, Function function, Words... words)
{
    if (void* destination = slot.load(std::memory_order_acquire)) [[likely]]
        return reinterpret_cast<int (*)(Words...)>(destination)(words...);
    return resolveAndCall(slot, name, entry, function, __builtin_return_address(0), words...);
}

int askState(Slot& slot, const char* name, const void* caller, int* flag)
{
    void* destination = slot.load(std::memory_order_acquire);
    if (destination || (destination = resolve(slot, name, Standard, Function::Count, caller)))
        return reinterpret_cast<int (*)(int*)>(destination)(flag);
    *flag = 0;
    return 0;
}

} // namespace

#define TRAMPOLINE(symbol, entry, function, arity)                                                                     \
    extern "C" [[gnu::visibility("default")]] int symbol(WORDS_##arity(Word))                                          \
    {                                                                                                                  \
        static Slot slot;                                                                                              \
        return handOn(slot, #symbol, entry, Function::function AFTER_COMMA(WORDS_##arity()));                          \
    }

#define MPI3(name, arity, ...)                                                                                         \
    TRAMPOLINE(MPI_##name, Standard, name, arity) TRAMPOLINE(PMPI_##name, Profiling, name, arity)
#define MPI4 MPI3
#include "collector/mpi/function_table.h"

// These are never recorded. A program that has found our MPI_Init by probing takes them for granted.

TRAMPOLINE(MPI_Comm_rank, Standard, Count, 2)
TRAMPOLINE(MPI_Comm_size, Standard, Count, 2)

extern "C" [[gnu::visibility("default")]] int MPI_Initialized(int* flag)
{
    static Slot slot;
    return askState(slot, "MPI_Initialized", __builtin_return_address(0), flag);
}

extern "C" [[gnu::visibility("default")]] int MPI_Finalized(int* flag)
{
    static Slot slot;
    return askState(slot, "MPI_Finalized", __builtin_return_address(0), flag);
}

} // namespace warpline::mpi
