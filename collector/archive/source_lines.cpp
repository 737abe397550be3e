#include "collector/archive/source_lines.h"

#include <dwarf.h>
#include <fcntl.h>
#include <unistd.h>

#include <filesystem>

namespace warpline::archive {

SourceLines::SourceLines(const std::string& path)
    : m_file(open(path.c_str(), O_RDONLY | O_CLOEXEC | O_NONBLOCK))
    , m_dwarf(m_file < 0 ? nullptr : dwarf_begin(m_file, DWARF_C_READ))
{
    // dwarf_addrdie() needs a table that Clang does not write.
    Dwarf_Die unit{};
    for (Dwarf_CU* next = nullptr;
         m_dwarf && dwarf_get_units(m_dwarf, next, &next, nullptr, nullptr, &unit, nullptr) == 0;) {
        Dwarf_Addr base = 0;
        Dwarf_Addr from = 0;
        Dwarf_Addr to = 0;
        for (std::ptrdiff_t range = 0; (range = dwarf_ranges(&unit, range, &base, &from, &to)) > 0;)
            m_units.emplace(from, unit);
    }
}

SourceLines::~SourceLines()
{
    dwarf_end(m_dwarf);
    if (m_file >= 0)
        close(m_file);
}

SourceLine SourceLines::lineAt(std::uint64_t address)
{
    const auto after = m_units.upper_bound(address);
    Dwarf_Die* unit = after == m_units.begin() ? nullptr : &std::prev(after)->second;
    Dwarf_Line* line = unit ? dwarf_getsrc_die(unit, address) : nullptr;
    const char* file = line ? dwarf_linesrc(line, nullptr, nullptr) : nullptr;
    int number = 0;
    if (!file || dwarf_lineno(line, &number) != 0)
        return {};
    Dwarf_Attribute attribute{};
    const char* folder = dwarf_formstring(dwarf_attr(unit, DW_AT_comp_dir, &attribute));
    return {(std::filesystem::path(folder ? folder : "") / file).lexically_normal(),
            static_cast<std::uint32_t>(number)};
}

} // namespace warpline::archive
