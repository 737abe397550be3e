// The profiler plugin that NCCL_PROFILER_PLUGIN leads to. It notes each operation and each launch, from which the
// archive tells which kernel did what. The calls themselves come through NVTX.
#include "collector/core/recorder.h"
#include "collector/nccl/profiler.h"

#include <charconv>

namespace warpline::nccl {
namespace {

using journal::headOf;

struct Member {
    std::uint64_t communicator;
    int rank;
};

/// A thread launches one kernel at a time. This is the handle of that event.
__thread journal::NcclLaunch launch;

/// The types are named "ncclFloat32", "ncclBfloat16", "ncclFloat8e4m3". 0 for any other.
std::uint64_t bytesOf(std::size_t count, const char* type)
{
    const std::string_view name(type ? type : "");
    const std::size_t digits = std::min(name.find_first_of("0123456789"), name.size());
    unsigned bits = 0;
    std::from_chars(name.data() + digits, name.data() + name.size(), bits);
    return count * (bits / 8);
}

/// What a graph captures runs any number of times later, and NCCL does not say in which kernel.
bool isCaptured(bool captured)
{
    if (static std::atomic_flag told; captured && !told.test_and_set()) {
        collector::note(journal::NoteKind::Unavailable,
                        "NCCL operations in CUDA graphs show only as kernels, without communicator and bytes.");
    }
    return captured;
}

int init(void** context, std::uint64_t communicator, int* events, const char* name, int /*nodes*/, int ranks, int rank,
         void* /*logger*/)
{
    *context = new (std::nothrow) Member{communicator, rank};
    *events = CollectiveCall | PeerCall | peerTask | KernelLaunch;
    collector::appendDefinition(journal::NcclMember{headOf<journal::NcclMember>(rank), communicator,
                                                    static_cast<std::uint32_t>(ranks),
                                                    name ? collector::defineText(name) : journal::TextId::None});
    return 0;
}

/// The handle of a send or receive is the time of its call, which comes back as the parent of its task.
int startEvent(void* context, void** handle, const Event* event)
{
    static_assert(sizeof(void*) == sizeof(std::uint64_t));
    *handle = nullptr;
    const auto* member = static_cast<const Member*>(context);
    if (!member)
        return 0;
    const std::uint64_t time = collector::now();
    const auto noteOperation = [&](const char* name, std::uint64_t asked, std::uint64_t bytes, int peer) {
        collector::appendEvent(journal::NcclOperation{headOf<journal::NcclOperation>(collector::defineText(name)), time,
                                                      asked, member->communicator, bytes, member->rank, peer});
    };
    if (event->type == CollectiveCall && !isCaptured(event->collective.captured)) {
        const CollectiveEvent& call = event->collective;
        noteOperation(call.name, time, bytesOf(call.count, call.type), call.root);
    } else if (event->type == PeerCall && !isCaptured(event->peer.captured)) {
        *handle = reinterpret_cast<void*>(time);
    } else if (event->type == peerTask && event->parent) {
        const PeerTaskEvent& task = event->task;
        noteOperation(task.name, reinterpret_cast<std::uint64_t>(event->parent), bytesOf(task.count, task.type),
                      task.peer);
    } else if (event->type == KernelLaunch) {
        launch = {headOf<journal::NcclLaunch>(member->rank), 0, time, member->communicator};
        *handle = &launch;
    }
    return 0;
}

int stopEvent(void* handle)
{
    if (handle == &launch) {
        launch.time = collector::now();
        collector::appendEvent(launch);
    }
    return 0;
}

int finalize(void* context)
{
    delete static_cast<Member*>(context);
    return 0;
}

} // namespace

extern "C" [[gnu::visibility("default")]] const Profiler ncclProfiler_v5;
const Profiler ncclProfiler_v5{"Warpline", init, startEvent, stopEvent, [](void*, int, void*) { return 0; }, finalize};

} // namespace warpline::nccl
