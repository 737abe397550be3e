// Turns a recording's journals into an OTF2 archive, and says what it holds.
#pragma once

#include "model/trace/problems.h"

#include <filesystem>
#include <stop_token>

namespace warpline::archive {

struct RecordingSummary {
    std::uint64_t processes = 0; ///< 0 if the collector reached no process; then no archive is written.
    std::uint64_t ranks = 0;
    std::uint64_t threads = 0;
    std::uint64_t streams = 0;
    std::uint64_t events = 0;
    std::uint64_t messages = 0;
    std::uint64_t kernels = 0;
    std::uint64_t copies = 0;
    std::uint64_t durationNs = 0;

    /// What was lost or not recorded, a whole sentence each. The archive lists the same as its problems.
    std::vector<std::string> notes;
};

/// With a pid, names the folder in which an archive is written until it is whole. A killed conversion leaves it.
inline constexpr std::string_view unfinishedPrefix = ".unfinished-";

/// Reads `journals`, which it leaves as they are, and writes `folder`/traces.otf2. The anchor appears last, and a
/// failure leaves nothing behind. Throws Error.
RecordingSummary convertJournals(const std::filesystem::path& journals, const std::filesystem::path& folder,
                                 const std::stop_token& stop = {});

} // namespace warpline::archive
