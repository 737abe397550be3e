// What the model throws.
#pragma once

#include <stdexcept>
#include <stop_token>

namespace warpline {

/// Unreadable input, unwritable output or bad usage. The text names the file, the cause and what to do.
class Error : public std::runtime_error {
public:
    using std::runtime_error::runtime_error;
};

/// A section of the index failed its checksum. The file has been removed: open the trace again to rebuild it.
class DamagedIndex : public Error {
public:
    using Error::Error;
};

/// The server of a remote trace no longer answers. Open the trace again to go on.
class LinkLost : public Error {
public:
    using Error::Error;
};

/// The caller asked for a stop.
class Cancelled : public std::exception {
public:
    const char* what() const noexcept override { return "cancelled"; }
};

inline void throwIfStopped(const std::stop_token& stop)
{
    if (stop.stop_requested())
        throw Cancelled();
}

} // namespace warpline
