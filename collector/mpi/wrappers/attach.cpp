// Makes a wrapper for each line of the function table, with the types that this ABI's mpi.h gives it.
#include "collector/mpi/binding.h"
#include "collector/mpi/wrappers/communicator_calls.h"
#include "collector/mpi/wrappers/device_buffers.h"
#include "collector/mpi/wrappers/files.h"
#include "collector/mpi/wrappers/lifetime.h"
#include "collector/mpi/wrappers/one_sided.h"
#include "collector/mpi/wrappers/point_to_point.h"

#include <new>

namespace warpline::mpi {
namespace {

EntryTable originals;

/// MPI calls itself through the same symbols as the program does.
__thread bool isInsideMpi __attribute__((tls_model("initial-exec")));

/// A call's region is defined when it is first called, so that a trace lists only the functions in use.
std::array<std::atomic<std::uint64_t>, functionCount> regions;
constexpr std::uint64_t regionIsDefined = std::uint64_t{1} << 32;

journal::RegionId regionOf(std::size_t function, journal::RegionKind kind)
{
    std::uint64_t region = regions[function].load(std::memory_order_relaxed);
    if (region == 0) [[unlikely]] {
        region
            = regionIsDefined | static_cast<std::uint32_t>(collector::defineRegion(profilingNames[function] + 1, kind));
        regions[function] = region;
    }
    return static_cast<journal::RegionId>(static_cast<std::uint32_t>(region));
}

/// Also ends the call when an error handler of the program throws through it.
class CallScope {
public:
    CallScope(journal::RegionId region, const Call& call)
        : m_region(region)
        , m_call(call)
    {
        isInsideMpi = true;
        collector::enter(region, call.start());
    }

    ~CallScope()
    {
        collector::leave(m_region, m_call.hasReturned() ? m_call.end() : collector::now());
        isInsideMpi = false;
    }

private:
    journal::RegionId m_region;
    const Call& m_call;
};

template <class Argument>
const void* asBuffer(Argument argument)
{
    if constexpr (std::is_same_v<Argument, void*> || std::is_same_v<Argument, const void*>)
        return argument;
    return nullptr;
}

using Handle = void(Call& call, void* arguments);

/// What all wrappers share, kept out of their many instances.
[[gnu::noinline]] void enterCall(Call& call, journal::RegionId region, Handle* handle, void* arguments)
{
    const CallScope scope(region, call);
    try {
        if (hasSkipped.load(std::memory_order_relaxed) && collector::recordsBetween(call.start(), call.start()))
            journalSkipped();
        handle(call, arguments);
    } catch (const std::bad_alloc&) {
        if (call.hasRun() && !call.hasReturned())
            throw; // It is the program's own, from a callback.
        collector::note(journal::NoteKind::Dropped, "MPI records");
        if (!call.hasRun())
            call.run();
    }
}

template <class... Arguments>
[[gnu::noinline]] int record(int (*original)(Arguments...), journal::RegionId region, Handle* handle,
                             Arguments... arguments)
{
    std::tuple<Arguments...> packed(arguments...);
    auto invoke = [&] { return std::apply(original, packed); };
    Call call(collector::now(), invoke);
    enterCall(call, region, handle, &packed);
    return call.result();
}

template <Function Which, journal::RegionKind Kind, class Handler, class Signature>
struct Wrapper;

template <Function Which, journal::RegionKind Kind, class Handler, class... Arguments>
struct Wrapper<Which, Kind, Handler, int(Arguments...)> {
    static constexpr auto index = static_cast<std::size_t>(Which);
    static constexpr std::size_t arity = sizeof...(Arguments);

    static void handle(Call& call, void* packed)
    {
        const auto unpacked = [&call](Arguments&... arguments) {
            if constexpr (Kind != journal::RegionKind::Mpi
                          && (std::is_same_v<std::remove_const_t<std::remove_pointer_t<Arguments>>, void> || ...)) {
                if (call.start() >= nextDriverSearch.load(std::memory_order_relaxed)) [[unlikely]]
                    markDeviceBuffers(call.start(), {asBuffer(arguments)...});
            }
            Handler{}(call, arguments...);
        };
        std::apply(unpacked, *static_cast<std::tuple<Arguments...>*>(packed));
    }

    template <Entry Through>
    static int wrap(Arguments... arguments)
    {
        const auto original = reinterpret_cast<int (*)(Arguments...)>(originals[Through][index]);
        if (isInsideMpi)
            return original(arguments...);
        return record<Arguments...>(original, regionOf(index, Kind), handle, arguments...);
    }

    static void install(EntryTable& functions)
    {
        if (functions[Standard][index])
            functions[Standard][index] = reinterpret_cast<void*>(wrap<Standard>);
        if (functions[Profiling][index])
            functions[Profiling][index] = reinterpret_cast<void*>(wrap<Profiling>);
    }
};

} // namespace

extern "C" [[gnu::visibility("default")]] void warplineAttachMpi(void* mpiLibrary, EntryTable& functions)
{
    programLibrary = mpiLibrary;
    originals = functions;

#define MPI3(name, count, kind, ...)                                                                                   \
    {                                                                                                                  \
        const auto handler = [](Call& call, auto&... arguments) { __VA_ARGS__(call, arguments...); };                  \
        using Made = Wrapper<Function::name, journal::RegionKind::kind, decltype(handler), decltype(PMPI_##name)>;     \
        static_assert(Made::arity == (count), "the trampoline would lose arguments");                                  \
        Made::install(functions);                                                                                      \
    }
#if MPI_VERSION >= 4
#define MPI4 MPI3
#else
#define MPI4(...)
#endif
#include "collector/mpi/function_table.h"
}

} // namespace warpline::mpi
