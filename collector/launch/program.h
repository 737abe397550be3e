// What can be learnt about a command before it starts.
#pragma once

#include "model/trace/errors.h"

#include <filesystem>
#include <string>
#include <vector>

namespace warpline::launch {

class CannotStart : public Error {
public:
    CannotStart(const std::string& program, int errorNumber);

    int status; ///< 127 or 126, as a shell gives.
};

struct Program {
    std::string name; ///< Of the application, also behind a launcher. Fit for a file name.
    std::string obstacle; ///< A sentence on why no library can be injected into it, or empty.
    bool is32Bit = false;
};

bool isMpiLauncher(const std::filesystem::path& program);

/// Throws CannotStart.
Program inspectProgram(const std::vector<std::string>& command);

} // namespace warpline::launch
