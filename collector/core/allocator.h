// The core's own heap. It must not use the program's: we run inside signal handlers, and inside instrumented
// allocators.
#pragma once

namespace warpline::collector {

/// In a forked child, where the thread that was allocating may be gone.
void resetAllocatorAfterFork();

} // namespace warpline::collector
