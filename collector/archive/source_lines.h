// The debug information in one program or library.
#pragma once

#include <elfutils/libdw.h>

#include <cstdint>
#include <map>
#include <string>

namespace warpline::archive {

struct SourceLine {
    std::string file; ///< Empty if it is not known.
    std::uint32_t line = 0;
};

class SourceLines {
public:
    explicit SourceLines(const std::string& path);
    ~SourceLines();
    SourceLines(const SourceLines&) = delete;
    SourceLines& operator=(const SourceLines&) = delete;

    SourceLine lineAt(std::uint64_t address);

private:
    int m_file;
    Dwarf* m_dwarf;
    std::map<Dwarf_Addr, Dwarf_Die> m_units;
};

} // namespace warpline::archive
