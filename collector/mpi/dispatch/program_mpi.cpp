#include "collector/mpi/dispatch/program_mpi.h"

#include "collector/core/recorder.h"

#include <dlfcn.h>
#include <link.h>

#include <mutex>
#include <string>
#include <vector>

namespace warpline::mpi {
namespace {

std::string fileHolding(const void* address)
{
    Dl_info info{};
    return dladdr(address, &info) && info.dli_fname ? info.dli_fname : "";
}

std::string ownFile()
{
    return fileHolding(&profilingNames);
}

/// Looks in a loaded library and in those that it needs.
void* findBelow(const std::string& file, const char* name)
{
    void* library = file.empty() ? nullptr : dlopen(file.c_str(), RTLD_LAZY | RTLD_NOLOAD);
    if (!library)
        return nullptr;
    void* found = dlsym(library, name);
    if (found && fileHolding(found) != ownFile())
        return found; // The library stays open, because the address is kept.
    dlclose(library);
    return nullptr;
}

std::vector<std::string> loadedFiles()
{
    std::vector<std::string> files;
    dl_iterate_phdr(
        [](dl_phdr_info* info, std::size_t, void* list) {
            static_cast<std::vector<std::string>*>(list)->emplace_back(info->dlpi_name);
            return 0;
        },
        &files);
    return files;
}

/// The suffix of the wrapper library, or nothing.
std::string abiOf(void* library, const std::string& file)
{
    // The standard ABI of MPI 5 has other handles than the MPI that implements it.
    if (file.find("libmpi_abi") != std::string::npos)
        return {};
    const auto describe = reinterpret_cast<int (*)(char*, int*)>(dlsym(library, "PMPI_Get_library_version"));
    std::string version(1 << 15, '\0'); // Longer than any MPI_MAX_LIBRARY_VERSION_STRING.
    int length = 0;
    if (!describe || describe(version.data(), &length) != 0)
        return {};
    if (dlsym(library, "ompi_mpi_comm_world"))
        return "openmpi";
    for (const char* family : {"MPICH", "MVAPICH", "Intel(R) MPI"}) {
        if (version.find(family) != std::string::npos)
            return "mpich";
    }
    return {};
}

/// Returns why it could not, or nothing.
std::string attachWrappers(void* library, const std::string& file, EntryTable& functions)
{
    if (!collector::wants("mpi"))
        return "it was turned off";
    const std::string abi = library ? abiOf(library, file) : "";
    if (abi.empty())
        return file + " is neither Open MPI nor MPICH";
    const std::string own = ownFile();
    const std::string path = own.substr(0, own.rfind('/') + 1) + "libwarpline-mpi-" + abi + ".so";
    void* wrappers = dlopen(path.c_str(), RTLD_NOW | RTLD_LOCAL);
    const auto attach = reinterpret_cast<Attach*>(wrappers ? dlsym(wrappers, attachName) : nullptr);
    if (!attach)
        return file + " needs " + path + ", which cannot be loaded. Build Warpline where that MPI is installed";
    attach(library, functions);
    return {};
}

} // namespace

void* findOriginal(const char* name, const void* caller)
{
    if (void* next = dlsym(RTLD_NEXT, name))
        return next;
    // Python loads MPI with RTLD_LOCAL, which hides it from RTLD_NEXT.
    if (void* near = findBelow(fileHolding(caller), name))
        return near;
    for (const std::string& file : loadedFiles()) {
        if (void* found = findBelow(file, name))
            return found;
    }
    return nullptr;
}

const EntryTable* findDestinations(const void* caller)
{
    static std::atomic<const EntryTable*> chosen;
    if (const EntryTable* table = chosen.load())
        return table;
    const void* init = findOriginal("PMPI_Init", caller);
    if (!init)
        init = findOriginal("MPI_Init", caller);
    if (!init)
        return nullptr;

    static std::mutex mutex;
    const std::scoped_lock lock(mutex);
    if (const EntryTable* table = chosen.load())
        return table;
    static EntryTable functions;
    const std::string file = fileHolding(init);
    void* library = dlopen(file.c_str(), RTLD_LAZY | RTLD_NOLOAD);
    for (const Entry entry : {Standard, Profiling}) {
        for (std::size_t i = 0; i < functionCount; ++i) {
            // The next definition may be that of another PMPI tool, which then goes on working.
            const char* name = profilingNames[i] + (entry == Standard ? 1 : 0);
            void* next = dlsym(RTLD_NEXT, name);
            functions[entry][i] = next || !library ? next : dlsym(library, name);
        }
    }
    if (const std::string reason = attachWrappers(library, file, functions); !reason.empty())
        collector::note(journal::NoteKind::Unavailable, "MPI was not recorded: " + reason + ".");
    chosen = &functions;
    return &functions;
}

} // namespace warpline::mpi
