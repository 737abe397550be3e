// Counters that measure single kernels. Their names say so, and that survives every conversion.
//
// Such a counter belongs to a stream. It is NaN at the start of a kernel, and has that kernel's value at its end.
#pragma once

namespace warpline {

/// Follows the name of the metric. One that ends in ".sum" adds up over kernels, and any other is a mean over time.
inline constexpr const char* kernelCounterSuffix = " per kernel";

} // namespace warpline
