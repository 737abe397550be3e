#include "collector/launch/modules/modules.h"

namespace warpline::launch {

Interface valuesInterface()
{
    return {.name = "values",
            .title = "Values",
            .description = "Arrays for comparing two runs",
            .library = "libwarpline-values.so",
            .injectedBy = preloadVariable,
            .option = "--values",
            .isAskedFor = [](const Settings& settings) {
                return settings.values || !settings.copyValues.empty() || !settings.accValues.empty();
            }};
}

} // namespace warpline::launch
