// The other side of a stand-in for libcupti: what a driver would do to it.
#pragma once

#include <cupti.h>

#include <cstdint>

namespace mock {

/// The calls that it has names for. Runtime and driver numbers are those of the real headers.
inline constexpr CUpti_CallbackId launch = CUPTI_RUNTIME_TRACE_CBID_cudaLaunchKernel_v7000;
inline constexpr CUpti_CallbackId graphLaunch = CUPTI_RUNTIME_TRACE_CBID_cudaGraphLaunch_v10000;
inline constexpr CUpti_CallbackId copy = CUPTI_RUNTIME_TRACE_CBID_cudaMemcpyAsync_v3020;
inline constexpr CUpti_CallbackId query = CUPTI_RUNTIME_TRACE_CBID_cudaEventQuery_v3020;
inline constexpr CUpti_CallbackId recordEvent = CUPTI_RUNTIME_TRACE_CBID_cudaEventRecord_v3020;
inline constexpr CUpti_CallbackId waitEvent = CUPTI_RUNTIME_TRACE_CBID_cudaStreamWaitEvent_v3020;
inline constexpr CUpti_CallbackId synchronise = CUPTI_RUNTIME_TRACE_CBID_cudaDeviceSynchronize_v3020;
inline constexpr CUpti_CallbackId trivial = CUPTI_RUNTIME_TRACE_CBID_cudaGetDevice_v3020;
inline constexpr CUpti_CallbackId driverLaunch = CUPTI_DRIVER_TRACE_CBID_cuLaunchKernel;

std::uint64_t now();

/// Buffers a record, if its kind or call is enabled.
void emit(const void* record, std::size_t bytes);

template <class Record>
void emit(const Record& record)
{
    emit(&record, sizeof record);
}

/// Calls the subscriber, if it asked for this. The call succeeds.
void call(CUpti_CallbackDomain domain, CUpti_CallbackId id, CUpti_ApiCallbackSite site, std::uint32_t correlation,
          const void* arguments = nullptr);

void createContext();

/// From now on only a forced flush delivers anything, as when all work is unfinished.
void holdBuffers();

} // namespace mock
