#include "collector/core/symbols.h"

#include <dlfcn.h>
#include <fcntl.h>
#include <link.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <climits>
#include <cstring>
#include <map>
#include <memory>
#include <mutex>
#include <span>
#include <vector>

namespace warpline::collector {
namespace {

class SymbolTable {
public:
    explicit SymbolTable(const char* path)
    {
        const int file = open(path, O_RDONLY | O_CLOEXEC);
        if (file < 0)
            return;
        struct stat status { };
        void* memory
            = fstat(file, &status) == 0 ? mmap(nullptr, status.st_size, PROT_READ, MAP_PRIVATE, file, 0) : MAP_FAILED;
        close(file);
        if (memory == MAP_FAILED)
            return;
        m_image = {static_cast<const char*>(memory), static_cast<std::size_t>(status.st_size)};
        read();
        munmap(memory, m_image.size());
    }

    std::string nameAt(std::uint64_t address) const
    {
        const auto found = std::ranges::lower_bound(m_functions, address, {}, &Entry::first);
        return found != m_functions.end() && found->first == address ? &m_names[found->second] : "";
    }

private:
    using Entry = std::pair<std::uint64_t, std::size_t>;

    template <class T>
    std::span<const T> items(std::uint64_t offset, std::uint64_t count) const
    {
        if (offset > m_image.size() || count > (m_image.size() - offset) / sizeof(T))
            return {};
        return {reinterpret_cast<const T*>(m_image.data() + offset), count};
    }

    void read()
    {
        const auto header = items<Elf64_Ehdr>(0, 1);
        const auto sections
            = header.empty() ? std::span<const Elf64_Shdr>{} : items<Elf64_Shdr>(header[0].e_shoff, header[0].e_shnum);
        for (const Elf64_Shdr& section : sections) {
            if ((section.sh_type != SHT_SYMTAB && section.sh_type != SHT_DYNSYM) || section.sh_link >= sections.size())
                continue;
            const auto names = items<char>(sections[section.sh_link].sh_offset, sections[section.sh_link].sh_size);
            for (const Elf64_Sym& symbol : items<Elf64_Sym>(section.sh_offset, section.sh_size / sizeof(Elf64_Sym))) {
                // An undefined function has a value where a program without PIE takes its address.
                if (ELF64_ST_TYPE(symbol.st_info) == STT_FUNC && symbol.st_value != 0 && symbol.st_name < names.size())
                    m_functions.emplace_back(symbol.st_value, m_names.size() + symbol.st_name);
            }
            m_names.append(names.data(), names.size());
        }
        std::ranges::sort(m_functions);
    }

    std::string_view m_image; ///< Only while reading.
    std::string m_names;
    std::vector<Entry> m_functions;
};

struct SymbolTables {
    std::mutex mutex;
    std::map<std::string, SymbolTable> byModule;
};

SymbolTables*& symbolTables()
{
    static auto* tables = new SymbolTables;
    return tables;
}

struct ModuleSearch {
    std::uintptr_t code;
    std::uintptr_t base = 0;
    const char* path = nullptr;
};

#ifdef DLFO_STRUCT_HAS_EH_DBASE
/// Takes no lock. That of dl_iterate_phdr stays taken for ever in a child that was forked while another thread held it.
bool findModule(ModuleSearch& search, const void* code)
{
    dl_find_object found{};
    if (_dl_find_object(const_cast<void*>(code), &found) != 0)
        return false;
    search.base = found.dlfo_link_map->l_addr;
    search.path = found.dlfo_link_map->l_name;
    return true;
}
#else
int visitModule(dl_phdr_info* module, std::size_t /*size*/, void* data)
{
    ModuleSearch& search = *static_cast<ModuleSearch*>(data);
    for (const auto& segment : std::span(module->dlpi_phdr, module->dlpi_phnum)) {
        if (segment.p_type == PT_LOAD && search.code - module->dlpi_addr - segment.p_vaddr < segment.p_memsz) {
            search.base = module->dlpi_addr;
            search.path = module->dlpi_name;
            return 1;
        }
    }
    return 0;
}

bool findModule(ModuleSearch& search, const void* /*code*/)
{
    return dl_iterate_phdr(visitModule, &search) != 0;
}
#endif

std::string linkTarget(const char* path)
{
    std::string target(PATH_MAX, '\0');
    target.resize(std::max<ssize_t>(readlink(path, target.data(), target.size()), 0));
    return target;
}

} // namespace

Symbol moduleAt(const void* code)
{
    ModuleSearch search{reinterpret_cast<std::uintptr_t>(code)};
    if (!findModule(search, code))
        return {.address = search.code};
    Symbol symbol{{}, search.path, search.code - search.base, *search.path == '\0'};
    if (symbol.inProgram)
        symbol.module = linkTarget("/proc/self/exe");
    else if (!symbol.module.starts_with('/'))
        symbol.module = linkTarget("/proc/self/cwd") + "/" + symbol.module;
    return symbol;
}

Symbol symbolAt(const void* code)
{
    Symbol symbol = moduleAt(code);
    if (symbol.module.empty())
        return symbol;
    SymbolTables& tables = *symbolTables();
    const std::scoped_lock lock(tables.mutex);
    const char* file = symbol.inProgram ? "/proc/self/exe" : symbol.module.c_str();
    symbol.name = tables.byModule.try_emplace(symbol.module, file).first->second.nameAt(symbol.address);
    return symbol;
}

void forgetSymbols()
{
    const std::scoped_lock lock(symbolTables()->mutex);
    std::erase_if(symbolTables()->byModule,
                  [program = linkTarget("/proc/self/exe")](const auto& entry) { return entry.first != program; });
}

void resetSymbolsAfterFork()
{
    if (symbolTables()->mutex.try_lock())
        symbolTables()->mutex.unlock();
    else
        symbolTables() = new SymbolTables;
}

} // namespace warpline::collector
