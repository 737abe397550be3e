// Notes which recorded processes of this host still live, so that one that hangs and is killed has a length.
#pragma once

#include <sys/types.h>

#include <filesystem>
#include <set>
#include <string>

namespace warpline::launch {

class Heartbeat {
public:
    explicit Heartbeat(std::filesystem::path journals);

    /// Writes the `alive` file of each living process, and returns their number. Never fails.
    int beat();

    /// For a process that is known to have ended just now.
    void noteEnd(pid_t ended) const;

private:
    std::filesystem::path m_journals;
    std::set<std::string> m_ended; ///< Their pids may be given out again.
};

/// Whether a process of this host has one of these journals open for writing.
bool hasLivingWriter(const std::filesystem::path& journals);

} // namespace warpline::launch
