// Bounds the memory of an archive that is being written. Left alone, libotf2 keeps 128 MB for each open location.
#pragma once

#include <otf2/otf2.h>

namespace warpline {

/// To be called before the archive's first writer is opened.
OTF2_ErrorCode limitChunkMemory(OTF2_Archive* archive);

} // namespace warpline
