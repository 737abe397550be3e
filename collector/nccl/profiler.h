// The part of version 5 of NCCL's profiler interface that we use. NCCL installs no header for it.
#pragma once

#include <cstddef>
#include <cstdint>

namespace warpline::nccl {

enum EventType : std::uint64_t { CollectiveCall = 1 << 9, PeerCall = 1 << 10, KernelLaunch = 1 << 11 };

struct CollectiveEvent {
    const char* name;
    std::size_t count;
    const char* type;
    int root;
    void* stream;
    bool captured;
};

/// The call does not say the peer. The event of its task, which follows the launch, does.
struct PeerEvent {
    const char* name;
    std::size_t count;
    const char* type;
    void* stream;
    bool captured;
};

inline constexpr std::uint64_t peerTask = 1 << 2;

struct PeerTaskEvent {
    const char* name;
    void* buffer;
    const char* type;
    std::size_t count;
    int peer;
};

struct Event {
    std::uint64_t type;
    void* parent;
    int rank;
    union {
        CollectiveEvent collective;
        PeerEvent peer;
        PeerTaskEvent task;
    };
};

/// All return 0 for success.
struct Profiler {
    const char* name;
    int (*init)(void** context, std::uint64_t communicator, int* events, const char* name, int nodes, int ranks,
                int rank, void* logger);
    int (*startEvent)(void* context, void** handle, const Event* event);
    int (*stopEvent)(void* handle);
    int (*recordEventState)(void* handle, int state, void* arguments);
    int (*finalize)(void* context);
};

} // namespace warpline::nccl
