#include "collector/openmp/gomp_runtime.h"

#include "collector/core/module_support.h"

#include <dlfcn.h>
#include <link.h>

#include <atomic>
#include <span>
#include <string_view>

namespace warpline::openmp {
namespace {

#define WARPLINE_GOMP_NAME(name) "GOMP_" #name,
constexpr std::array gompNames{WARPLINE_GOMP_FUNCTIONS(WARPLINE_GOMP_NAME)};

const link_map* libraryAt(const void* code)
{
#ifdef DLFO_STRUCT_HAS_EH_DBASE // This one takes no lock.
    dl_find_object found{};
    return _dl_find_object(const_cast<void*>(code), &found) == 0 ? found.dlfo_link_map : nullptr;
#else
    Dl_info unused{};
    void* library = nullptr;
    return dladdr1(code, &unused, &library, RTLD_DL_LINKMAP) ? static_cast<const link_map*>(library) : nullptr;
#endif
}

const link_map* ownLibrary()
{
    static const link_map* const own = libraryAt(&gompNames);
    return own;
}

/// The library that the loader has bound another OpenMP call of `caller` to, if it has bound any yet.
const link_map* boundRuntime(const link_map& caller)
{
    std::array<std::uintptr_t, DT_NUM> tags{};
    for (const ElfW(Dyn)* entry = caller.l_ld; entry && entry->d_tag != DT_NULL; ++entry) {
        if (entry->d_tag > 0 && entry->d_tag < DT_NUM)
            tags[entry->d_tag] = entry->d_un.d_ptr;
    }
    // The loader relocates these where the section is writable.
    const auto addressOf = [&](int tag) { return tags[tag] < caller.l_addr ? tags[tag] + caller.l_addr : tags[tag]; };
    const auto* symbols = reinterpret_cast<const ElfW(Sym)*>(addressOf(DT_SYMTAB));
    const auto* names = reinterpret_cast<const char*>(addressOf(DT_STRTAB));
    for (const auto& [table, bytes] : {std::pair(DT_JMPREL, DT_PLTRELSZ), std::pair(DT_RELA, DT_RELASZ)}) {
        for (const ElfW(Rela) & relocation :
             std::span(reinterpret_cast<const ElfW(Rela)*>(addressOf(table)), tags[bytes] / sizeof(ElfW(Rela)))) {
            const ElfW(Sym)& symbol = symbols[ELF64_R_SYM(relocation.r_info)];
            const std::string_view name(names + symbol.st_name);
            if (symbol.st_shndx != SHN_UNDEF || !(name.starts_with("omp_get_") || name.starts_with("GOMP_")))
                continue;
            const link_map* bound = libraryAt(*reinterpret_cast<void* const*>(caller.l_addr + relocation.r_offset));
            if (bound && bound != &caller && bound != ownLibrary() && *bound->l_name)
                return bound;
        }
    }
    return nullptr;
}

/// Never closed, since our pointers into it must stay good.
void* handleOf(const link_map* library)
{
    return library && *library->l_name ? dlopen(library->l_name, RTLD_LAZY | RTLD_NOLOAD) : nullptr;
}

/// Among a library and those that it depends on.
void* barrierOf(const link_map* library)
{
    void* const handle = library == ownLibrary() ? nullptr : handleOf(library);
    void* const barrier = handle ? dlsym(handle, "GOMP_barrier") : nullptr;
    if (handle)
        dlclose(handle);
    return barrier && libraryAt(barrier) != ownLibrary() ? barrier : nullptr;
}

const link_map* runtimeLibraryOf(const link_map* caller)
{
    if (const link_map* bound = caller ? boundRuntime(*caller) : nullptr)
        return bound;
    void* barrier = dlsym(RTLD_NEXT, "GOMP_barrier");
    // A library that names no runtime gets that of the one which brought it in, and that was loaded before it.
    for (const link_map* library = caller; library && !barrier; library = library->l_prev)
        barrier = barrierOf(library);
    for (const link_map* library = caller ? caller : ownLibrary(); library && !barrier; library = library->l_next)
        barrier = barrierOf(library);
    return barrier ? libraryAt(barrier) : nullptr;
}

/// A list without a lock, which a forked child could inherit taken.
struct KnownRuntime {
    const link_map* library;
    KnownRuntime* next;
    GompRuntime runtime{};
};

const GompRuntime* findRuntime(const void* code)
{
    static std::atomic<KnownRuntime*> known;
    const link_map* const caller = libraryAt(code);
    const link_map* const library = caller == ownLibrary() ? nullptr : runtimeLibraryOf(caller);
    for (const KnownRuntime* entry = known; entry; entry = entry->next) {
        if (entry->library == library)
            return &entry->runtime;
    }
    void* const handle = handleOf(library);
    if (!handle)
        return nullptr;
    auto* entry = new KnownRuntime{library, known};
    for (std::size_t i = 0; i < gompNames.size(); ++i)
        entry->runtime.functions[i] = dlsym(handle, gompNames[i]);
    entry->runtime.hasOmpt = dlsym(handle, "__kmpc_fork_call") != nullptr;
    while (!known.compare_exchange_weak(entry->next, entry)) { }
    return &entry->runtime;
}

} // namespace

const GompRuntime* gompRuntimeOf(const void* code)
{
    return collector::quietly([&] {
        const GompRuntime* runtime = findRuntime(code);
        dlerror(); // The program must not find our failed lookups there.
        return runtime;
    });
}

} // namespace warpline::openmp
