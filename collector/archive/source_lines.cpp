#include "collector/archive/source_lines.h"

#include <dwarf.h>
#include <fcntl.h>
#include <gelf.h>
#include <unistd.h>

#include <algorithm>
#include <cstring>
#include <filesystem>

namespace warpline::archive {
namespace {

using DiesByAddress = std::map<Dwarf_Addr, Dwarf_Die>;

void addRangesOf(Dwarf_Die& die, DiesByAddress& into)
{
    Dwarf_Addr base = 0;
    Dwarf_Addr from = 0;
    Dwarf_Addr to = 0;
    for (std::ptrdiff_t range = 0; (range = dwarf_ranges(&die, range, &base, &from, &to)) > 0;)
        into.emplace(from, die);
}

SourceLine sourceLineOf(Dwarf_Die& unit, const char* file, std::uint64_t line)
{
    if (!file)
        return {};
    Dwarf_Attribute attribute{};
    const char* folder = dwarf_formstring(dwarf_attr(&unit, DW_AT_comp_dir, &attribute));
    return {(std::filesystem::path(folder ? folder : "") / file).lexically_normal(), static_cast<std::uint32_t>(line)};
}

SourceLine sourceLineOf(Dwarf_Die& unit, Dwarf_Line* line)
{
    int number = 0;
    return line && dwarf_lineno(line, &number) == 0 ? sourceLineOf(unit, dwarf_linesrc(line, nullptr, nullptr), number)
                                                    : SourceLine{};
}

SourceLine definitionOf(Dwarf_Die& unit, Dwarf_Die& function)
{
    int line = 0;
    dwarf_decl_line(&function, &line);
    return sourceLineOf(unit, dwarf_decl_file(&function), line);
}

SourceLine callOf(Dwarf_Die& unit, Dwarf_Die& inlined)
{
    Dwarf_Attribute attribute{};
    Dwarf_Word file = 0;
    Dwarf_Word line = 0;
    Dwarf_Files* files = nullptr;
    if (dwarf_formudata(dwarf_attr(&inlined, DW_AT_call_file, &attribute), &file) != 0
        || dwarf_formudata(dwarf_attr(&inlined, DW_AT_call_line, &attribute), &line) != 0
        || dwarf_getsrcfiles(&unit, &files, nullptr) != 0)
        return {};
    return sourceLineOf(unit, dwarf_filesrc(files, file, nullptr, nullptr), line);
}

std::string nameOfInlined(Dwarf_Die& inlined)
{
    Dwarf_Attribute attribute{};
    const char* name = dwarf_formstring(dwarf_attr_integrate(&inlined, DW_AT_linkage_name, &attribute));
    name = name ? name : dwarf_diename(&inlined);
    return name ? name : "";
}

/// Moves `scope` to the block or inlined call in it that holds the address.
bool descend(Dwarf_Die& scope, std::uint64_t address)
{
    Dwarf_Die child{};
    for (int more = dwarf_child(&scope, &child); more == 0; more = dwarf_siblingof(&child, &child)) {
        const int tag = dwarf_tag(&child);
        if ((tag == DW_TAG_inlined_subroutine || tag == DW_TAG_lexical_block) && dwarf_haspc(&child, address) > 0) {
            scope = child;
            return true;
        }
    }
    return false;
}

} // namespace

SourceLines::SourceLines(const std::string& path)
    : m_file(open(path.c_str(), O_RDONLY | O_CLOEXEC | O_NONBLOCK))
    , m_elf(m_file < 0 || elf_version(EV_CURRENT) == EV_NONE ? nullptr : elf_begin(m_file, ELF_C_READ_MMAP, nullptr))
    , m_dwarf(m_elf ? dwarf_begin_elf(m_elf, DWARF_C_READ, nullptr) : nullptr)
{
    // dwarf_addrdie() needs a table that Clang does not write.
    Dwarf_Die unit{};
    for (Dwarf_CU* next = nullptr;
         m_dwarf && dwarf_get_units(m_dwarf, next, &next, nullptr, nullptr, &unit, nullptr) == 0;)
        addRangesOf(unit, m_units);
}

SourceLines::~SourceLines()
{
    dwarf_end(m_dwarf);
    elf_end(m_elf);
    if (m_file >= 0)
        close(m_file);
}

Dwarf_Die* SourceLines::unitAt(std::uint64_t address)
{
    const auto after = m_units.upper_bound(address);
    return after == m_units.begin() ? nullptr : &std::prev(after)->second;
}

SourceLine SourceLines::lineAt(std::uint64_t address)
{
    Dwarf_Die* unit = unitAt(address);
    return unit ? sourceLineOf(*unit, dwarf_getsrc_die(unit, address)) : SourceLine{};
}

SourceLine SourceLines::firstLineAt(std::uint64_t address)
{
    Dwarf_Die* unit = unitAt(address);
    Dwarf_Lines* lines = nullptr;
    std::size_t count = 0;
    if (!unit || dwarf_getsrclines(unit, &lines, &count) != 0)
        return {};
    for (std::size_t i = 0; i < count; ++i) {
        Dwarf_Line* line = dwarf_onesrcline(lines, i);
        Dwarf_Addr at = 0;
        if (bool ends = true;
            dwarf_lineaddr(line, &at) == 0 && at == address && dwarf_lineendsequence(line, &ends) == 0 && !ends)
            return sourceLineOf(*unit, line);
    }
    return lineAt(address);
}

void SourceLines::readSymbols()
{
    std::vector<CodeSymbol>& symbols = m_symbols.emplace();
    for (Elf_Scn* section = nullptr; m_elf && (section = elf_nextscn(m_elf, section));) {
        GElf_Shdr header{};
        if (!gelf_getshdr(section, &header) || (header.sh_type != SHT_SYMTAB && header.sh_type != SHT_DYNSYM))
            continue;
        Elf_Data* data = elf_getdata(section, nullptr);
        GElf_Sym symbol{};
        for (int i = 0; data && gelf_getsym(data, i, &symbol); ++i) {
            const char* name = elf_strptr(m_elf, header.sh_link, symbol.st_name);
            if (GELF_ST_TYPE(symbol.st_info) == STT_FUNC && symbol.st_shndx != SHN_UNDEF && name)
                symbols.push_back({symbol.st_value, symbol.st_size, name});
        }
    }
    // Of a function's names, the shortest is as a rule the public one. It goes last, where a search ends.
    std::ranges::sort(symbols, [](const CodeSymbol& a, const CodeSymbol& b) {
        return a.start != b.start ? a.start < b.start : std::strlen(a.name) > std::strlen(b.name);
    });
}

std::optional<CodeSymbol> SourceLines::symbolAt(std::uint64_t address)
{
    if (!m_symbols)
        readSymbols();
    const auto after = std::ranges::upper_bound(*m_symbols, address, {}, &CodeSymbol::start);
    return after != m_symbols->begin() && address - after[-1].start < after[-1].bytes ? std::optional(after[-1])
                                                                                      : std::nullopt;
}

std::optional<Dwarf_Die> SourceLines::functionAt(Dwarf_Die& unit, std::uint64_t address)
{
    const auto [entry, added] = m_functions.try_emplace(dwarf_dieoffset(&unit));
    const auto add = [](Dwarf_Die* function, void* into) {
        addRangesOf(*function, *static_cast<DiesByAddress*>(into));
        return int{DWARF_CB_OK};
    };
    if (added)
        dwarf_getfuncs(&unit, add, &entry->second, 0);
    const auto after = entry->second.upper_bound(address);
    if (after == entry->second.begin() || dwarf_haspc(&std::prev(after)->second, address) <= 0)
        return std::nullopt;
    return std::prev(after)->second;
}

std::vector<SourceFrame> SourceLines::framesAt(std::uint64_t address)
{
    const std::optional<CodeSymbol> symbol = symbolAt(address);
    std::vector<SourceFrame> frames{{symbol ? symbol->name : ""}};
    Dwarf_Die* unit = unitAt(address);
    if (std::optional<Dwarf_Die> scope = unit ? functionAt(*unit, address) : std::nullopt) {
        frames.back().definition = definitionOf(*unit, *scope);
        while (descend(*scope, address)) {
            if (dwarf_tag(&*scope) != DW_TAG_inlined_subroutine)
                continue;
            frames.back().at = callOf(*unit, *scope);
            frames.push_back({nameOfInlined(*scope), definitionOf(*unit, *scope)});
        }
    }
    frames.back().at = lineAt(address);
    return frames;
}

} // namespace warpline::archive
