#include "collector/cuda/copy_values.h"

#include "collector/core/recorder.h"
#include "collector/cuda/api_calls.h"
#include "collector/journal/environment.h"

#include <dlfcn.h>

#include <cstdlib>
#include <vector>

namespace warpline::cuda {
namespace {

enum class CopyForm : std::uint8_t { None, ToHost, AnyWay, Rows, Unread };

CopyForm formOfCopy(std::string_view call)
{
    const std::string_view name = call.substr(0, call.find('_'));
    // The first versions of these have arguments of 32 bits.
    const bool current = call.find("_v2") != call.npos;
    if (name == "cuMemcpyDtoH" || name == "cuMemcpyDtoHAsync")
        return current ? CopyForm::ToHost : CopyForm::None;
    if (name == "cuMemcpy" || name == "cuMemcpyAsync")
        return CopyForm::AnyWay;
    if (name.starts_with("cuMemcpy2D"))
        return current ? CopyForm::Rows : CopyForm::None;
    return name.starts_with("cuMemcpy3D") || name.starts_with("cuMemcpyBatch") || name.starts_with("cuMemcpyAtoH")
        ? CopyForm::Unread
        : CopyForm::None;
}

void noteUnsavedCopies()
{
    if (static std::atomic_flag told; !told.test_and_set())
        collector::note(journal::NoteKind::Unavailable,
                        "The values of copies in graphs, in batches or in 3D were not saved.");
}

} // namespace

std::optional<CopyValues> CopyValues::start(const Cupti& cupti, CUpti_SubscriberHandle subscriber)
{
    if (!std::getenv(environment::copyValues))
        return std::nullopt;
    CopyValues copies;
    void* const driver = dlopen("libcuda.so.1", RTLD_LAZY | RTLD_NOLOAD);
    copies.m_save = reinterpret_cast<decltype(m_save)>(dlsym(RTLD_DEFAULT, "warplineSaveCopy"));
    copies.m_attributeOf = reinterpret_cast<decltype(m_attributeOf)>(dlsym(driver, "cuPointerGetAttribute"));
    copies.m_isCapturing = reinterpret_cast<decltype(m_isCapturing)>(dlsym(driver, "cuStreamIsCapturing"));
    copies.m_synchronise = reinterpret_cast<decltype(m_synchronise)>(dlsym(driver, "cuStreamSynchronize"));
    for (CUpti_CallbackId id = 1; id < callLimit && copies.m_save; ++id) {
        const char* name = nullptr;
        if (cupti.cuptiGetCallbackName(CUPTI_CB_DOMAIN_DRIVER_API, id, &name) == CUPTI_SUCCESS && name
            && formOfCopy(name) != CopyForm::None)
            cupti.cuptiEnableCallback(1, subscriber, CUPTI_CB_DOMAIN_DRIVER_API, id);
    }
    return copies.m_save ? std::optional(copies) : std::nullopt;
}

bool CopyValues::isOnDevice(CUdeviceptr address) const
{
    unsigned type = 0;
    return m_attributeOf(&type, CU_POINTER_ATTRIBUTE_MEMORY_TYPE, address) == CUDA_SUCCESS
        && type == CU_MEMORYTYPE_DEVICE;
}

/// Waits for an asynchronous copy, unless a graph only captures it.
bool CopyValues::arrives(std::string_view call, CUstream stream) const
{
    if (!stream && call.ends_with("_ptsz"))
        stream = CU_STREAM_PER_THREAD;
    CUstreamCaptureStatus capture = CU_STREAM_CAPTURE_STATUS_NONE;
    if (m_isCapturing(stream, &capture) == CUDA_SUCCESS && capture == CU_STREAM_CAPTURE_STATUS_NONE)
        return m_synchronise(stream) == CUDA_SUCCESS;
    noteUnsavedCopies();
    return false;
}

void CopyValues::saveRows(const CUDA_MEMCPY2D& copy) const
{
    const auto* first = static_cast<const char*>(
        copy.dstMemoryType == CU_MEMORYTYPE_HOST ? copy.dstHost : reinterpret_cast<void*>(copy.dstDevice));
    std::vector<char> rows;
    for (std::size_t row = copy.dstY; row < copy.dstY + copy.Height; ++row) {
        const char* const start = first + row * copy.dstPitch + copy.dstXInBytes;
        rows.insert(rows.end(), start, start + copy.WidthInBytes);
    }
    m_save(rows.data(), rows.size());
}

void CopyValues::onDriverCall(const CUpti_CallbackData& call) const
{
    const CopyForm form = call.callbackSite == CUPTI_API_EXIT ? formOfCopy(call.functionName) : CopyForm::None;
    if (form == CopyForm::None || *static_cast<const CUresult*>(call.functionReturnValue) != CUDA_SUCCESS)
        return;
    if (form == CopyForm::Unread)
        return noteUnsavedCopies();
    // A blocking call has the same arguments, less the stream.
    const bool blocks = std::string_view(call.functionName).find("Async") == std::string_view::npos;
    if (form == CopyForm::Rows) {
        const auto* arguments = static_cast<const cuMemcpy2DAsync_v2_params*>(call.functionParams);
        const CUDA_MEMCPY2D& copy = *arguments->pCopy;
        const auto isHost = [&](CUmemorytype type, CUdeviceptr address) {
            return type == CU_MEMORYTYPE_HOST || (type == CU_MEMORYTYPE_UNIFIED && !isOnDevice(address));
        };
        if (!isHost(copy.srcMemoryType, copy.srcDevice) && isHost(copy.dstMemoryType, copy.dstDevice)
            && (blocks || arrives(call.functionName, arguments->hStream)))
            saveRows(copy);
        return;
    }
    const auto* copy = static_cast<const cuMemcpyAsync_params*>(call.functionParams);
    if ((form == CopyForm::ToHost || (isOnDevice(copy->src) && !isOnDevice(copy->dst)))
        && (blocks || arrives(call.functionName, copy->hStream)))
        m_save(reinterpret_cast<const void*>(copy->dst), copy->ByteCount);
}

} // namespace warpline::cuda
