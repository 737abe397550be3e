// Stands in for counters/gpu_counters.h in a build with headers from before CUDA 12.6, which lack its profiling calls.
#pragma once

#include "collector/core/recorder.h"
#include "collector/cuda/cupti_library.h"
#include "collector/journal/environment.h"

#include <cstdlib>

namespace warpline::cuda {

struct GpuCounters {
    static GpuCounters* start(const auto&... /*unused*/)
    {
        for (const char* variable : {environment::gpuCounters, environment::kernelCounters, environment::gpuPower}) {
            if (const char* value = std::getenv(variable); value && *value) {
                collector::note(journal::NoteKind::Unavailable,
                                "GPU counters were not recorded: build Warpline with CUDA 12.6 or later.");
            }
        }
        return nullptr;
    }

    bool replaysKernels() const { return false; }
    void onCallback(CUpti_CallbackDomain /*domain*/, CUpti_CallbackId /*id*/, const void* /*data*/) { }
    void poll() { }
    void finish() { }
};

} // namespace warpline::cuda
