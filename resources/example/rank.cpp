#include "resources/example/rank.h"

#include <fmt/format.h>

#include <memory>

namespace warpline::example {
namespace {

constexpr Time launchLatency = 6'000;
constexpr std::uint64_t copiedBytesPerNanosecond = 12;

OTF2_RegionRef hostRegion(Otf2Writer& writer, const std::string& name)
{
    if (name.starts_with("MPI_"))
        return writer.region(name, OTF2_PARADIGM_MPI, OTF2_REGION_ROLE_FUNCTION, "MPI");
    if (name.starts_with("cuda"))
        return writer.region(name, OTF2_PARADIGM_CUDA, OTF2_REGION_ROLE_WRAPPER, "CUDART");
    return writer.region(name, OTF2_PARADIGM_COMPILER, OTF2_REGION_ROLE_FUNCTION, "generated_jacobi.cu");
}

} // namespace

Rank::Rank(Otf2Writer& writer, OTF2_LocationGroupRef process, std::uint32_t device)
    : m_writer(writer)
    , m_locations{writer.addThread(process, "Master thread"),
                  writer.addStream(process, device, fmt::format("CUDA[{}:13]", device)),
                  writer.addStream(process, device, fmt::format("CUDA[{}:14]", device))}
    , m_random(process + 1)
{
}

void Rank::setCopyWindow(OTF2_RmaWinRef window, std::uint32_t hostRank)
{
    m_window = window;
    m_hostRank = hostRank;
}

Time Rank::jittered(Time duration)
{
    return duration * (940 + m_random() % 61 + m_random() % 61) / 1000;
}

void Rank::spend(Time duration, Time earliest)
{
    m_now = std::max(m_now, earliest) + jittered(duration);
}

void Rank::enter(const std::string& function, OTF2_AttributeList* attributes)
{
    m_stack.push_back(hostRegion(m_writer, function));
    OTF2_EvtWriter_Enter(host(), attributes, m_now, m_stack.back());
    spend(400);
}

void Rank::leave()
{
    OTF2_EvtWriter_Leave(host(), nullptr, m_now, m_stack.back());
    m_stack.pop_back();
    spend(700);
}

void Rank::call(const std::string& function, Time duration)
{
    enter(function);
    spend(duration);
    leave();
}

std::pair<Time, Time> Rank::enqueue(Stream stream, Time duration)
{
    Time& free = m_streamFree[static_cast<std::size_t>(stream)];
    const Time start = std::max(free + 1'200, m_now + jittered(launchLatency));
    free = start + jittered(duration);
    return {start, free};
}

void Rank::launch(Stream stream, const Kernel& kernel, Time duration)
{
    const std::unique_ptr<OTF2_AttributeList, decltype(&OTF2_AttributeList_Delete)> attributes(
        OTF2_AttributeList_New(), OTF2_AttributeList_Delete);
    OTF2_AttributeList_AddLocationRef(attributes.get(), m_writer.attribute("CUDA_STREAM_REF", OTF2_TYPE_LOCATION),
                                      locationOf(stream));
    enter("cudaLaunchKernel", attributes.get());
    spend(7'000);
    leave();

    OTF2_EvtWriter* out = m_writer.events(locationOf(stream));
    const OTF2_RegionRef region
        = m_writer.region(kernel.name, OTF2_PARADIGM_CUDA, OTF2_REGION_ROLE_FUNCTION, "CUDA_KERNEL");
    const auto [start, end] = enqueue(stream, duration);
    OTF2_EvtWriter_Enter(out, nullptr, start, region);
    for (const auto& [name, value] : {std::pair{"blocks per grid", kernel.blocks},
                                      {"threads per block", kernel.threads},
                                      {"registers per thread", kernel.registers},
                                      {"static shared memory", kernel.sharedBytes}})
        OTF2_EvtWriter_ParameterUnsignedInt(out, nullptr, start, m_writer.parameter(name, OTF2_PARAMETER_TYPE_UINT64),
                                            value);
    OTF2_EvtWriter_Leave(out, nullptr, end, region);
}

void Rank::copy(Stream stream, Toward direction, std::uint64_t bytes)
{
    call("cudaMemcpyAsync", 5'000);

    constexpr std::uint64_t matchingId = 42; // Score-P gives every copy this one.
    OTF2_EvtWriter* out = m_writer.events(locationOf(stream));
    const auto [start, end] = enqueue(stream, 2'000 + bytes / copiedBytesPerNanosecond);
    const auto begin = direction == Toward::Device ? OTF2_EvtWriter_RmaGet : OTF2_EvtWriter_RmaPut;
    begin(out, nullptr, start, m_window, m_hostRank, bytes, matchingId);
    OTF2_EvtWriter_RmaOpCompleteBlocking(out, nullptr, end, m_window, matchingId);
}

void Rank::synchronize(Stream stream)
{
    enter("cudaStreamSynchronize");
    spend(3'000, m_streamFree[static_cast<std::size_t>(stream)]);
    leave();
}

} // namespace warpline::example
