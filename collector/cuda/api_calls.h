// Which runtime and driver calls are worth recording. A framework makes a dozen trivial calls for each kernel, and
// tracing those would cost more than all else, so they are never enabled.
#pragma once

#include "collector/cuda/cupti_library.h"
#include "collector/journal/cuda_records.h"

#include <optional>
#include <vector>

namespace warpline::cuda {

/// CUDA 13.0 has 523 runtime and 807 driver calls. Their numbers have gaps, and the CUPTI in use may have more of them
/// than the headers.
inline constexpr CUpti_CallbackId callLimit = 2048;

struct ApiCall {
    journal::RegionId region = journal::RegionId::None; ///< None if it is not recorded.
    bool polls = false;
    bool waits = false; ///< It may block until the GPU is done.
    std::optional<journal::Dependency> dependency;
    bool perThreadStream = false; ///< A null stream is the thread's own.
};

/// Only read once it is built.
class ApiCalls {
public:
    /// Asks CUPTI for the names, so the calls of a later release are covered too.
    explicit ApiCalls(const Cupti& cupti);

    /// `domain` is that of the runtime or the driver.
    ApiCall find(CUpti_CallbackDomain domain, CUpti_CallbackId id) const;

    /// Switches the records of the chosen calls. Their callbacks stay on, to see a wait return.
    void enable(const Cupti& cupti, CUpti_SubscriberHandle subscriber, bool on) const;

private:
    std::vector<ApiCall> m_runtime;
    std::vector<ApiCall> m_driver;
};

} // namespace warpline::cuda
