// The part of the conversion that knows cuda_records.h. There is one for each process, and they run in parallel.
#pragma once

#include "collector/archive/conversion.h"
#include "collector/archive/recording.h"
#include "model/export/otf2_writer.h"

namespace warpline::archive {

/// A call on a host thread that was reported afterwards, by another thread. On the process's clock.
struct LateCall {
    std::uint64_t start;
    std::uint64_t end;
    std::uint32_t tid;
    journal::RegionId region;
    RecordView record;

    /// 0 if it has none.
    std::uint32_t correlation() const;
};

class NcclCommunicators;

class GpuConversion {
public:
    /// Gathers the records of kind 128 to 191 from all journals of the process, which has no references yet.
    explicit GpuConversion(const RecordedProcess& process);
    ~GpuConversion();

    /// By start, and the longer of two first. Each is merged into its thread's calls.
    const std::vector<LateCall>& lateCalls() const;

    /// The last instant of any GPU work or late call; 0 with none.
    std::uint64_t end() const;

    /// Defines the streams and all else. Called for one process after another, once all of them have their references.
    void define(Otf2Writer& writer);

    /// Adds the attributes of a call's Enter. Called from several threads.
    void describe(const LateCall& call, OTF2_AttributeList* attributes) const;

    /// Writes and closes the streams and counters, adds the streams, kernels and copies to `summary`, and widens `span`
    /// to hold them.
    void write(Otf2Writer& writer, const NcclCommunicators& nccl, RecordingSummary& summary, Interval& span) const;

private:
    struct State;
    std::unique_ptr<State> m_state;
};

} // namespace warpline::archive
