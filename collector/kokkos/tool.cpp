// The callbacks of Kokkos's tool interface. A kernel's call lasts as long as its launch: it asks for no fence.
#include "collector/core/module_support.h"
#include "collector/core/recorder.h"

#include <cxxabi.h>

#include <cstdlib>
#include <memory>
#include <string>
#include <vector>

namespace warpline::kokkos {
namespace {

using journal::RegionId;

struct MemorySpace {
    std::array<char, 64> name;
};

struct KokkosThread {
    std::vector<RegionId> copies;
    std::vector<std::pair<std::uint64_t, RegionId>> ranges;
};

RegionId regionNamed(std::string_view name)
{
    return collector::defineRegion(name.empty() ? "(unnamed)" : name, journal::RegionKind::Kokkos);
}

void describe(const char* name, std::uint64_t time, std::string_view text)
{
    collector::describeCall(collector::defineText(name), time, collector::defineText(text));
}

/// A kernel without a label has the mangled name of its functor's type. A label such as "i" would pass for one too.
RegionId regionOfKernel(const char* label)
{
    const bool mangled = *label == 'N' || *label == 'Z' || *label == '*' || (*label > '0' && *label <= '9');
    const std::unique_ptr<char, decltype(&std::free)> type(
        mangled ? abi::__cxa_demangle(label + (*label == '*'), nullptr, nullptr, nullptr) : nullptr, std::free);
    return regionNamed(type ? type.get() : label);
}

void beginCall(RegionId region, const char* detail, const char* text, std::uint64_t* id)
{
    const std::uint64_t time = collector::now();
    *id = static_cast<std::uint64_t>(region);
    collector::enter(region, time);
    if (region != RegionId::None)
        describe(detail, time, text);
}

void beginKernel(const char* label, const char* pattern, std::uint64_t* id)
{
    collector::quietly([&] { beginCall(regionOfKernel(label), "pattern", pattern, id); });
}

void endCall(std::uint64_t id)
{
    collector::leave(static_cast<RegionId>(id), collector::now());
}

template <class Work>
void onThread(Work work)
{
    collector::quietly([&] {
        if (KokkosThread* thread = collector::PerThread<KokkosThread>::get())
            work(*thread);
    });
}

std::string viewIn(const char* label, const MemorySpace& space)
{
    return std::string(label) + " in " + std::string(space.name.data(), strnlen(space.name.data(), space.name.size()));
}

} // namespace

#pragma GCC visibility push(default)
extern "C" {

/// The first field of the settings asks for a fence around each kernel.
void kokkosp_request_tool_settings(std::uint32_t /*count*/, bool* needsFences)
{
    *needsFences = false;
}

void kokkosp_begin_parallel_for(const char* label, std::uint32_t /*device*/, std::uint64_t* id)
{
    beginKernel(label, "parallel_for", id);
}

void kokkosp_begin_parallel_reduce(const char* label, std::uint32_t /*device*/, std::uint64_t* id)
{
    beginKernel(label, "parallel_reduce", id);
}

void kokkosp_begin_parallel_scan(const char* label, std::uint32_t /*device*/, std::uint64_t* id)
{
    beginKernel(label, "parallel_scan", id);
}

void kokkosp_begin_fence(const char* reason, std::uint32_t /*device*/, std::uint64_t* id)
{
    beginCall(regionNamed("Kokkos::fence"), "reason", reason, id);
}

// clang-format off
void kokkosp_end_parallel_for(std::uint64_t id) { endCall(id); }
void kokkosp_end_parallel_reduce(std::uint64_t id) { endCall(id); }
void kokkosp_end_parallel_scan(std::uint64_t id) { endCall(id); }
void kokkosp_end_fence(std::uint64_t id) { endCall(id); }
// clang-format on

void kokkosp_begin_deep_copy(MemorySpace targetSpace, const char* target, const void* /*to*/, MemorySpace sourceSpace,
                             const char* source, const void* /*from*/, std::uint64_t bytes)
{
    onThread([&](KokkosThread& thread) {
        const RegionId region = thread.copies.emplace_back(regionNamed("Kokkos::deep_copy"));
        if (region == RegionId::None)
            return;
        const std::uint64_t time = collector::now();
        collector::enter(region, time);
        describe("from", time, viewIn(source, sourceSpace));
        describe("to", time, viewIn(target, targetSpace));
        collector::describeCall(collector::defineText("bytes"), time, bytes);
    });
}

void kokkosp_end_deep_copy()
{
    onThread([](KokkosThread& thread) {
        if (thread.copies.empty())
            return;
        collector::leave(thread.copies.back(), collector::now());
        thread.copies.pop_back();
    });
}

/// A region is a range, since it need not end in the function that it began in.
void kokkosp_push_profile_region(const char* name)
{
    static std::atomic<std::uint64_t> ranges{std::uint64_t{1} << 61}; // Far from those of NVTX.
    onThread([&](KokkosThread& thread) {
        const auto [range, region] = thread.ranges.emplace_back(++ranges, regionNamed(name));
        if (region == RegionId::None)
            return;
        const std::uint64_t time = collector::now();
        collector::observe({time});
        collector::appendEvent(journal::RangeBegin{journal::headOf<journal::RangeBegin>(region), time, range});
    });
}

void kokkosp_pop_profile_region()
{
    onThread([](KokkosThread& thread) {
        if (thread.ranges.empty())
            return;
        const auto [range, region] = thread.ranges.back();
        thread.ranges.pop_back();
        if (region == RegionId::None)
            return;
        const std::uint64_t time = collector::now();
        collector::observe({time});
        collector::appendEvent(journal::RangeEnd{journal::headOf<journal::RangeEnd>(region), time, range});
    });
}
}
#pragma GCC visibility pop

} // namespace warpline::kokkos
