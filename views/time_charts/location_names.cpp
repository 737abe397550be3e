#include "views/time_charts/location_names.h"

namespace warpline {

std::string locationOptionName(const Definitions& definitions, LocationId location)
{
    const Location& own = definitions[location];
    int number = 1;
    for (std::size_t i = 0; i < indexOf(location); ++i) {
        const Location& other = definitions.locations[i];
        number += other.name == own.name && definitions[other.process].name == definitions[own.process].name;
    }
    return definitions.fullName(location) + (number > 1 ? " (" + std::to_string(number) + ")" : "");
}

std::optional<LocationId> locationNamed(const Definitions& definitions, const std::string& name,
                                        const std::vector<LocationId>& candidates)
{
    for (const LocationId location : candidates) {
        const ProcessId rank = definitions[location].process;
        const std::string& process = definitions[rank].name;
        if (name == process || name == std::to_string(indexOf(rank)))
            return name.empty() ? std::nullopt : std::optional(location);
        if (name.starts_with(process) && name.starts_with(definitions.fullName(location))
            && name == locationOptionName(definitions, location))
            return location;
    }
    return std::nullopt;
}

} // namespace warpline
