// From the bytes that a trace holds to names that people can read.
#pragma once

#include <string>
#include <string_view>

namespace warpline {

/// The location on which the collector puts a process's ranges that nest in no thread's calls.
inline constexpr const char* freeRangesRow = "NVTX ranges";

/// `bytes` as UTF-8, with U+FFFD for what is not.
std::string validText(std::string_view bytes);

/// `name` itself unless it is a mangled C++ symbol.
std::string demangled(const std::string& name);

/// A C++ signature without return type, namespaces and parameters, and with long template arguments folded.
/// Any other name stays as it is.
std::string shortened(std::string_view name);

bool containsAny(std::string_view name, std::initializer_list<std::string_view> parts);

} // namespace warpline
