// A second module, with NVTX tables of its own.
#include <nvtx3/nvToolsExt.h>

/// Returns the level of its range.
extern "C" [[gnu::visibility("default")]] int pushInPlugin()
{
    nvtxEventAttributes_t event{};
    event.messageType = NVTX_MESSAGE_TYPE_ASCII;
    event.message.ascii = "in plugin";
    return nvtxDomainRangePushEx(nvtxDomainCreateA("solver"), &event);
}
