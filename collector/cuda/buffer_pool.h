// The buffers that CUPTI fills: recycled, zeroed, and as a rule no more than 256 MiB. Thread-safe.
#pragma once

#include <cstdint>
#include <mutex>
#include <span>
#include <unordered_map>
#include <vector>

namespace warpline::cuda {

class BufferPool {
public:
    /// Before CUDA 12.9, CUPTI can crash when it is refused a buffer, so there the pool has no limit.
    explicit BufferPool(bool mayRefuse)
        : m_mayRefuse(mayRefuse)
    {
    }

    /// Empty when all are in use; CUPTI then drops records, and counts them.
    ///
    /// CUPTI holds a buffer back while any work in it is unfinished, which on a busy GPU is until it is full. So the
    /// size follows the calling thread's rate, for a buffer to fill in a fraction of a second.
    std::span<std::uint8_t> take(std::uint64_t now);

    /// Returns whether the buffer is one of ours. Another tool's may arrive after it gave CUPTI up.
    bool owns(std::uint8_t* buffer);
    void giveBack(std::uint8_t* buffer);

private:
    const bool m_mayRefuse;
    std::mutex m_mutex;
    std::vector<std::uint8_t*> m_free;
    std::unordered_map<std::uint8_t*, std::size_t> m_lentBytes; ///< Of every buffer, when it was last lent.
};

} // namespace warpline::cuda
