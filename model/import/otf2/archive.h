// An OTF2 archive on disk: where its files are, and a libotf2 reader on it.
#pragma once

#include <otf2/otf2.h>

#include <filesystem>
#include <memory>
#include <string>

namespace warpline::otf2 {

struct CloseReader {
    void operator()(OTF2_Reader* reader) const { OTF2_Reader_Close(reader); }
};

/// For one thread at a time.
using Reader = std::unique_ptr<OTF2_Reader, CloseReader>;

/// Makes libotf2 keep its messages for lastLibraryError() instead of printing them.
void captureLibraryErrors();

/// libotf2's first message on this thread since the last call.
std::string lastLibraryError();

struct Archive {
    /// Throws Error.
    explicit Archive(std::filesystem::path anchorFile);

    /// Throws Error.
    Reader open() const;

    std::filesystem::path file(const char* extension) const;
    std::filesystem::path file(OTF2_LocationRef location, const char* extension) const;

    /// "traces/3.evt": a location's file as seen from the anchor's folder.
    std::string shortName(OTF2_LocationRef location, const char* extension) const;

    std::filesystem::path anchor;
    std::string creator;
    std::uint64_t eventChunkBytes = 0;
    std::uint64_t definitionChunkBytes = 0;
    bool plain = false; ///< Little-endian, uncompressed, a file for each location: what our decoder reads.
};

} // namespace warpline::otf2
