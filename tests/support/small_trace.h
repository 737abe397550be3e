// A trace that a test spells out event by event, and reports as text: trace in, text out.
#pragma once

#include "model/export/otf2_writer.h"
#include "model/query/scope.h"
#include "model/query/trace.h"
#include "tests/support/scratch.h"

namespace warpline::test {

/// Each rank has one thread, whose location is its rank. Communicator 0 is the world. A tick is a nanosecond.
class SmallTrace {
public:
    explicit SmallTrace(std::uint32_t ranks = 1, std::uint64_t ticksPerSecond = 1'000'000'000);

    /// "0+main 10+solve 20-solve 30-main": a time, then a function that is entered or left.
    SmallTrace& calls(OTF2_LocationRef location, const std::string& script);

    /// A whole MPI_Send or MPI_Recv call of one tick, with its message record at `time`.
    SmallTrace& send(OTF2_LocationRef from, std::uint32_t to, OTF2_TimeStamp time, std::uint64_t bytes);
    SmallTrace& receive(OTF2_LocationRef to, std::uint32_t from, OTF2_TimeStamp time, std::uint64_t bytes);

    Otf2Writer& writer() { return m_writer; }
    OTF2_EvtWriter* events(OTF2_LocationRef location) { return m_writer.events(location); }

    /// These finish the archive.
    std::filesystem::path anchor();
    Trace open() { return Trace::open(anchor()); }

private:
    ScratchFolder m_folder;
    Otf2Writer m_writer;
    OTF2_TimeStamp m_last = 0;
    std::filesystem::path m_anchor;
};

/// The CSV rows of a report for the whole trace, without the heading, joined by " | ".
std::string reportText(const Trace& trace, std::string_view report);

/// "a 1 30 20, b 1 10 10": calls, inclusive and exclusive time, by name. The default is the whole trace.
std::string functionsText(const Trace& trace, std::optional<TimeRange> range = {});

/// "stray-leave 1, unfinished-call 2".
std::string problemsText(const Trace& trace);

} // namespace warpline::test
