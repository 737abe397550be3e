#include "collector/cuda/buffer_pool.h"

#include <sys/mman.h>

#include <algorithm>
#include <cstring>

namespace warpline::cuda {
namespace {

constexpr std::size_t smallestBuffer = 1 << 10;
constexpr std::size_t largestBuffer = 256 << 10;
constexpr std::size_t mostBuffers = 1024;
constexpr std::uint64_t fillNs = 200'000'000;

std::size_t nextBufferSize(std::uint64_t now)
{
    thread_local std::uint64_t lastTime = 0;
    thread_local std::size_t size = smallestBuffer;
    // It grows in steps, because a burst of launches says little about the rate at which they run.
    const std::size_t fitting = size * fillNs / std::max<std::uint64_t>(now - lastTime, 1);
    size = std::clamp(std::min(fitting, size + size / 16), smallestBuffer, largestBuffer) & ~std::size_t{7};
    lastTime = now;
    return size;
}

} // namespace

std::span<std::uint8_t> BufferPool::take(std::uint64_t now)
{
    const std::scoped_lock lock(m_mutex);
    if (m_free.empty()) {
        if (m_mayRefuse && m_lentBytes.size() >= mostBuffers)
            return {};
        void* pages = mmap(nullptr, largestBuffer, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
        if (pages == MAP_FAILED)
            return {};
        m_free.push_back(static_cast<std::uint8_t*>(pages));
    }
    const std::span buffer(m_free.back(), nextBufferSize(now));
    m_lentBytes[buffer.data()] = buffer.size();
    m_free.pop_back();
    return buffer;
}

bool BufferPool::owns(std::uint8_t* buffer)
{
    const std::scoped_lock lock(m_mutex);
    return m_lentBytes.contains(buffer);
}

void BufferPool::giveBack(std::uint8_t* buffer)
{
    std::unique_lock lock(m_mutex);
    const std::size_t bytes = m_lentBytes.at(buffer);
    // Zeroing it here spares the program's threads that work.
    lock.unlock();
    std::memset(buffer, 0, bytes);
    lock.lock();
    m_free.push_back(buffer);
}

} // namespace warpline::cuda
