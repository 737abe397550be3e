#include "model/remote/result_forms.h"

#include "model/index/layout.h"

namespace warpline {
namespace {

enum RunField : std::uint8_t { GapField, WidthField, FunctionField, BusyField, RunFieldCount };

using RunFields = std::array<std::vector<std::uint32_t>, RunFieldCount>;

/// Only as many planes as the largest value has bytes.
void savePlanes(ByteWriter& archive, const std::vector<std::uint32_t>& values)
{
    const std::uint32_t largest = values.empty() ? 0 : std::ranges::max(values);
    std::string planes;
    for (int shift = 0; shift == 0 || shift < static_cast<int>(std::bit_width(largest)); shift += 8) {
        for (const std::uint32_t value : values)
            planes += static_cast<char>(value >> shift);
    }
    archive(planes);
}

void loadPlanes(ByteReader& archive, std::vector<std::uint32_t>& values, std::size_t count)
{
    std::string planes;
    archive(planes);
    if (planes.size() < count || planes.size() > count * sizeof(std::uint32_t))
        throw MalformedBytes();
    values.resize(count);
    for (std::size_t first = 0, shift = 0; count > 0 && first + count <= planes.size(); first += count, shift += 8) {
        for (std::size_t i = 0; i < count; ++i)
            values[i] |= std::uint32_t{static_cast<std::uint8_t>(planes[first + i])} << shift;
    }
}

} // namespace

void serialize(ByteWriter& archive, RowPicture& picture)
{
    RunFields fields;
    std::int32_t end = 0;
    for (const Run& run : picture.runs) {
        fields[GapField].push_back(run.x - std::exchange(end, run.x + run.width));
        fields[WidthField].push_back(run.width);
        fields[FunctionField].push_back(indexOf(run.function));
        fields[BusyField].push_back(run.busy << 1 | static_cast<int>(run.single));
    }
    archive(static_cast<std::uint32_t>(picture.runs.size()), picture.marks);
    for (const std::vector<std::uint32_t>& values : fields)
        savePlanes(archive, values);
}

void serialize(ByteReader& archive, RowPicture& picture)
{
    std::uint32_t count = 0;
    archive(count, picture.marks);
    RunFields fields;
    for (std::vector<std::uint32_t>& values : fields)
        loadPlanes(archive, values, count);
    std::uint32_t end = 0;
    for (std::size_t i = 0; i < count; ++i) {
        const std::uint32_t x = end + fields[GapField][i];
        end = x + fields[WidthField][i];
        picture.runs.push_back({static_cast<std::int32_t>(x), static_cast<std::int32_t>(fields[WidthField][i]),
                                static_cast<FunctionId>(fields[FunctionField][i]),
                                static_cast<std::uint8_t>(fields[BusyField][i] >> 1), (fields[BusyField][i] & 1) != 0});
    }
}

void serialize(ByteWriter& archive, TimeSlices& slices)
{
    archive(slices.whole(), static_cast<std::uint16_t>(slices.size()));
}

void serialize(ByteReader& archive, TimeSlices& slices)
{
    TimeRange range;
    std::uint16_t count = 0;
    archive(range, count);
    const Nanoseconds farthest(2 * timeLimit);
    if (range.from < -farthest || range.to > farthest || range.from > range.to)
        throw MalformedBytes("it has an impossible time");
    slices = {range, count};
}

} // namespace warpline
