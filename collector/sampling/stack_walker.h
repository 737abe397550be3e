// Walks the stack of its own thread, also inside a signal handler, by the unwind tables that all x86-64 code carries.
//
// Hand-written assembly often has wrong tables, and libgcc's own walk then crashes. This one has libgcc only decode
// them, and reads nothing outside the stack. It keeps the rule of each address, so a frame costs a few nanoseconds.
#pragma once

#include "collector/journal/format.h"

#include <span>

namespace warpline::sampling {

struct Registers {
    std::uintptr_t code;
    std::uintptr_t stack;
    std::uintptr_t frame;
};

struct StackFrame {
    std::uint64_t address = 0; ///< As in journal::PathFrame.
    std::uint32_t intoFunction = 0; ///< UINT32_MAX if the function's start is unknown.
    journal::TextId module{};

    bool operator==(const StackFrame&) const = default;
};

class StackWalker {
public:
    static constexpr std::size_t deepest = 512;

    /// For the calling thread.
    StackWalker();

    /// Innermost first, and good until the next walk. If it lost its way, the last frame has no module.
    std::span<const StackFrame> walk(Registers registers);

private:
    enum class Step : std::uint8_t { Unknown, FromStack, FromFrame, Computed, Outermost };

    struct Rule {
        std::uintptr_t code;
        StackFrame frame;
        std::int32_t toCaller; ///< From the stack or frame pointer to the caller's stack pointer.
        std::int16_t savedFrame; ///< From there to the caller's frame pointer; 0 if that is unchanged.
        Step step;
    };

    const Rule& ruleAt(std::uintptr_t code);
    bool stepOut(const Rule& rule, Registers& registers) const;
    bool read(std::uintptr_t address, std::uintptr_t stack, std::uintptr_t& value) const;

    std::uintptr_t m_bottom = 0;
    std::uintptr_t m_top = 0;
    std::uint32_t m_unloads = 0;
    std::array<Rule, 2048> m_rules{};
    std::array<StackFrame, deepest> m_frames{};
};

} // namespace warpline::sampling
