#include "collector/sampling/stack_walker.h"

#include "collector/core/recorder.h"

#include <pthread.h>

#include <algorithm>

namespace warpline::sampling {
namespace {

// DWARF's numbers.
constexpr unsigned framePointer = 6;
constexpr unsigned stackPointer = 7;
constexpr unsigned returnAddress = 16;

/// A function may use this much below its stack pointer.
constexpr std::uintptr_t redZone = 128;

// These two belong to libgcc's stable interface, but are in no header that it installs.
struct UnwindBases {
    void* text;
    void* data;
    void* function;
};

struct FrameState {
    static constexpr char savedAtOffset = 1;

    void* unused[2];
    long callerOffset;
    long argumentBytes;
    long offsets[18];
    unsigned short callerRegister;
    unsigned short returnColumn;
    char saved[18];
};

} // namespace

extern "C" const void* _Unwind_Find_FDE(void* code, UnwindBases* bases);
extern "C" FrameState* __frame_state_for(void* code, FrameState* state);

StackWalker::StackWalker()
{
    pthread_attr_t attributes;
    if (pthread_getattr_np(pthread_self(), &attributes) != 0)
        return;
    void* bottom = nullptr;
    std::size_t bytes = 0;
    pthread_attr_getstack(&attributes, &bottom, &bytes);
    pthread_attr_destroy(&attributes);
    m_bottom = reinterpret_cast<std::uintptr_t>(bottom);
    m_top = m_bottom + bytes;
}

const StackWalker::Rule& StackWalker::ruleAt(std::uintptr_t code)
{
    Rule& rule = m_rules[(code * 0x9E3779B97F4A7C15 >> 32) % m_rules.size()];
    if (rule.code == code)
        return rule;
    void* const pointer = reinterpret_cast<void*>(code);
    const collector::CodePlace place = collector::placeOf(pointer);
    rule = {code, {place.module == journal::TextId::None ? 0 : place.address, UINT32_MAX, place.module}};
    UnwindBases bases{};
    if (!_Unwind_Find_FDE(pointer, &bases))
        return rule;
    rule.frame.intoFunction = code - reinterpret_cast<std::uintptr_t>(bases.function);
    FrameState state{};
    if (!__frame_state_for(pointer, &state)) {
        rule.step = Step::Computed;
    } else if (state.saved[returnAddress] != FrameState::savedAtOffset) {
        rule.step = Step::Outermost;
    } else if (state.callerRegister == stackPointer || state.callerRegister == framePointer) {
        rule.step = state.callerRegister == stackPointer ? Step::FromStack : Step::FromFrame;
        rule.toCaller = static_cast<std::int32_t>(state.callerOffset);
        if (state.saved[framePointer] == FrameState::savedAtOffset)
            rule.savedFrame = static_cast<std::int16_t>(state.offsets[framePointer]);
    }
    return rule;
}

bool StackWalker::read(std::uintptr_t address, std::uintptr_t stack, std::uintptr_t& value) const
{
    if (address % 8 != 0 || address < std::max(m_bottom + redZone, stack) - redZone || address >= m_top)
        return false;
    value = *reinterpret_cast<const std::uintptr_t*>(address);
    return true;
}

bool StackWalker::stepOut(const Rule& rule, Registers& registers) const
{
    const std::uintptr_t stack = registers.stack;
    if (rule.step == Step::FromStack || rule.step == Step::FromFrame) {
        registers.stack = (rule.step == Step::FromStack ? stack : registers.frame) + rule.toCaller;
        return registers.stack > stack && read(registers.stack - 8, stack, registers.code)
            && (rule.savedFrame == 0 || read(registers.stack + rule.savedFrame, stack, registers.frame));
    }
    // A function that aligns its stack copies its return address above its frame, and keeps the caller's stack pointer
    // among the registers that it saves.
    if (rule.step != Step::Computed || !read(registers.frame + 8, stack, registers.code))
        return false;
    for (std::uintptr_t slot = registers.frame - 8; slot > registers.frame - 64; slot -= 8) {
        std::uintptr_t original = 0;
        if (read(slot, stack, registers.stack) && registers.stack > registers.frame + 16
            && read(registers.stack - 8, stack, original) && original == registers.code)
            return read(registers.frame, stack, registers.frame);
    }
    return false;
}

std::span<const StackFrame> StackWalker::walk(Registers registers)
{
    if (const std::uint32_t unloads = collector::libraryUnloads; unloads != m_unloads) {
        m_rules.fill({});
        m_unloads = unloads;
    }
    // A coroutine has a stack whose end we do not know. Only what lies above the stack pointer is surely mapped.
    const bool onOwnStack = registers.stack >= m_bottom && registers.stack < m_top;
    std::size_t count = 0;
    while (count + 1 < m_frames.size()) {
        const Rule& rule = ruleAt(registers.code - (count > 0));
        if (rule.frame.module == journal::TextId::None)
            break;
        m_frames[count++] = rule.frame;
        if (rule.step == Step::Outermost)
            return {m_frames.data(), count};
        const Registers inner = registers;
        if (onOwnStack && stepOut(rule, registers))
            continue;
        // The only other code with a computed rule is the jump into a library, which has just been called.
        registers = {0, inner.stack + 8, inner.frame};
        if (!onOwnStack || count > 1 || rule.step != Step::Computed || !read(inner.stack, inner.stack, registers.code))
            break;
    }
    m_frames[count++] = {};
    return {m_frames.data(), count};
}

} // namespace warpline::sampling
