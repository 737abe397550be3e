// Turns the addresses of call paths into functions and lines. All threads of a conversion share it.
#pragma once

#include "collector/archive/source_lines.h"
#include "model/export/otf2_writer.h"

namespace warpline::archive {

enum class CodeRole : std::uint8_t {
    Program,
    System, ///< The C library and the loader, which start every thread.
    Hidden, ///< Its time goes to its caller. Such are our own code, and OpenMP's runtime.
    LockWait, ///< In that runtime, where a recorded wait covers it.
    Api, ///< Between the program and a recorded call.
    LaunchStub, ///< The same, and called by a function that has the kernel's name.
};

struct CodeStep {
    std::string name;
    CodeRole role;
    SourceLine definition;
    std::string place; ///< "solver.c:12", or else "solver+0x1a2b".
};

class CodeNames {
public:
    /// The functions that run at an address, outermost first. They last as long as this does.
    const std::vector<CodeStep>& stepsAt(const std::string& module, std::uint64_t address, std::uint64_t function);

    /// For one thread at a time.
    SourceLines& linesOf(const std::string& module) { return m_modules.try_emplace(module, module).first->second; }

private:
    std::mutex m_mutex;
    std::map<std::string, SourceLines> m_modules;
    std::map<std::pair<const SourceLines*, std::uint64_t>, std::vector<CodeStep>> m_steps;
};

/// "solver.c:12". Without debug information "solve+0x2b", and without symbols "solver+0x1a2b".
std::string placeInWords(const std::string& module, SourceLines& lines, std::uint64_t address,
                         const SourceLine& source);

} // namespace warpline::archive
