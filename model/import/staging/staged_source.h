// The Source that a finished stage becomes.
#pragma once

#include "model/import/staging/renumbering.h"
#include "model/import/staging/spool.h"
#include "model/index/build/source.h"

namespace warpline {

class StagedSource : public Source {
public:
    std::uint64_t weight(LocationId location) const override;
    void read(LocationId location, LocationBuilder& builder) override;

    std::unique_ptr<Spool> spool;
    std::vector<std::vector<SpoolRun>> runs; ///< By location, shifted so that the earliest event is at zero.
    std::size_t tracks = 0; ///< Tracks from this one on are unused.
    std::int64_t traceEnd = 0;
    Renumbering ids;
};

} // namespace warpline
