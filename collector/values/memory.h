// Reads the program's arrays, wherever they are. A bad address is an unreadable array, never a crash.
#pragma once

#include "collector/values/value_file.h"

namespace warpline::values {

Fetch fetchFromHost(const void* data);

/// Host, device or managed memory. For the last two it first waits for the device's work.
Fetch fetchFromAnywhere(const void* data);

} // namespace warpline::values
