#include "collector/archive/regions.h"

#include "model/trace/names.h"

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
    case RegionKind::OpenMp:
        return {OTF2_PARADIGM_OPENMP, OTF2_REGION_ROLE_CODE};
    case RegionKind::OpenMpParallel:
        return {OTF2_PARADIGM_OPENMP, OTF2_REGION_ROLE_PARALLEL};
    case RegionKind::OpenMpLoop:
        return {OTF2_PARADIGM_OPENMP, OTF2_REGION_ROLE_LOOP};
    case RegionKind::OpenMpTask:
        return {OTF2_PARADIGM_OPENMP, OTF2_REGION_ROLE_TASK};
    case RegionKind::OpenMpBarrier:
        return {OTF2_PARADIGM_OPENMP, OTF2_REGION_ROLE_BARRIER};
    case RegionKind::OpenMpImplicitBarrier:
        return {OTF2_PARADIGM_OPENMP, OTF2_REGION_ROLE_IMPLICIT_BARRIER};
    case RegionKind::OpenMpLock:
        return {OTF2_PARADIGM_OPENMP, OTF2_REGION_ROLE_CRITICAL};
    case RegionKind::OpenAcc:
        return {OTF2_PARADIGM_OPENACC, OTF2_REGION_ROLE_WRAPPER};
    case RegionKind::OpenCl:
        return {OTF2_PARADIGM_OPENCL, OTF2_REGION_ROLE_WRAPPER, "OPENCL"};
    case RegionKind::OpenClKernel:
        return {OTF2_PARADIGM_OPENCL, OTF2_REGION_ROLE_FUNCTION, "OPENCL_KERNEL"};
    case RegionKind::Kokkos:
        return {OTF2_PARADIGM_KOKKOS, OTF2_REGION_ROLE_FUNCTION, "KOKKOS"};
    case RegionKind::Nccl:
        return {OTF2_PARADIGM_CUDA, OTF2_REGION_ROLE_WRAPPER, "NCCL"};
    case RegionKind::Nvshmem:
        return {OTF2_PARADIGM_SHMEM, OTF2_REGION_ROLE_WRAPPER, "NVSHMEM"};
    }
    return {OTF2_PARADIGM_UNKNOWN, OTF2_REGION_ROLE_FUNCTION};
}

/// <warpline/check.h> and its Fortran twin are inlined into the line that the user wants to see.
SourceLine lineOfConstruct(SourceLines& lines, std::uint64_t address)
{
    const std::vector<SourceFrame> frames = lines.framesAt(address);
    const auto check = std::ranges::find_if(
        frames, [](const SourceFrame& frame) { return frame.name.find("warpline_check") != std::string::npos; });
    return check == frames.end() || check == frames.begin() ? lines.firstLineAt(address) : check[-1].at;
}

} // namespace

void defineRegions(Recording& recording, CodeNames& code, Otf2Writer& writer)
{
    for (RecordedProcess& process : recording.processes) {
        for (auto& [id, region] : process.regions) {
            RegionClass defined = classOf(region.kind);
            std::string name = validText(region.name);
            if (region.kind != RegionKind::Nvtx)
                name = demangled(name);
            if (const std::string module(process.text(region.module)); !module.empty()) {
                SourceLines& lines = code.linesOf(module);
                const bool isFunction = region.kind == RegionKind::Function;
                const SourceLine source
                    = isFunction ? lines.lineAt(region.address) : lineOfConstruct(lines, region.address);
                if (!isFunction)
                    name += " @" + placeInWords(module, lines, region.address, source);
                defined.file = source.file;
                defined.line = source.line;
            }
            region.reference = writer.region(name, defined.paradigm, defined.role, defined.file, defined.line);
            region.shownName = std::move(name);
        }
    }
}

} // namespace warpline::archive
