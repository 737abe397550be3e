// Names the code at an address from the ELF symbol table of its file, which also has the static functions.
#pragma once

#include <cstdint>
#include <string>

namespace warpline::collector {

struct Symbol {
    std::string name; ///< Mangled; empty if the file is stripped.
    std::string module;
    std::uint64_t address = 0; ///< In the module.
    bool inProgram = false; ///< Rather than in a library.
};

/// Without the name, which takes reading the file.
Symbol moduleAt(const void* code);

/// Call it inside a SlowPath, and with no lock of ours held: it takes the loader's.
Symbol symbolAt(const void* code);

/// After a library was unloaded.
void forgetSymbols();
void resetSymbolsAfterFork();

} // namespace warpline::collector
