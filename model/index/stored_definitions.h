// Definitions as one section of the index.
#pragma once

#include "model/trace/definitions.h"

#include <span>

namespace warpline {

std::string storeDefinitions(const Definitions& definitions);
Definitions loadDefinitions(std::span<const std::byte> bytes);

} // namespace warpline
