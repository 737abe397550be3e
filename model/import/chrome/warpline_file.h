// Reads back the Chrome JSON that `warpline convert` writes. It says everything outright, so no dialect applies.
#pragma once

#include "model/import/chrome/json_events.h"
#include "model/import/staging/stage.h"

namespace warpline::chrome {

/// Returns false, having staged nothing, unless the file starts with the extension's definitions. Throws Error if
/// they are damaged or of a later version.
bool stageConvertedFile(const std::filesystem::path& file, Stage& stage);

/// What the definitions say about the members of events. Only read once it is filled.
struct ConvertedDefinitions {
    /// The lanes of a location, whose `tid`s follow one another.
    struct Lanes {
        TrackId track;
        std::uint32_t count;
    };

    std::map<std::int64_t, Lanes> locations; ///< By the `tid` of the first lane.
    std::map<std::string, std::pair<CounterId, ValueType>, std::less<>> counters; ///< By the number that ends an `id`.
};

/// Thread-safe.
void stageConvertedEvents(std::span<const Event> events, const ConvertedDefinitions& definitions, Stage& stage);

} // namespace warpline::chrome
