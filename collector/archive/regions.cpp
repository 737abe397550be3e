#include "collector/archive/regions.h"

#include "model/trace/names.h"

#include <dwarf.h>
#include <elfutils/libdw.h>
#include <fcntl.h>
#include <unistd.h>

namespace warpline::archive {
namespace {

using journal::RegionKind;

struct RegionClass {
    OTF2_Paradigm paradigm;
    OTF2_RegionRole role;
    std::string file;
    std::uint32_t line = 0;
};

RegionClass classOf(RegionKind kind)
{
    switch (kind) {
    case RegionKind::Function:
        return {OTF2_PARADIGM_COMPILER, OTF2_REGION_ROLE_FUNCTION};
    case RegionKind::Thread:
        return {OTF2_PARADIGM_PTHREAD, OTF2_REGION_ROLE_WRAPPER, "PTHREAD"};
    case RegionKind::Nvtx:
        return {OTF2_PARADIGM_CUDA, OTF2_REGION_ROLE_FUNCTION, "NVTX"};
    case RegionKind::Overhead:
        return {OTF2_PARADIGM_MEASUREMENT_SYSTEM, OTF2_REGION_ROLE_ARTIFICIAL};
    case RegionKind::Mpi:
        return {OTF2_PARADIGM_MPI, OTF2_REGION_ROLE_FUNCTION, "MPI"};
    case RegionKind::MpiPointToPoint:
        return {OTF2_PARADIGM_MPI, OTF2_REGION_ROLE_POINT2POINT, "MPI"};
    case RegionKind::MpiCollective:
        return {OTF2_PARADIGM_MPI, OTF2_REGION_ROLE_COLL_OTHER, "MPI"};
    case RegionKind::MpiBarrier:
        return {OTF2_PARADIGM_MPI, OTF2_REGION_ROLE_BARRIER, "MPI"};
    case RegionKind::MpiOneSided:
        return {OTF2_PARADIGM_MPI, OTF2_REGION_ROLE_RMA, "MPI"};
    case RegionKind::MpiFile:
        return {OTF2_PARADIGM_MPI, OTF2_REGION_ROLE_FILE_IO, "MPI"};
    case RegionKind::CudaRuntime:
        return {OTF2_PARADIGM_CUDA, OTF2_REGION_ROLE_WRAPPER, "CUDART"};
    case RegionKind::CudaDriver:
        return {OTF2_PARADIGM_CUDA, OTF2_REGION_ROLE_WRAPPER, "CUDRV"};
    case RegionKind::Kernel:
        return {OTF2_PARADIGM_CUDA, OTF2_REGION_ROLE_FUNCTION, "CUDA_KERNEL"};
    }
    return {OTF2_PARADIGM_UNKNOWN, OTF2_REGION_ROLE_FUNCTION};
}

/// The debug information in one program or library.
class SourceLines {
public:
    explicit SourceLines(const std::string& path)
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

    ~SourceLines()
    {
        dwarf_end(m_dwarf);
        if (m_file >= 0)
            close(m_file);
    }

    SourceLines(const SourceLines&) = delete;
    SourceLines& operator=(const SourceLines&) = delete;

    void locate(std::uint64_t address, RegionClass& region)
    {
        const auto after = m_units.upper_bound(address);
        Dwarf_Die* unit = after == m_units.begin() ? nullptr : &std::prev(after)->second;
        Dwarf_Line* line = unit ? dwarf_getsrc_die(unit, address) : nullptr;
        const char* file = line ? dwarf_linesrc(line, nullptr, nullptr) : nullptr;
        int number = 0;
        if (!file || dwarf_lineno(line, &number) != 0)
            return;
        Dwarf_Attribute attribute{};
        const char* folder = dwarf_formstring(dwarf_attr(unit, DW_AT_comp_dir, &attribute));
        region.file = (std::filesystem::path(folder ? folder : "") / file).lexically_normal();
        region.line = number;
    }

private:
    int m_file;
    Dwarf* m_dwarf;
    std::map<Dwarf_Addr, Dwarf_Die> m_units;
};

} // namespace

void defineRegions(Recording& recording, Otf2Writer& writer)
{
    std::map<std::string, SourceLines> modules;
    for (RecordedProcess& process : recording.processes) {
        for (auto& [id, region] : process.regions) {
            RegionClass defined = classOf(region.kind);
            if (const std::string module(process.text(region.module)); !module.empty())
                modules.try_emplace(module, module).first->second.locate(region.address, defined);
            const std::string name = validText(region.name);
            region.reference = writer.region(region.kind == RegionKind::Nvtx ? name : demangled(name), defined.paradigm,
                                             defined.role, defined.file, defined.line);
        }
    }
}

} // namespace warpline::archive
