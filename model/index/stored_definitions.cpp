#include "model/index/stored_definitions.h"

#include "model/trace/bytes.h"

namespace warpline {

std::string storeDefinitions(const Definitions& definitions)
{
    return toBytes(definitions);
}

Definitions loadDefinitions(std::span<const std::byte> bytes)
{
    return fromBytes<Definitions>({reinterpret_cast<const char*>(bytes.data()), bytes.size()});
}

} // namespace warpline
