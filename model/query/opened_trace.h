// Opening a trace from several files, on another machine, in part, or with its ranks' clocks aligned.
#pragma once

#include "model/query/clock_offsets.h"
#include "model/query/trace.h"

namespace warpline {

struct TraceRequest {
    std::vector<std::filesystem::path> paths; ///< A file, a folder, several ranks' files in one folder, or HOST:PATH.
    bool align = false;
    TracePart part;
};

struct OpenedTrace : Trace {
    /// Empty unless alignment was asked for and some ranks have collectives in common.
    ClockOffsets offsets;
};

/// An aligned trace has an index of its own, in which time zero is again the earliest event. Throws Error or Cancelled.
OpenedTrace openRequestedTrace(const TraceRequest& request, const OpenOptions& givenOptions = {});

/// A sentence for the user if alignment was asked for and left ranks out, else nothing.
std::string alignmentShortfall(const OpenedTrace& trace);

/// The same if only a part is open.
std::string partNotice(const Definitions& definitions);

/// A part as options of a command, and the reverse, which takes them off the front of `words`.
std::vector<std::string> partWords(const TracePart& part);
TracePart takePartWords(std::vector<std::string>& words);

} // namespace warpline
