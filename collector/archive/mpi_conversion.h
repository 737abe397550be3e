// The part of the conversion that knows mpi_records.h.
#pragma once

#include "collector/archive/recording.h"
#include "model/export/otf2_writer.h"

namespace warpline::archive {

class MpiConversion {
public:
    /// Defines the ranks, communicators, windows and files. Processes and threads have their references by now.
    MpiConversion(const Recording& recording, Otf2Writer& writer);
    ~MpiConversion();

    /// Writes a record of kind 64 to 127 from a thread of `recording.processes[process]`, at `time`. Threads are
    /// written in parallel, each in its own order.
    void write(std::size_t process, RecordView record, OTF2_EvtWriter* out, OTF2_TimeStamp time) const;

    /// The sends that write() writes.
    std::uint64_t messages() const;

private:
    struct State;
    std::unique_ptr<State> m_state;
};

} // namespace warpline::archive
