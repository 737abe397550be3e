// The entry point that NVTX_INJECTION64_PATH leads to. Each module that uses NVTX calls it with tables of its own.
#include "collector/core/module_support.h"
#include "collector/core/recorder.h"
#include "collector/nvtx/events.h"

#ifdef WARPLINE_NVTX_SCHEMAS
#include "collector/nvtx/payloads.h"
#endif

#include <bit>
#include <cerrno>
#include <dlfcn.h>

namespace warpline::nvtx {

namespace {

/// Keeps exceptions and changes of errno from the program. A failed call returns a negative level or a null handle.
template <auto Function>
struct Guarded;

template <class Result, class... Arguments, Result (*Function)(Arguments...)>
struct Guarded<Function> {
    static Result call(Arguments... arguments)
    {
        const collector::ErrnoKeeper keeper;
        // Not (...), which would swallow the unwinding of a cancelled thread.
        try {
            return Function(arguments...);
        } catch (const std::exception&) {
            if constexpr (std::is_same_v<Result, int>)
                return -1;
            else
                return Result();
        }
    }
};

/// One of a module's tables. That of an older NVTX is shorter, or missing.
class FunctionTable {
public:
    FunctionTable(const NvtxExportTableCallbacks& callbacks, NvtxCallbackModule module)
    {
        if (!callbacks.GetModuleFunctionTable(module, &m_slots, &m_size))
            m_slots = nullptr;
    }

    template <auto Function>
    void set(unsigned id) const
    {
        // Some versions count the unused slot 0 and some do not, but all end the table with a null slot.
        if (m_slots && id <= m_size && m_slots[id])
            *m_slots[id] = reinterpret_cast<NvtxFunctionPointer>(&Guarded<Function>::call);
    }

private:
    NvtxFunctionTable m_slots = nullptr;
    unsigned m_size = 0;
};

using Narrow = const char*;
using Wide = const wchar_t*;
using Extended = const nvtxEventAttributes_t*;

template <auto Function, class Message>
auto inDomain(const Domain* domain, Message message)
{
    return Function(domain, attributesOf(message));
}

template <auto Function, class Message>
auto inDefaultDomain(Message message)
{
    return Function(nullptr, attributesOf(message));
}

int popDefaultRange()
{
    return popRange(nullptr);
}

void endDomainRange(const Domain*, nvtxRangeId_t range)
{
    endRange(range);
}

/// Sends the name to libwarpline-cuda.so, if the CUDA driver has loaded that.
void passStreamName(void* stream, const std::string& name)
{
    Dl_info self{};
    if (!dladdr(reinterpret_cast<void*>(&passStreamName), &self))
        return;
    std::string path = self.dli_fname;
    path.replace(path.rfind('/') + 1, std::string::npos, "libwarpline-cuda.so");
    if (void* library = dlopen(path.c_str(), RTLD_LAZY | RTLD_NOLOAD)) {
        if (void* hook = dlsym(library, "warplineNameCudaStream"))
            reinterpret_cast<void (*)(void*, const char*)>(hook)(stream, name.c_str());
        dlclose(library);
    }
}

template <class Text>
struct Naming {
    static const Domain* domain(Text name) { return findDomain(textOf(name)); }
    static nvtxStringHandle_t string(const Domain* in, Text text) { return registerString(in, textOf(text)); }
    static void category(const Domain* in, std::uint32_t id, Text name) { nameCategory(in, id, textOf(name)); }
    static void defaultCategory(std::uint32_t id, Text name) { category(nullptr, id, name); }
    static void thread(std::uint32_t tid, Text name) { collector::nameThread(tid, textOf(name)); }
    static void stream(void* handle, Text name) { passStreamName(handle, textOf(name)); }
};

void attachDefaultDomain(const FunctionTable& table)
{
    table.set<&inDefaultDomain<mark, Narrow>>(NVTX_CBID_CORE_MarkA);
    table.set<&inDefaultDomain<mark, Wide>>(NVTX_CBID_CORE_MarkW);
    table.set<&inDefaultDomain<mark, Extended>>(NVTX_CBID_CORE_MarkEx);
    table.set<&inDefaultDomain<startRange, Narrow>>(NVTX_CBID_CORE_RangeStartA);
    table.set<&inDefaultDomain<startRange, Wide>>(NVTX_CBID_CORE_RangeStartW);
    table.set<&inDefaultDomain<startRange, Extended>>(NVTX_CBID_CORE_RangeStartEx);
    table.set<&endRange>(NVTX_CBID_CORE_RangeEnd);
    table.set<&inDefaultDomain<pushRange, Narrow>>(NVTX_CBID_CORE_RangePushA);
    table.set<&inDefaultDomain<pushRange, Wide>>(NVTX_CBID_CORE_RangePushW);
    table.set<&inDefaultDomain<pushRange, Extended>>(NVTX_CBID_CORE_RangePushEx);
    table.set<&popDefaultRange>(NVTX_CBID_CORE_RangePop);
    table.set<&Naming<Narrow>::defaultCategory>(NVTX_CBID_CORE_NameCategoryA);
    table.set<&Naming<Wide>::defaultCategory>(NVTX_CBID_CORE_NameCategoryW);
    table.set<&Naming<Narrow>::thread>(NVTX_CBID_CORE_NameOsThreadA);
    table.set<&Naming<Wide>::thread>(NVTX_CBID_CORE_NameOsThreadW);
}

void attachDomains(const FunctionTable& table)
{
    table.set<&inDomain<mark, Extended>>(NVTX_CBID_CORE2_DomainMarkEx);
    table.set<&inDomain<startRange, Extended>>(NVTX_CBID_CORE2_DomainRangeStartEx);
    table.set<&endDomainRange>(NVTX_CBID_CORE2_DomainRangeEnd);
    table.set<&inDomain<pushRange, Extended>>(NVTX_CBID_CORE2_DomainRangePushEx);
    table.set<&popRange>(NVTX_CBID_CORE2_DomainRangePop);
    table.set<&Naming<Narrow>::category>(NVTX_CBID_CORE2_DomainNameCategoryA);
    table.set<&Naming<Wide>::category>(NVTX_CBID_CORE2_DomainNameCategoryW);
    table.set<&Naming<Narrow>::string>(NVTX_CBID_CORE2_DomainRegisterStringA);
    table.set<&Naming<Wide>::string>(NVTX_CBID_CORE2_DomainRegisterStringW);
    table.set<&Naming<Narrow>::domain>(NVTX_CBID_CORE2_DomainCreateA);
    table.set<&Naming<Wide>::domain>(NVTX_CBID_CORE2_DomainCreateW);
}

void attachStreamNames(const FunctionTable& driver, const FunctionTable& runtime)
{
    driver.set<&Naming<Narrow>::stream>(NVTX_CBID_CUDA_NameCuStreamA);
    driver.set<&Naming<Wide>::stream>(NVTX_CBID_CUDA_NameCuStreamW);
    runtime.set<&Naming<Narrow>::stream>(NVTX_CBID_CUDART_NameCudaStreamA);
    runtime.set<&Naming<Wide>::stream>(NVTX_CBID_CUDART_NameCudaStreamW);
}

#ifdef WARPLINE_NVTX_SCHEMAS
/// NCCL ends some ranges, which it pushed as any other, with a payload. By then other ranges have begun.
int popWithPayloads(const Domain* domain, const nvtxPayloadData_t* /*payloads*/, std::size_t /*count*/)
{
    return popRange(domain);
}

void endWithPayloads(const Domain* /*domain*/, nvtxRangeId_t range, const nvtxPayloadData_t* /*payloads*/,
                     std::size_t /*count*/)
{
    endRange(range);
}

/// The range or mark has no name: that would be in a payload's text, which is not read.
template <auto Function>
auto withPayloads(const Domain* domain, const nvtxPayloadData_t* payloads, std::size_t count)
{
    return Function(domain,
                    {.payloadType = NVTX_PAYLOAD_TYPE_EXT,
                     .reserved0 = static_cast<std::int32_t>(count),
                     .payload = {.ullValue = std::bit_cast<std::uint64_t>(payloads)}});
}
#endif

} // namespace

} // namespace warpline::nvtx

