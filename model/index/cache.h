// The folder of index files. Anything in it may be deleted at any time.
#pragma once

#include "model/index/index.h"

#include <functional>

namespace warpline {

/// $WARPLINE_CACHE_DIR, or else "warpline" under $XDG_CACHE_HOME or ~/.cache.
std::filesystem::path cacheFolder();

/// A name that changes with any of these files.
std::string cacheKey(std::vector<std::filesystem::path> sources, std::string_view variant);

/// The index of the trace that consists of `sources`. Calls `build` unless a sound one is cached for files of these
/// names, sizes and times. Then drops the least recently used ones past $WARPLINE_CACHE_GB, by default 20.
/// Each `variant` of a trace has an index of its own.
std::shared_ptr<const Index> cachedIndex(std::vector<std::filesystem::path> sources,
                                         const std::function<void(const File&)>& build, std::string_view variant = {});

} // namespace warpline
