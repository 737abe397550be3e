// Saves one array, and shows that in the trace as a call.
#pragma once

#include "collector/values/value_file.h"

namespace warpline::values {

/// `source` is called once the call has begun, and may wait. The call has the place of `code`, or else of the
/// program's innermost frame.
void saveCheck(std::string_view name, Type type, std::uint64_t count, const std::function<Fetch()>& source,
               const void* code = nullptr);

/// For memory of no known type: as the one that `variable` names, or as bytes if its size does not fit that.
void saveUntyped(std::string_view name, const char* variable, std::uint64_t bytes, const std::function<Fetch()>& source,
                 const void* code = nullptr);

/// Mangled, or an address if the function that starts there has no symbol.
std::string nameOfFunction(const void* start);

} // namespace warpline::values
