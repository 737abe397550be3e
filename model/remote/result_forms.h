// The values that travel in a form of their own, since a frame is full of them.
#pragma once

#include "model/query/time_slices.h"
#include "model/query/timeline.h"
#include "model/trace/bytes.h"

namespace warpline {

/// A plane for each byte of the runs' fields, with gaps in place of positions: zstd makes far less of those.
void serialize(ByteWriter& archive, RowPicture& picture);
void serialize(ByteReader& archive, RowPicture& picture);

/// The range and the number of slices.
void serialize(ByteWriter& archive, TimeSlices& slices);
void serialize(ByteReader& archive, TimeSlices& slices);

} // namespace warpline
