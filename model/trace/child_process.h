// Another program, started by this one, and the words to say to a shell.
#pragma once

#include "model/trace/file.h"

#include <optional>
#include <stop_token>
#include <vector>

namespace warpline {

class ChildProcess {
public:
    /// Descriptors for its standard input, output and error. A negative one is /dev/null.
    struct Streams {
        int input = -1;
        int output = -1;
        int error = -1;
    };

    /// One that is `independent` gets a session of its own, and is left running at the end. Any other is then killed.
    /// Throws std::system_error.
    ChildProcess(std::vector<std::string> words, Streams streams, bool independent = false);
    ~ChildProcess();
    ChildProcess(const ChildProcess&) = delete;
    ChildProcess& operator=(const ChildProcess&) = delete;

    bool hasEnded();

    /// Its exit status, or 128 plus the signal that ended it. A stop kills it, and throws Cancelled.
    int wait(const std::stop_token& stop = {});

private:
    void reap(int options);

    int m_id = 0;
    bool m_independent;
    std::optional<int> m_status;
};

/// `word` as a POSIX shell reads it back.
std::string quotedForShell(std::string_view word);

/// The end of what a program printed, as one line of valid text.
std::string lastWordsIn(const File& log);

} // namespace warpline
