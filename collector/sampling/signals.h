// Takes the sample signal, and keeps it from the program, which can still handle that signal for its own ends.
#pragma once

namespace warpline::sampling {

/// From now on each sample goes to the observers of its thread.
void takeSampleSignal();

} // namespace warpline::sampling
