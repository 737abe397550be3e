#include "collector/archive/code_names.h"

#include "model/trace/names.h"

#include <fmt/core.h>
#include <re2/re2.h>

namespace warpline::archive {
namespace {

std::string fileNameOf(const std::string& path)
{
    return path.substr(path.rfind('/') + 1);
}

/// The parts and copies that an optimiser makes of a function are that function.
std::string functionNameOf(std::string symbol)
{
    static const RE2 clone(R"(\.(cold|constprop|isra|part|lto_priv|llvm)(\.\d+)?)");
    RE2::GlobalReplace(&symbol, clone, "");
    const std::size_t outlined = std::min(symbol.find("._omp_fn"), symbol.size());
    const std::string whole = demangled(validText(symbol.substr(0, outlined)));
    return outlined == symbol.size() ? whole : shortened(whole) + validText(symbol.substr(outlined));
}

CodeRole roleOfCode(const std::string& library, const SourceFrame& frame)
{
    static const RE2 system(R"((libc|libpthread|ld)[-.].*)");
    static const RE2 hidden(R"(libwarpline-.*|libgomp[-.].*)");
    static const RE2 llvmOpenMp(R"(lib(omp|iomp5)[-.].*)");
    static const RE2 lock("lock|critical|ordered");
    static const RE2 apiLibrary(R"(lib(cuda|cudart|cupti|OpenCL|mpi|mpi_\w+|mpich|mpichfort|mpifort)\..*)");
    static const RE2 apiName(R"(_*cuda[A-Z]\w*|libcudart_static_\w+|__cudart\d+)");
    static const RE2 apiHeader(R"(/(cuda_runtime|device_functions|host_runtime)\.h$)");
    static const RE2 templateName("^_ZNK?(6thrust|3cub|6Kokkos)");
    static const RE2 templateHeader(R"(/(thrust|cub|cccl)/|/Kokkos_\w+\.hpp$)");
    // Their optimised variants have no symbols, and the line that calls one says more than an address.
    if (frame.name.empty() && (library.starts_with("libm.") || RE2::FullMatch(library, system)))
        return CodeRole::Hidden;
    if (RE2::FullMatch(library, system))
        return CodeRole::System;
    if (RE2::FullMatch(library, llvmOpenMp))
        return RE2::PartialMatch(frame.name, lock) ? CodeRole::LockWait : CodeRole::Hidden;
    if (RE2::FullMatch(library, hidden))
        return CodeRole::Hidden;
    if (frame.name.find("__device_stub_") != std::string::npos)
        return CodeRole::LaunchStub;
    const bool api = RE2::FullMatch(library, apiLibrary) || RE2::PartialMatch(frame.definition.file, apiHeader)
        || RE2::PartialMatch(frame.name, templateName) || RE2::PartialMatch(frame.definition.file, templateHeader)
        || (frame.definition.file.empty() && RE2::FullMatch(frame.name, apiName));
    return api ? CodeRole::Api : CodeRole::Program;
}

} // namespace

std::string placeInWords(const std::string& module, SourceLines& lines, std::uint64_t address, const SourceLine& source)
{
    if (!source.file.empty() && source.line != 0)
        return validText(fmt::format("{}:{}", fileNameOf(source.file), source.line));
    const std::optional<CodeSymbol> symbol = lines.symbolAt(address);
    if (!symbol)
        return validText(fmt::format("{}+{:#x}", fileNameOf(module), address));
    const std::string function = shortened(demangled(validText(symbol->name)));
    return address == symbol->start ? function : fmt::format("{}+{:#x}", function, address - symbol->start);
}

const std::vector<CodeStep>& CodeNames::stepsAt(const std::string& module, std::uint64_t address,
                                                std::uint64_t function)
{
    const std::scoped_lock lock(m_mutex);
    SourceLines& lines = linesOf(module);
    std::vector<CodeStep>& steps = m_steps[{&lines, address}];
    if (!steps.empty())
        return steps;
    const std::string library = validText(fileNameOf(module));
    for (const SourceFrame& frame : lines.framesAt(address)) {
        std::string name
            = frame.name.empty() && function != 0 ? fmt::format("{}+{:#x}", library, function) : frame.name;
        steps.push_back({name.empty() ? library : functionNameOf(std::move(name)),
                         roleOfCode(library, frame),
                         {validText(frame.definition.file), frame.definition.line},
                         placeInWords(module, lines, address, frame.at)});
    }
    return steps;
}

} // namespace warpline::archive