/// On 0, NVTX turns the module's calls into no-ops.
extern "C" [[gnu::visibility("default")]] int InitializeInjectionNvtx2(NvtxGetExportTableFunc_t exportTable)
{
    using namespace warpline::nvtx;
    const auto* callbacks = static_cast<const NvtxExportTableCallbacks*>(exportTable(NVTX_ETID_CALLBACKS));
    if (!callbacks || !warpline::collector::wants("nvtx"))
        return 0;
    attachDefaultDomain({*callbacks, NVTX_CB_MODULE_CORE});
    attachDomains({*callbacks, NVTX_CB_MODULE_CORE2});
    attachStreamNames({*callbacks, NVTX_CB_MODULE_CUDA}, {*callbacks, NVTX_CB_MODULE_CUDART});
    return 1;
}

#ifdef WARPLINE_NVTX_SCHEMAS
extern "C" [[gnu::visibility("default")]] int InitializeInjectionNvtxExtension(nvtxExtModuleInfo_t* module)
{
    using namespace warpline::nvtx;
    if (module->moduleId != NVTX_EXT_PAYLOAD_MODULEID || module->segmentsCount == 0
        || module->segments[0].slotCount <= NVTX3EXT_CBID_nvtxRangeEndPayload || !warpline::collector::wants("nvtx"))
        return 0;
    std::intptr_t* const slots = module->segments[0].functionSlots;
    slots[NVTX3EXT_CBID_nvtxPayloadSchemaRegister] = std::bit_cast<std::intptr_t>(&Guarded<&registerSchema>::call);
    slots[NVTX3EXT_CBID_nvtxRangePushPayload] = std::bit_cast<std::intptr_t>(&Guarded<&withPayloads<pushRange>>::call);
    slots[NVTX3EXT_CBID_nvtxRangePopPayload] = std::bit_cast<std::intptr_t>(&Guarded<&popWithPayloads>::call);
    slots[NVTX3EXT_CBID_nvtxMarkPayload] = std::bit_cast<std::intptr_t>(&Guarded<&withPayloads<mark>>::call);
    slots[NVTX3EXT_CBID_nvtxRangeStartPayload]
        = std::bit_cast<std::intptr_t>(&Guarded<&withPayloads<startRange>>::call);
    slots[NVTX3EXT_CBID_nvtxRangeEndPayload] = std::bit_cast<std::intptr_t>(&Guarded<&endWithPayloads>::call);
    return 1;
}
#endif
