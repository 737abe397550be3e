// CUPTI, found at run time. Linking it would tie the installation to one toolkit, and clash with a program's own copy.
#pragma once

#include <cupti.h>

#include <string>

// clang-format off
#define WARPLINE_CUPTI_FUNCTIONS(X) \
    X(cuptiGetResultString) X(cuptiSubscribe) X(cuptiUnsubscribe) X(cuptiEnableCallback) X(cuptiGetCallbackName) \
    X(cuptiSetThreadIdType) X(cuptiGetTimestamp) X(cuptiGetStreamIdEx) X(cuptiActivityRegisterTimestampCallback) \
    X(cuptiActivityRegisterCallbacks) X(cuptiActivitySetAttribute) X(cuptiActivityEnable) X(cuptiActivityDisable) \
    X(cuptiActivityConfigureUnifiedMemoryCounter) X(cuptiActivityFlushAll) X(cuptiActivityGetNextRecord) \
    X(cuptiActivityGetNumDroppedRecords)
// clang-format on

#define WARPLINE_CUPTI_MEMBER(name) decltype(&::name) name = nullptr; // NOLINT(bugprone-macro-parentheses)

namespace warpline::cuda {

/// Values of cuptiGetVersion(), which CUDA 12 counted in ones.
inline constexpr std::uint32_t cupti12 = 18;
inline constexpr std::uint32_t cupti12Point9 = 27;
inline constexpr std::uint32_t cupti13 = 130000;

/// CUpti_SubscriberParams, which the headers of CUDA 12 lack.
struct SubscriberNames {
    std::size_t structSize;
    const char* own;
    char* holder; ///< Receives the name of the tool that has subscribed already.
    std::size_t holderSize;
};

struct Cupti {
    /// Throws std::runtime_error, which says why, unless a CUPTI of CUDA 12 or 13 is found. It is never unloaded.
    Cupti();

    /// "CUPTI_ERROR_NOT_INITIALIZED".
    std::string describe(CUptiResult result) const;

    /// Throws std::runtime_error unless `result` is success.
    void require(CUptiResult result) const;

    /// Throws std::runtime_error if this CUPTI has no such function.
    void* find(const char* name) const;

    void* const library;
    std::uint32_t version = 0;
    WARPLINE_CUPTI_FUNCTIONS(WARPLINE_CUPTI_MEMBER)

    /// Null before CUDA 13.
    CUptiResult (*subscribeByName)(CUpti_SubscriberHandle*, CUpti_CallbackFunc, void*, SubscriberNames*) = nullptr;

    /// Null in the early releases of CUDA 12, which record all calls or none.
    CUptiResult (*enableRuntimeCall)(CUpti_CallbackId, std::uint8_t) = nullptr;
    CUptiResult (*enableDriverCall)(CUpti_CallbackId, std::uint8_t) = nullptr;
};

} // namespace warpline::cuda
