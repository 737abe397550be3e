#include "app/cli/record_lists.h"

#include "collector/launch/counters.h"
#include "collector/launch/interfaces.h"
#include "collector/launch/system.h"

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include <ostream>

namespace warpline {

void writeInterfaceList(std::ostream& out, TableFormat format, const std::filesystem::path& libraries)
{
    nlohmann::ordered_json rows;
    const auto produce = [&](const RowSink& sink) {
        for (const launch::Interface& interface : launch::allInterfaces()) {
            const launch::Availability found = availabilityOf(interface, libraries);
            const char* yes = format == TableFormat::Text ? "yes" : "true";
            const char* no = format == TableFormat::Text ? "no" : "false";
            const char* option = interface.option ? interface.option : "";
            sink({interface.name, interface.description, found.available ? yes : no, found.detail, option});
            rows.push_back({{"interface", interface.name},
                            {"description", interface.description},
                            {"available", found.available},
                            {"detail", found.detail},
                            {"option", option},
                            {"title", interface.title}});
        }
    };
    // A table's cell cannot be a boolean.
    if (format == TableFormat::Json) {
        produce([](CellRow) {});
        out << rows.dump(2) << '\n';
    } else {
        writeTable(out, format, {"interface", "description", "available", "detail", "option"}, produce);
    }
}

void writeCounterList(std::ostream& out, TableFormat format, const std::filesystem::path& libraries)
{
    writeTable(out, format, {"option", "counter", "description"}, [&](const RowSink& sink) {
        for (const launch::Interface& interface : launch::allInterfaces()) {
            if (!interface.counters)
                continue;
            const launch::Availability found = availabilityOf(interface, libraries);
            const launch::CounterAnswer offered
                = found.available ? queryCounters(interface, libraries) : launch::CounterAnswer{{}, found.detail};
            if (!offered.obstacle.empty())
                launch::tell(fmt::format("Nothing for {}: {}.", interface.option, offered.obstacle));
            for (const auto& [name, description] : offered.counters)
                sink({interface.option, name, description});
        }
    });
}

} // namespace warpline
