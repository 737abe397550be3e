// OpenACC's constructs, through the profiling interface that ACC_PROFLIB leads to. The CUDA calls that a construct
// makes nest inside it, and so tie it to its kernels and copies.
#include "collector/core/module_support.h"
#include "collector/core/recorder.h"
#include "collector/openacc/profiling.h"

#include <unwind.h>

#include <string>
#include <vector>

/// Null unless libwarpline-values.so is loaded, which stands between the program and GCC's runtime.
extern "C" [[gnu::weak, gnu::visibility("default")]] void warplineSaveCopy(const void* data, std::size_t bytes);

namespace warpline::openacc {
namespace {

using journal::RegionId;

struct OpenConstructs {
    struct Open {
        int event;
        RegionId region;
    };
    std::vector<Open> stack;
};

/// The first instruction up the stack that is neither ours nor the runtime's.
const void* findCaller()
{
    struct Search {
        journal::TextId values = journal::TextId::None;
        journal::TextId own = journal::TextId::None;
        journal::TextId runtime = journal::TextId::None;
        const void* found = nullptr;
    } search;
    if (warplineSaveCopy)
        search.values = collector::placeOf(reinterpret_cast<const void*>(&warplineSaveCopy)).module;
    const auto visit = [](_Unwind_Context* frame, void* data) {
        Search& state = *static_cast<Search*>(data);
        const auto* code = reinterpret_cast<const void*>(_Unwind_GetIP(frame) - 1);
        const journal::TextId module = collector::placeOf(code).module;
        if (module == state.values && module != journal::TextId::None)
            return _URC_NO_REASON;
        if (state.own == journal::TextId::None)
            state.own = module;
        else if (state.runtime == journal::TextId::None && module != state.own)
            state.runtime = module;
        else if (module != state.own && module != state.runtime)
            state.found = code;
        return state.found ? _URC_END_OF_STACK : _URC_NO_REASON;
    };
    _Unwind_Backtrace(visit, &search);
    return search.found;
}

const char* nameOf(const EventInfo& event)
{
    switch (Event{event.event}) {
    case Event::DeviceInit:
        return "!$acc init";
    case Event::EnterData:
        return event.parent == Parent::Data ? "!$acc data (enter)" : "!$acc enter data";
    case Event::ExitData:
        return event.parent == Parent::Data ? "!$acc data (exit)" : "!$acc exit data";
    case Event::Update:
        return "!$acc update";
    case Event::Compute:
        return event.parent == Parent::Kernels ? "!$acc kernels"
            : event.parent == Parent::Serial   ? "!$acc serial"
                                               : "!$acc parallel";
    case Event::Upload:
        return "!$acc upload";
    case Event::Download:
        return "!$acc download";
    case Event::Wait:
        break;
    }
    return "!$acc wait";
}

bool isTransfer(const EventInfo& event)
{
    return Event{event.event} == Event::Upload || Event{event.event} == Event::Download;
}

RegionId regionOf(const ProfilingInfo& info, const EventInfo& event)
{
    constexpr auto kind = journal::RegionKind::OpenAcc;
    if (isTransfer(event))
        return collector::defineRegion(nameOf(event), kind);
    if (!info.file || info.line <= 0)
        return collector::defineConstruct(nameOf(event), kind, findCaller());
    const std::string_view file(info.file);
    return collector::defineRegion(std::string(nameOf(event)) + " @" + std::string(file.substr(file.rfind('/') + 1))
                                       + ':' + std::to_string(info.line),
                                   kind);
}

void onBegin(const ProfilingInfo* info, const EventInfo* event, const void* /*api*/)
{
    collector::quietly([&] {
        OpenConstructs* open = collector::PerThread<OpenConstructs>::get();
        if (!open)
            return;
        const RegionId region = regionOf(*info, *event);
        open->stack.push_back({event->event, region});
        const std::uint64_t time = collector::now();
        collector::enter(region, time);
        if (region == RegionId::None)
            return;
        if (isTransfer(*event))
            collector::describeCall(collector::defineText("bytes"), time, event->bytes);
        if (isTransfer(*event) && event->variable)
            collector::describeCall(collector::defineText("variable"), time, collector::defineText(event->variable));
        if (info->async >= 0 && !isTransfer(*event))
            collector::describeCall(collector::defineText("async"), time, info->async);
    });
}

void onEnd(const ProfilingInfo* /*info*/, const EventInfo* event, const void* /*api*/)
{
    OpenConstructs* open = collector::PerThread<OpenConstructs>::get();
    for (std::size_t depth = open ? open->stack.size() : 0; depth-- > 0;) {
        if (open->stack[depth].event + 1 == event->event) {
            collector::leave(open->stack[depth].region, collector::now());
            open->stack.resize(depth);
            return;
        }
    }
}

} // namespace

extern "C" [[gnu::visibility("default")]] void acc_register_library(Register subscribe, Register /*unsubscribe*/,
                                                                    const void* /*lookup*/)
{
    using enum Event;
    if (!collector::wants("openacc"))
        return;
    for (const Event event : {DeviceInit, EnterData, ExitData, Update, Compute, Upload, Download, Wait}) {
        subscribe(static_cast<int>(event), onBegin, 0);
        subscribe(static_cast<int>(event) + 1, onEnd, 0);
    }
}

} // namespace warpline::openacc
