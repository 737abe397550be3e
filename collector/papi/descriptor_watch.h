// Notices when the program closes the descriptors that PAPI holds. Their numbers may then be those of its own files.
#pragma once

#include <atomic>

namespace warpline::papi {

/// From now on, in this process but not in its forked children.
void watchDescriptors();

/// Once it is set, PAPI must not read or stop its events.
inline constinit std::atomic<bool> descriptorsLost;

/// While one lives, what this thread closes is PAPI's own business.
struct PapiWork {
    PapiWork();
    ~PapiWork();
};

} // namespace warpline::papi
