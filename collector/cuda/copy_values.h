// Hands each copy from a device to the host to the library that saves values, once it has arrived.
#pragma once

#include "collector/cuda/cupti_library.h"

#include <optional>

namespace warpline::cuda {

class CopyValues {
public:
    /// Nothing unless the user asked for it. It enables the callbacks that it needs.
    static std::optional<CopyValues> start(const Cupti& cupti, CUpti_SubscriberHandle subscriber);

    void onDriverCall(const CUpti_CallbackData& call) const;

private:
    bool isOnDevice(CUdeviceptr address) const;
    bool arrives(std::string_view call, CUstream stream) const;
    void saveRows(const CUDA_MEMCPY2D& copy) const;

    void (*m_save)(const void* data, std::size_t bytes) = nullptr;
    decltype(&cuPointerGetAttribute) m_attributeOf = nullptr;
    decltype(&cuStreamIsCapturing) m_isCapturing = nullptr;
    decltype(&cuStreamSynchronize) m_synchronise = nullptr;
};

} // namespace warpline::cuda
