#include "collector/launch/modules/modules.h"

namespace warpline::launch {

Interface openAccInterface()
{
    return {.name = "openacc",
            .title = "OpenACC",
            .description = "OpenACC compute and data constructs",
            .library = "libwarpline-openacc.so",
            .injectedBy = "ACC_PROFLIB",
            .separator = ';'};
}

} // namespace warpline::launch
