// Marks calls whose buffer is GPU memory. It asks the CUDA driver only if the program has loaded it, and never reads
// a buffer.
#pragma once

#include <atomic>
#include <cstdint>
#include <initializer_list>

namespace warpline::mpi {

/// When to look for the driver again; 0 once it is there.
inline std::atomic<std::uint64_t> nextDriverSearch;

/// Null ones are passed over.
void markDeviceBuffers(std::uint64_t time, std::initializer_list<const void*> buffers);

} // namespace warpline::mpi
