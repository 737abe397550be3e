// CUPTI, found at run time. Linking it would tie the installation to one toolkit, and clash with a program's own copy.
#pragma once

#include <cupti.h>

#include <string>

// clang-format off
#define WARPLINE_CUPTI_FUNCTIONS(X) \
    X(cuptiGetResultString) X(cuptiSubscribe_v2) X(cuptiUnsubscribe) X(cuptiEnableCallback) X(cuptiGetCallbackName) \
    X(cuptiSetThreadIdType) X(cuptiGetTimestamp) X(cuptiGetStreamIdEx) X(cuptiActivityRegisterTimestampCallback) \
    X(cuptiActivityRegisterCallbacks) X(cuptiActivitySetAttribute) X(cuptiActivityEnable) X(cuptiActivityDisable) \
    X(cuptiActivityEnableRuntimeApi) X(cuptiActivityEnableDriverApi) \
    X(cuptiActivityConfigureUnifiedMemoryCounter) X(cuptiActivityFlushAll) X(cuptiActivityGetNextRecord) \
    X(cuptiActivityGetNumDroppedRecords)
// clang-format on

#define WARPLINE_CUPTI_MEMBER(name) decltype(&::name) name = nullptr; // NOLINT(bugprone-macro-parentheses)

namespace warpline::cuda {

struct Cupti {
    /// Throws std::runtime_error, which says why, unless a CUPTI of our major version is found. It is never unloaded.
    Cupti();

    /// "CUPTI_ERROR_NOT_INITIALIZED".
    std::string describe(CUptiResult result) const;

    /// Throws std::runtime_error unless `result` is success.
    void require(CUptiResult result) const;

    /// Throws std::runtime_error if this CUPTI has no such function.
    void* find(const char* name) const;

    void* const library;
    WARPLINE_CUPTI_FUNCTIONS(WARPLINE_CUPTI_MEMBER)
};

} // namespace warpline::cuda
