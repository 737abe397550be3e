#include "model/export/chunk_memory.h"

#include <cstdint>
#include <cstdlib>

namespace warpline {
namespace {

/// Refusing a second chunk makes libotf2 write out the first, free it and ask again.
void* allocateChunk(void*, OTF2_FileType, OTF2_LocationRef, void** held, std::uint64_t bytes)
{
    return *held ? nullptr : *held = std::malloc(bytes);
}

void freeChunk(void*, OTF2_FileType, OTF2_LocationRef, void** held, bool)
{
    std::free(*held);
    *held = nullptr;
}

constexpr OTF2_MemoryCallbacks chunkCallbacks{allocateChunk, freeChunk};

} // namespace

OTF2_ErrorCode limitChunkMemory(OTF2_Archive* archive)
{
    return OTF2_Archive_SetMemoryCallbacks(archive, &chunkCallbacks, nullptr);
}

} // namespace warpline
