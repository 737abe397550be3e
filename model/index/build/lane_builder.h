// Turns one properly nested stream of calls into a lane's columns, depth tree, checkpoints and tiles.
#pragma once

#include "model/index/build/build_context.h"
#include "model/index/build/tile_builder.h"
#include "model/index/totals.h"

namespace warpline {

/// Times never decrease.
class LaneBuilder {
public:
    struct Frame {
        FunctionId function;
        std::uint32_t number; ///< The lane's own for that function.
        std::uint64_t call1;
        std::uint64_t start;
    };

    explicit LaneBuilder(BuildContext& context);

    std::size_t depth() const { return m_stack.size() - 1; }

    /// With an empty stack, a frame of no function and no call.
    const Frame& top() const { return m_stack.back(); }

    void push(std::uint64_t time, FunctionId function, RecordKind kind = RecordKind::Enter)
    {
        const std::uint32_t number = numberOf(function);
        m_stack.push_back({function, number, m_written + m_batched + 1, time});
        record(time, recordCode(number, kind));
    }

    void pop(std::uint64_t time, RecordKind kind = RecordKind::Leave)
    {
        m_stack.pop_back();
        record(time, recordCode(top().number, kind));
    }

    /// The frames, outermost first.
    std::span<const Frame> stack() const { return std::span(m_stack).subspan(1); }

    bool isOnStack(FunctionId function);
    bool empty() const { return m_written + m_batched == 0; }

    /// The stack must be empty.
    LaneLayout finish();

private:
    struct Slot {
        FunctionId function = FunctionId::None;
        std::uint32_t number = 0;
    };

    Slot& slotOf(FunctionId function)
    {
        std::size_t place = indexOf(function) & m_slotMask;
        for (std::size_t step = 1; m_slots[place].function != function && m_slots[place].number != 0; ++step)
            place = (place + step) & m_slotMask;
        return m_slots[place];
    }

    std::uint32_t numberOf(FunctionId function)
    {
        const std::uint32_t number = slotOf(function).number;
        return number != 0 ? number : addFunction(function);
    }

    void record(std::uint64_t time, std::uint64_t code)
    {
        m_times[m_batched] = time;
        m_codes[m_batched] = code;
        if (++m_batched == m_times.size())
            batchFull();
    }

    std::uint32_t addFunction(FunctionId function);
    void batchFull();
    void writeBatch();
    void advanceTotals(std::size_t end);
    void writeCheckpoint();

    BuildContext& m_context;
    std::vector<Frame> m_stack{{FunctionId::None, 0, 0, 0}};
    std::vector<Slot> m_slots{16};
    std::size_t m_slotMask = 15;
    std::vector<LaneFunction> m_functions{{FunctionId::None, indexOf(Group::Idle)}};

    std::vector<std::uint64_t> m_times = std::vector<std::uint64_t>(blockSize);
    std::vector<std::uint64_t> m_codes = std::vector<std::uint64_t>(blockSize);
    std::size_t m_batched = 0;
    std::size_t m_totalled = 0; ///< How much of the batch m_totals has seen.
    std::uint64_t m_written = 0;
    std::uint64_t m_lastTime = 0; ///< Of the last written record.
    std::uint64_t m_lastCode = 0;
    std::uint64_t m_lastDepth = 0;
    std::uint64_t m_lastCheckpoint = 0;

    ColumnWriter m_timeColumn;
    ColumnWriter m_codeColumn;
    std::vector<std::uint64_t> m_blockDepths;
    std::vector<std::uint64_t> m_lowestDepths;
    Totals m_totals;
    TableWriter<CheckpointRow> m_checkpoints;
    TableWriter<TotalsRow> m_totalsRows;
    TileBuilder m_tiles;
};

} // namespace warpline
