// The message of the Error that some work ends in.
#pragma once

#include "model/query/trace.h"
#include "model/trace/errors.h"

#include <functional>
#include <string>

namespace warpline::test {

/// Stands for the message where the work succeeds.
inline constexpr const char* notRefused = "(accepted)";

/// Any other exception passes through.
inline std::string refusalOf(const std::function<void()>& work)
try {
    work();
    return notRefused;
} catch (const Error& error) {
    return error.what();
}

inline std::string refusalToOpen(const std::filesystem::path& path)
{
    return refusalOf([&] { Trace::open(path); });
}

} // namespace warpline::test
