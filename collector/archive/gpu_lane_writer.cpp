#include "collector/archive/gpu_lane_writer.h"

#include <fmt/format.h>

#include <span>

namespace warpline::archive {
namespace {

using GpuKey = GpuAttributes::Key;

std::string transferName(const char* prefix, Direction direction)
{
    return fmt::format("{}{}", prefix, directionName(direction));
}

std::uint64_t volumeOf(const std::array<std::uint32_t, 3>& extent)
{
    return std::uint64_t{extent[0]} * extent[1] * extent[2];
}

bool crossesToHost(journal::CopyWay way)
{
    return way == journal::CopyWay::HostToDevice || way == journal::CopyWay::DeviceToHost;
}

} // namespace

bool isHostDeviceCopy(const GpuWork& work)
{
    return work.record.kind() == journal::GpuCopy::kind && crossesToHost(journal::CopyWay{work.record.head().id});
}

GpuLaneWriter::GpuLaneWriter(const RecordedProcess& process, Otf2Writer& writer, const GpuAttributes& attributes,
                             const KernelCompanions& companions, OTF2_LocationRef location, OTF2_RmaWinRef window)
    : m_process(process)
    , m_writer(writer)
    , m_attributes(attributes)
    , m_companions(companions)
    , m_out(writer.events(location))
    , m_window(window)
{
}

void GpuLaneWriter::write(const GpuWork& work, RecordingSummary& summary)
{
    m_start = std::max(m_end, m_process.clock(work.start));
    m_end = std::max(m_start, m_process.clock(work.end));
    switch (work.record.kind()) {
    case journal::GpuKernel::kind:
        ++summary.kernels;
        return kernel(work.record.as<journal::GpuKernel>());
    case journal::GpuCopy::kind:
        ++summary.copies;
        return copy(work.record.as<journal::GpuCopy>());
    case journal::GpuMemset::kind:
        return memset(work.record.as<journal::GpuMemset>());
    default:
        summary.copies += unified(work.record.as<journal::GpuUnified>());
    }
}

void GpuLaneWriter::describe(const journal::GpuSpan& span)
{
    m_attributes.addUnless(0, m_list, GpuKey::Correlation, span.correlation);
    if (span.graph != 0) {
        m_attributes.add(m_list, GpuKey::Graph, span.graph);
        // CUPTI repeats the graph in the upper half.
        m_attributes.add(m_list, GpuKey::GraphNode, span.node & UINT32_MAX);
    }
}

void GpuLaneWriter::describe(GpuKey key, journal::MemoryKind kind)
{
    m_attributes.addWord(m_list, key, kind, {nullptr, "pageable", "pinned", "device", "array", "managed"});
}

void GpuLaneWriter::box(const std::string& name, OTF2_RegionRole role)
{
    const OTF2_RegionRef region = m_writer.region(name, OTF2_PARADIGM_CUDA, role);
    m_writer.check(OTF2_EvtWriter_Enter(m_out, m_list, m_start, region));
    m_writer.check(OTF2_EvtWriter_Leave(m_out, nullptr, m_end, region));
}

void GpuLaneWriter::kernel(const journal::GpuKernel& kernel)
{
    describe(kernel.span);
    const auto describeExtent = [&](GpuKey x, const std::array<std::uint32_t, 3>& extent) {
        for (std::size_t axis = 0; axis < extent.size() && volumeOf(extent) != extent[0]; ++axis)
            m_attributes.add(m_list, static_cast<GpuKey>(indexOf(x) + axis), extent[axis]);
    };
    if (volumeOf(kernel.block) != 0) {
        describeExtent(GpuKey::GridX, kernel.grid);
        describeExtent(GpuKey::BlockX, kernel.block);
    }
    if (volumeOf(kernel.cluster) > 1)
        m_attributes.addText(m_list, GpuKey::Cluster, fmt::to_string(fmt::join(kernel.cluster, "x")));
    m_attributes.addWord(m_list, GpuKey::Launch, kernel.launch, {nullptr, "cooperative", "from the device"});
    const std::uint32_t correlation = kernel.span.correlation;
    m_companions.readings.describeKernel(correlation, m_writer, m_list);

    const RecordedRegion& region = m_process.regions.at(journal::RegionId{kernel.head.id});
    const auto tied = m_companions.operations.find(correlation);
    const auto operations
        = tied == m_companions.operations.end() ? std::span<const journal::NcclOperation>() : tied->second;
    m_writer.check(OTF2_EvtWriter_Enter(m_out, m_list, m_start, region.reference));
    launchShape(kernel, region.kind == journal::RegionKind::OpenClKernel);
    m_companions.readings.writeKernel(correlation, false, m_out, m_start);
    for (const journal::NcclOperation& operation : operations)
        m_companions.nccl.begin(m_process, operation, m_out, m_start);
    for (const journal::NcclOperation& operation : operations)
        m_companions.nccl.end(m_process, operation, m_out, m_end);
    m_companions.readings.writeKernel(correlation, true, m_out, m_end);
    m_writer.check(OTF2_EvtWriter_Leave(m_out, nullptr, m_end, region.reference));
}

void GpuLaneWriter::launchShape(const journal::GpuKernel& kernel, bool ofOpenCl)
{
    if (ofOpenCl && volumeOf(kernel.block) == 0) {
        const OTF2_ParameterRef items = m_writer.parameter("work items", OTF2_PARAMETER_TYPE_UINT64);
        return m_writer.check(
            OTF2_EvtWriter_ParameterUnsignedInt(m_out, nullptr, m_start, items, volumeOf(kernel.grid)));
    }
    const std::array<std::pair<const char*, std::uint64_t>, 6> parameters{{
        {"blocks per grid", volumeOf(kernel.grid)},
        {"threads per block", volumeOf(kernel.block)},
        {"static shared memory", kernel.staticShared},
        {"dynamic shared memory", kernel.dynamicShared},
        {"registers per thread", kernel.registers},
        {"total local memory", volumeOf(kernel.grid) * volumeOf(kernel.block) * kernel.localPerThread},
    }};
    const std::size_t known = ofOpenCl ? 2 : parameters.size() - (kernel.localPerThread == 0);
    for (std::size_t i = 0; i < known; ++i) {
        if (i == m_parameters.size())
            m_parameters.push_back(m_writer.parameter(parameters[i].first, OTF2_PARAMETER_TYPE_UINT64));
        m_writer.check(
            OTF2_EvtWriter_ParameterUnsignedInt(m_out, nullptr, m_start, m_parameters[i], parameters[i].second));
    }
}

void GpuLaneWriter::copy(const journal::GpuCopy& copy)
{
    describe(copy.span);
    describe(GpuKey::SourceMemory, copy.source);
    describe(GpuKey::TargetMemory, copy.target);
    const journal::CopyWay way{copy.head.id};
    if (crossesToHost(way)) {
        const auto begin = way == journal::CopyWay::HostToDevice ? OTF2_EvtWriter_RmaGet : OTF2_EvtWriter_RmaPut;
        m_writer.check(begin(m_out, m_list, m_start, m_window, 0, copy.bytes, ++m_copies));
        m_writer.check(OTF2_EvtWriter_RmaOpCompleteBlocking(m_out, nullptr, m_end, m_window, m_copies));
        return;
    }
    m_attributes.add(m_list, GpuKey::Bytes, copy.bytes);
    m_attributes.addUnless(journal::noCudaId, m_list, GpuKey::SourceDevice, copy.sourceDevice);
    m_attributes.addUnless(journal::noCudaId, m_list, GpuKey::TargetDevice, copy.targetDevice);
    static_assert(indexOf(journal::CopyWay::PeerToPeer) == indexOf(Direction::PtoP));
    box(transferName(otf2::extension::copyPrefix,
                     copy.head.id < directionCount ? Direction(copy.head.id) : Direction::Unknown));
}

void GpuLaneWriter::memset(const journal::GpuMemset& memset)
{
    describe(memset.span);
    describe(GpuKey::TargetMemory, memset.target);
    m_attributes.add(m_list, GpuKey::Bytes, memset.bytes);
    m_attributes.add(m_list, GpuKey::Value, memset.head.id);
    box(otf2::extension::memset);
}

/// Returns whether it is a migration.
bool GpuLaneWriter::unified(const journal::GpuUnified& unified)
{
    using enum journal::UnifiedEvent;
    const journal::UnifiedEvent event{unified.head.id};
    m_attributes.add(m_list, GpuKey::Address, unified.address);
    m_attributes.addUnless(0, m_list, event == GpuFaults ? GpuKey::Faults : GpuKey::Bytes, unified.amount);
    if (event > ToPeer) {
        const char* const name = event == GpuFaults ? "GPU page faults"
            : event == Thrashing                    ? "thrashing"
                                                    : "throttling";
        box(std::string(otf2::extension::migrationPrefix) + name, OTF2_REGION_ROLE_IMPLICIT_BARRIER);
        return false;
    }
    m_attributes.addWord(m_list, GpuKey::Cause, unified.cause,
                         {nullptr, "user", "page fault", "prefetch", "eviction", "access counters"});
    m_attributes.addUnless(journal::noCudaId, m_list, GpuKey::SourceDevice, unified.sourceDevice);
    constexpr std::array directions{Direction::HtoD, Direction::DtoH, Direction::PtoP};
    box(transferName(otf2::extension::migrationPrefix, directions[indexOf(event)]));
    return true;
}

} // namespace warpline::archive
