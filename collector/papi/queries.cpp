// Answers `warpline record`, as journal/counter_queries.h says.
#include "collector/journal/counter_queries.h"
#include "collector/papi/papi_library.h"

#include <cstdio>
#include <stdexcept>

namespace warpline::papi {
namespace {

/// PAPI names many events that a machine, such as a virtual one, does not have.
bool canCount(const Papi& papi, int code)
{
    int set = PAPI_NULL;
    const bool added = papi.PAPI_create_eventset(&set) == PAPI_OK && papi.PAPI_add_event(set, code) == PAPI_OK;
    papi.PAPI_cleanup_eventset(set);
    papi.PAPI_destroy_eventset(&set);
    return added;
}

void listCounters(const Papi& papi, int file)
{
    const auto list = [&](int code) {
        PAPI_event_info_t event{};
        if (papi.PAPI_get_event_info(code, &event) != PAPI_OK || !canCount(papi, code))
            return;
        std::string description = event.long_descr;
        std::ranges::replace_if(
            description, [](char letter) { return letter == '\n' || letter == '\t'; }, ' ');
        dprintf(file, "%s\t%s\n", event.symbol, description.c_str());
    };
    int code = PAPI_PRESET_MASK;
    for (int result = papi.PAPI_enum_event(&code, PAPI_ENUM_FIRST); result == PAPI_OK;
         result = papi.PAPI_enum_event(&code, PAPI_PRESET_ENUM_AVAIL))
        list(code);
    for (int component = 0; component < papi.PAPI_num_components(); ++component) {
        code = PAPI_NATIVE_MASK;
        for (int result = papi.PAPI_enum_cmp_event(&code, PAPI_ENUM_FIRST, component); result == PAPI_OK;
             result = papi.PAPI_enum_cmp_event(&code, PAPI_ENUM_EVENTS, component))
            list(code);
    }
}

} // namespace

extern "C" [[gnu::visibility("default")]] void warplineQueryCounters(const char* /*interface*/, const char* names,
                                                                     int file)
try {
    const Papi papi;
    if (const char* obstacle = papi.obstacle())
        dprintf(file, "\t%s\n", obstacle);
    if (!names)
        return listCounters(papi, file);
    for (const std::string& name : counterNamesIn(names)) {
        // Without its CPU component, PAPI knows only the names of its presets.
        if (int code = 0; papi.PAPI_event_name_to_code(name.c_str(), &code) != PAPI_OK && !papi.obstacle())
            dprintf(file, "%s\n", name.c_str());
    }
} catch (const std::exception& error) {
    dprintf(file, "\t%s\n", error.what());
}

} // namespace warpline::papi
