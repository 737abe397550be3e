// Notes what waits for what, from the arguments of the calls that record and await events, streams and devices.
//
// CUPTI has activity records for this, but with either of their kinds enabled it follows every call, the trivial ones
// too. That alone doubles the cost of recording a PyTorch model.
#pragma once

#include "collector/cuda/api_calls.h"

#include <mutex>
#include <unordered_map>

namespace warpline::cuda {

/// For any number of threads.
class Dependencies {
public:
    explicit Dependencies(const Cupti& cupti);

    /// On entering and on leaving a call that has a dependency.
    void onCall(const ApiCall& api, const CUpti_CallbackData& call);

    /// The driver will give a destroyed event's handle to another.
    void forget(CUevent event);

private:
    struct Event {
        std::uint32_t number = 0;
        std::uint32_t recordedBy = 0; ///< The correlation of the call that recorded it last; 0 if none has.
    };

    /// Notes `recordedBy` first, unless that is 0.
    Event findEvent(CUevent event, std::uint32_t recordedBy);
    std::uint32_t streamNumber(CUstream stream, CUcontext context, bool perThread) const;

    const Cupti& m_cupti;
    std::mutex m_mutex;
    std::unordered_map<CUevent, Event> m_events;
    std::uint32_t m_eventCount = 0;
};

} // namespace warpline::cuda
