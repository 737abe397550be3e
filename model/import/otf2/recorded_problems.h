// What Warpline's collector says went wrong during the run. docs/otf2-extension.md gives the form.
#pragma once

#include "model/import/otf2/archive.h"
#include "model/trace/problems.h"

namespace warpline::otf2 {

/// Followed by a number from 0. The value is "KIND COUNT EXAMPLE".
inline constexpr const char* problemProperty = "WARPLINE::PROBLEM_";

void addRecordedProblems(const Archive& archive, ProblemLog& problems);

} // namespace warpline::otf2
