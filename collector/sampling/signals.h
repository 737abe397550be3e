// Takes the sample signal, and keeps it from the program, which can still handle that signal for its own ends.
#pragma once

namespace warpline::sampling {

/// From now on each sample goes to the observers of its thread.
void takeSampleSignal();

/// Lets the calling thread take samples, on a stack of their own: its own may have no room to spare.
class SignalStack {
public:
    SignalStack();
    ~SignalStack();
    SignalStack(const SignalStack&) = delete;
    SignalStack& operator=(const SignalStack&) = delete;

private:
    void* m_memory = nullptr; ///< Null if the thread has such a stack already.
};

} // namespace warpline::sampling
