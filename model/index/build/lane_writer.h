// Turns a lane's records into its columns, depth tree, checkpoints and tiles, and adds them to the overview.
#pragma once

#include "model/index/build/build_context.h"
#include "model/index/build/lane_batch.h"
#include "model/index/build/tile_builder.h"
#include "model/index/totals.h"

namespace warpline {

/// It has cache lines of its own, since it may run on another core than what feeds it.
class alignas(64) LaneWriter {
public:
    explicit LaneWriter(BuildContext& context);

    void add(const LaneBatch& batch);
    LaneLayout finish();

private:
    using Values = std::span<const std::uint64_t>;

    void writeColumns(Values times, Values codes);
    void advanceTotals(Values times, Values codes);
    void addUp(Values times, Values codes);
    void writeCheckpoint();

    BuildContext& m_context;
    std::vector<LaneFunction> m_functions{{FunctionId::None, indexOf(Group::Idle)}};
    std::uint64_t m_written = 0;
    std::uint64_t m_depth = 0;
    std::uint64_t m_lastCheckpoint = 0;

    ColumnWriter m_timeColumn;
    ColumnWriter m_codeColumn;
    std::vector<std::uint64_t> m_blockDepths;
    std::vector<std::uint64_t> m_lowestDepths;
    Totals m_totals;
    std::vector<std::uint64_t> m_inOverview; ///< By function: how much of its exclusive time the overview has.
    TableWriter<CheckpointRow> m_checkpoints;
    TableWriter<TotalsRow> m_totalsRows;
    TileBuilder m_tiles;
};

} // namespace warpline
