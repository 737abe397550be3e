#include "model/index/build/lane_builder.h"

namespace warpline {

LaneBuilder::LaneBuilder(BuildContext& context)
    : m_context(context)
    , m_writer(context)
    , m_cropper(context.range ? std::make_unique<LaneCropper>(*context.range, m_writer) : nullptr)
{
    m_batch.resize(blockSize);
}

void LaneBuilder::push(std::uint64_t time, FunctionId function, RecordKind kind)
{
    std::uint32_t number = slotOf(function).number;
    if (number == 0)
        number = addFunction(function);
    if (m_top == m_lastFrame) {
        const std::size_t frames = m_stack.size();
        m_stack.resize(2 * frames);
        m_top = &m_stack[frames - 1];
        m_lastFrame = &m_stack.back();
    }
    *++m_top = {{function, number}, m_count + 1, time};
    record(time, recordCode(number, kind));
}

std::uint32_t LaneBuilder::addFunction(FunctionId function)
{
    const std::uint32_t number = m_functionCount++;
    m_batch.newFunctions.push_back({function, static_cast<std::uint32_t>(m_context.useFunction(function))});
    if (m_functionCount > m_slots.size() / 2) {
        const std::vector<Numbered> old = std::exchange(m_slots, std::vector<Numbered>(m_slots.size() * 4));
        m_slotMask = m_slots.size() - 1;
        for (const Numbered& slot : old) {
            if (slot.number != 0)
                slotOf(slot.function) = slot;
        }
    }
    slotOf(function) = {function, number};
    return number;
}

/// Counts only the frames that changed since the last call, so many stray leaves on a deep stack stay cheap.
bool LaneBuilder::isOnStack(FunctionId function)
{
    const std::span<const Frame> frames = stack();
    std::vector<Frame>& counted = m_countedStack;
    m_framesOf.resize(m_functionCount);
    while (counted.size() > frames.size()
           || (!counted.empty() && counted.back().call1 != frames[counted.size() - 1].call1)) {
        --m_framesOf[counted.back().number];
        counted.pop_back();
    }
    for (const Frame& frame : frames.subspan(counted.size()))
        ++m_framesOf[counted.emplace_back(frame).number];
    return m_framesOf[slotOf(function).number] > 0;
}

void LaneBuilder::batchFull()
{
    if (m_batch.times.size() == laneBatchRecords) {
        if (m_held)
            m_held->push_back(std::exchange(m_batch, {}));
        else
            write(m_batch);
        m_batch.newFunctions.clear();
        m_batch.pins.clear();
    }
    m_batch.resize(laneBatchRecords);
    m_lastPlace = laneBatchRecords - 1;
}

void LaneBuilder::write(const LaneBatch& batch)
{
    if (m_cropper)
        m_cropper->add(batch);
    else
        m_writer.add(batch);
}

void LaneBuilder::writeHeld(std::vector<LaneBatch>& held)
{
    for (const LaneBatch& batch : held)
        write(batch);
    held.clear();
}

LaneLayout LaneBuilder::finish(std::vector<KeptNumbers>& calls)
{
    m_batch.resize(m_count % laneBatchRecords);
    write(m_batch);
    if (m_cropper)
        calls.push_back(m_cropper->finish());
    return m_writer.finish();
}

} // namespace warpline
