// Functions built with -finstrument-functions. The hooks that the compiler calls are in functions.cpp.
#pragma once

namespace warpline::collector {

/// After a library was unloaded, whose addresses another may get.
void forgetFunctions();
void resetFunctionsAfterFork();

} // namespace warpline::collector
