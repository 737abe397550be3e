// The symbols and the debug information in one program or library. For one thread at a time.
#pragma once

#include <elfutils/libdw.h>

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

namespace warpline::archive {

struct SourceLine {
    std::string file; ///< Empty if it is not known.
    std::uint32_t line = 0;
};

struct CodeSymbol {
    std::uint64_t start;
    std::uint64_t bytes;
    const char* name; ///< May be mangled.
};

/// A function that runs at some address, by itself or inlined.
struct SourceFrame {
    std::string name; ///< May be mangled. Empty if it is not known.
    SourceLine definition;
    SourceLine at;
};

class SourceLines {
public:
    explicit SourceLines(const std::string& path);
    ~SourceLines();
    SourceLines(const SourceLines&) = delete;
    SourceLines& operator=(const SourceLines&) = delete;

    SourceLine lineAt(std::uint64_t address);

    /// Where several lines share an address, as at the start of an optimised function, the first.
    SourceLine firstLineAt(std::uint64_t address);

    std::optional<CodeSymbol> symbolAt(std::uint64_t address);

    /// Outermost first, and never empty.
    std::vector<SourceFrame> framesAt(std::uint64_t address);

private:
    Dwarf_Die* unitAt(std::uint64_t address);
    std::optional<Dwarf_Die> functionAt(Dwarf_Die& unit, std::uint64_t address);
    void readSymbols();

    int m_file;
    Elf* m_elf;
    Dwarf* m_dwarf;
    std::map<Dwarf_Addr, Dwarf_Die> m_units;
    std::map<Dwarf_Off, std::map<Dwarf_Addr, Dwarf_Die>> m_functions; ///< Of each unit that was needed.
    std::optional<std::vector<CodeSymbol>> m_symbols;
};

} // namespace warpline::archive
