// Takes one properly nested stream of calls, keeps its stack, and hands its records in batches to a LaneWriter.
#pragma once

#include "model/index/build/lane_cropper.h"

namespace warpline {

/// Times never decrease.
class LaneBuilder {
public:
    /// A function with the lane's own number for it.
    struct Numbered {
        FunctionId function = FunctionId::None;
        std::uint32_t number = 0;
    };

    struct Frame : Numbered {
        std::uint64_t call1 = 0;
        std::uint64_t start = 0;
    };

    explicit LaneBuilder(BuildContext& context);
    LaneBuilder(const LaneBuilder&) = delete;
    LaneBuilder& operator=(const LaneBuilder&) = delete;

    std::size_t depth() const { return m_top - m_stack.data(); }

    /// With an empty stack, a frame of no function and no call.
    const Frame& top() const { return *m_top; }

    void push(std::uint64_t time, FunctionId function, RecordKind kind = RecordKind::Enter);

    void pop(std::uint64_t time, RecordKind kind = RecordKind::Leave)
    {
        --m_top;
        record(time, recordCode(m_top->number, kind));
    }

    /// Enters or leaves a function that has been on this stack, with no branch on which. Returns false, having done
    /// nothing, where that takes more care.
    [[gnu::always_inline]] bool tryCall(std::uint64_t time, bool leaves, Numbered known)
    {
        Frame* frame = m_top;
        if ((leaves & (frame->number != known.number)) | (frame == m_lastFrame)) [[unlikely]]
            return false;
        frame[1] = {known, m_count + 1, time};
        frame += 1 - 2 * std::ptrdiff_t{leaves};
        m_top = frame;
        record(time, recordCode(frame->number, RecordKind::Enter) | leaves);
        return true;
    }

    /// The frames, outermost first.
    std::span<const Frame> stack() const { return std::span(m_stack).subspan(1, depth()); }

    bool isOnStack(FunctionId function);
    bool empty() const { return m_count == 0; }

    /// While `held` is set, full batches go there. The caller passes them in order to writeHeld(), which empties the
    /// list and may run on another thread beside all else but finish().
    void holdBatches(std::vector<LaneBatch>* held) { m_held = held; }
    void writeHeld(std::vector<LaneBatch>& held);

    /// Keeps the calls that are now on the stack, though they lie outside the context's range.
    void pin() { m_batch.pins.push_back(m_count % laneBatchRecords); }

    /// The stack must be empty. With a range, `calls` gains how the lane's calls were renumbered.
    LaneLayout finish(std::vector<KeptNumbers>& calls);

private:
    Numbered& slotOf(FunctionId function)
    {
        std::size_t place = indexOf(function) & m_slotMask;
        for (std::size_t step = 1; m_slots[place].function != function && m_slots[place].number != 0; ++step)
            place = (place + step) & m_slotMask;
        return m_slots[place];
    }

    [[gnu::always_inline]] void record(std::uint64_t time, std::uint64_t code)
    {
        const std::size_t place = m_count++ % laneBatchRecords;
        m_batch.times[place] = time;
        m_batch.codes[place] = code;
        if (place == m_lastPlace) [[unlikely]]
            batchFull();
    }

    std::uint32_t addFunction(FunctionId function);
    void batchFull();
    void write(const LaneBatch& batch);

    BuildContext& m_context;
    std::vector<Frame> m_stack{16}; ///< Those above m_top are room.
    Frame* m_top = m_stack.data();
    Frame* m_lastFrame = &m_stack.back();
    std::uint64_t m_count = 0;
    LaneBatch m_batch;
    std::size_t m_lastPlace = blockSize - 1; ///< Most lanes of a GPU never need a whole batch.
    std::vector<LaneBatch>* m_held = nullptr;

    std::vector<Numbered> m_slots{16};
    std::size_t m_slotMask = 15;
    std::uint32_t m_functionCount = 1;

    std::vector<Frame> m_countedStack; ///< As isOnStack() last saw it.
    std::vector<std::uint32_t> m_framesOf; ///< In m_countedStack, by number.

    LaneWriter m_writer;
    std::unique_ptr<LaneCropper> m_cropper;
};

} // namespace warpline
