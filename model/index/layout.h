// What the index holds. Times are nanoseconds from the earliest event.
//
// A field whose name ends in 1 holds its value plus one, and 0 for "none". A `call1` is the record that enters the
// call, on lane 0 of the row's location unless the row names a lane.
#pragma once

#include "model/index/storage/min_tree.h"
#include "model/index/storage/table.h"
#include "model/trace/group.h"

namespace warpline {

/// Part of the cache key. Raise it whenever the same trace would give a different index.
inline constexpr int indexVersion = 9;

/// Later times are refused: about 36 years.
inline constexpr std::uint64_t timeLimit = std::uint64_t{1} << 60;

/// A lane's record is a time and a code: its kind, and the lane's number for the function on top afterwards.
enum class RecordKind : std::uint8_t { Enter, Leave, Resume, Suspend };

constexpr std::uint64_t recordCode(std::uint32_t top, RecordKind kind)
{
    return std::uint64_t{top} << 2 | indexOf(kind);
}

constexpr std::uint32_t topOf(std::uint64_t code)
{
    return static_cast<std::uint32_t>(code >> 2);
}

constexpr RecordKind kindOf(std::uint64_t code)
{
    return static_cast<RecordKind>(code & 3);
}

constexpr bool pushes(std::uint64_t code)
{
    return (code & 1) == 0;
}

/// A lane numbers its functions as it meets them. Number 0 is the empty stack, in Group::Idle.
struct LaneFunction {
    FunctionId id;
    std::uint32_t group;
};

/// One function's running totals before some record.
struct TotalsRow {
    std::uint64_t calls, open, active, exclusive, inclusive;
};

struct CheckpointRow {
    std::uint64_t record, time, top, firstTotals, functions;
};

struct TileRow {
    std::uint64_t key, firstRun, runs;
};

struct TileStore {
    Table<TileRow> tiles; ///< By key.
    Column runs;
};

struct LaneLayout {
    Column times;
    Column codes;
    Column blockDepths; ///< The depth before each block.
    MinTree lowestDepths; ///< The lowest depth after any record of each block.
    SectionId functions;
    Table<CheckpointRow> checkpoints; ///< The last one follows the last record.
    Table<TotalsRow> totals;
    std::uint64_t topLevel; ///< Of the one tile that holds all records; 0 with no tiles.
    std::uint64_t firstFineKey;
    TileStore coarse;
    TileStore fine;
};

/// By send time. `sendDoneLocation1` and `postLocation1` are 0 where that end was blocking.
struct MessageRow {
    std::uint64_t sendTime, receiveTime, receiver, receiverLocation1, communicator, tag, bytes, sendCall1,
        sendDoneLocation1, sendDoneCall1, postLocation1, postCall1, receiveCall1;
};

struct MessageStore {
    Table<MessageRow> rows;
    Column matchedBefore; ///< For each block, and once more for the end.
    MinTree earliest; ///< For each block, the earliest end of a matched message.
    MinTree latest; ///< For each block, timeLimit less the latest end.
};

/// A completed receive, by time: it says in which sender's table to look.
struct ArrivalRow {
    std::uint64_t time, call1, sender;
};

/// By `end`.
struct CollectiveRow {
    std::uint64_t end, duration, call1, operation, communicator, root1, sent, received;
};

/// Work on a GPU, by start.
struct OperationRow {
    std::uint64_t start, duration, kind, function, lane, call1, direction, bytes1, gridX, gridY, gridZ, blockX, blockY,
        blockZ, registers1, sharedBytes1;
};

/// The launch of the OperationRow of the same index.
struct LinkRow {
    std::uint64_t location1, call1, time;
};

/// The reverse, by call.
struct LaunchedRow {
    std::uint64_t call1, stream, operation;
};

struct OneSidedRow {
    std::uint64_t time, call1, kind, peer1, window, bytes;
};

/// By `end`.
struct IoRow {
    std::uint64_t end, duration, call1, file, operation, bytes;
};

/// An attribute or parameter, by time. `value` is the bits of a number or a StringId.
struct FactRow {
    std::uint64_t time, lane, call1, name, type, value;
};

struct SampleRow {
    std::uint64_t time, value;
};

struct SeriesLayout {
    std::uint64_t counter;
    Table<SampleRow> samples;
};

struct LocationLayout {
    SectionId lanes; ///< Of LaneLayout.
    SectionId series; ///< Of SeriesLayout.
    MessageStore messages;
    Table<ArrivalRow> arrivals;
    Table<CollectiveRow> collectives;
    Table<CollectiveRow> adoptedCollectives; ///< Non-blocking ones that another thread started.
    Table<OperationRow> operations;
    Table<LinkRow> links; ///< Empty if no operation has a launch.
    Table<LaunchedRow> launched;
    Table<OneSidedRow> oneSided;
    Table<IoRow> io;
    Table<FactRow> facts;
};

/// The time that all lanes spent in each group, in cells of 2^shift nanoseconds.
struct OverviewLayout {
    std::uint64_t shift;
    std::array<Column, groupCount> groups;
};

struct RootLayout {
    SectionId definitions;
    SectionId locations; ///< Of LocationLayout.
    OverviewLayout overview;
};

} // namespace warpline
