// The location of a GPU stream, named as in every format.
#pragma once

#include "model/trace/definitions.h"

#include <fmt/core.h>

namespace warpline {

/// `name` is what the program called the stream, if anything.
inline Location streamLocation(std::int64_t device, std::int64_t stream, std::string_view name = {})
{
    const std::string numbers = fmt::format("GPU {} · stream {}", device, stream);
    return {.name = name.empty() ? numbers : fmt::format("{} ({})", numbers, name),
            .kind = LocationKind::Stream,
            .device = device,
            .stream = stream};
}

} // namespace warpline
