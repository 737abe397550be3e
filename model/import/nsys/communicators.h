// MPI's communicators. A rank's file says only where that rank stands in each, so it takes all files to know them.
#pragma once

#include "model/import/nsys/export_file.h"

#include <deque>

namespace warpline::nsys {

struct MpiCommunicator {
    CommunicatorId id = CommunicatorId::None;
    bool isWorld = false; ///< Or a duplicate of it.
    std::map<std::int64_t, ProcessId> members; ///< By their rank in it. Those whose files are absent may be missing.

    /// None if it is not known.
    ProcessId worldRank(std::int64_t rank) const;
};

class Communicators {
public:
    Communicators(std::span<const std::unique_ptr<ExportFile>> files, Stage& stage);

    /// What a handle means at some time, since handles are used again. Null if its creation was not recorded.
    const MpiCommunicator* find(std::uint32_t rank, std::uint64_t handle, std::int64_t time) const;

    const MpiCommunicator& world() const { return m_all.front(); }
    bool knowsWorldOf(std::uint32_t rank) const { return m_worldHandles.contains(rank); }

    /// Whether the files hold every rank of the run, as far as they tell.
    bool hasAllRanks() const { return std::ssize(m_worldHandles) >= m_worldSize; }

private:
    std::deque<MpiCommunicator> m_all;
    std::map<std::tuple<std::uint32_t, std::uint64_t, std::int64_t>, std::size_t> m_handles;
    std::map<std::uint32_t, std::uint64_t> m_worldHandles;
    std::int64_t m_worldSize = 0;
};

} // namespace warpline::nsys
