// The linker sends this library's malloc, realloc and free here, those of its copy of libstdc++ included.
#include "collector/core/allocator.h"

#include <sched.h>
#include <sys/mman.h>

#include <algorithm>
#include <array>
#include <atomic>
#include <bit>
#include <cstring>
#include <mutex>

namespace warpline::collector {
namespace {

/// Precedes each allocation, whose size with it is a power of two.
struct alignas(16) HeapBlock {
    HeapBlock* next;
    std::size_t bytes;
};

struct Heap {
    void lock()
    {
        while (locked.test_and_set(std::memory_order_acquire))
            sched_yield();
    }
    void unlock() { locked.clear(std::memory_order_release); }

    std::atomic_flag locked;
    std::array<HeapBlock*, 65> unused{};
    std::byte* fresh = nullptr;
    std::size_t freshBytes = 0;
};

constinit Heap heap;

HeapBlock* takeBlock(std::size_t bytes)
{
    const std::scoped_lock lock(heap);
    HeapBlock*& unused = heap.unused[std::bit_width(bytes)];
    if (HeapBlock* block = unused) {
        unused = block->next;
        return block;
    }
    if (heap.freshBytes < bytes) {
        const std::size_t size = std::max<std::size_t>(bytes, 256 << 10);
        void* memory = mmap(nullptr, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
        if (memory == MAP_FAILED)
            return nullptr;
        heap.fresh = static_cast<std::byte*>(memory);
        heap.freshBytes = size;
    }
    heap.freshBytes -= bytes;
    return new (heap.fresh + heap.freshBytes) HeapBlock{nullptr, bytes};
}

} // namespace

void resetAllocatorAfterFork()
{
    if (heap.locked.test())
        new (&heap) Heap;
}

extern "C" {

void* __wrap_malloc(std::size_t bytes)
{
    HeapBlock* block = takeBlock(std::bit_ceil(bytes + sizeof(HeapBlock)));
    return block ? block + 1 : nullptr;
}

void __wrap_free(void* memory)
{
    if (!memory)
        return;
    HeapBlock* block = static_cast<HeapBlock*>(memory) - 1;
    const std::scoped_lock lock(heap);
    block->next = heap.unused[std::bit_width(block->bytes)];
    heap.unused[std::bit_width(block->bytes)] = block;
}

void* __wrap_realloc(void* memory, std::size_t bytes)
{
    void* moved = __wrap_malloc(bytes);
    if (moved && memory) {
        std::memcpy(moved, memory, std::min(bytes, (static_cast<HeapBlock*>(memory) - 1)->bytes - sizeof(HeapBlock)));
        __wrap_free(memory);
    }
    return moved;
}
}

} // namespace warpline::collector
