// Unites the communicators, windows and files that each process numbered by itself, and defines them in OTF2.
#pragma once

#include "collector/archive/recording.h"
#include "collector/journal/mpi_records.h"
#include "model/export/otf2_writer.h"

#include <array>
#include <deque>

namespace warpline::archive {

/// A communicator, window or file.
struct MpiObject {
    journal::Kind kind = 0;
    std::string name;
    std::uint32_t reference = 0;

    /// Indices into Recording::processes. The second is empty unless it is an intercommunicator.
    std::array<std::vector<std::uint64_t>, 2> groups;
    bool isSelf = false;
    const MpiObject* communicator = nullptr; ///< Of a window or file.
};

/// An object as one process sees it.
struct MpiHandle {
    MpiObject* object = nullptr;
    const std::vector<std::uint64_t>* peers = nullptr; ///< The process of each rank that it can address.

    bool hasPeer(std::int32_t rank) const { return rank >= 0 && static_cast<std::size_t>(rank) < peers->size(); }
};

class MpiDefinitions {
public:
    MpiDefinitions(const Recording& recording, Otf2Writer& writer);

    /// The ranks are the first this many processes.
    std::size_t ranks() const { return m_handles.size(); }

    /// Null unless the process defined `id` with a record of that kind.
    const MpiHandle* find(std::size_t process, std::uint64_t id,
                          journal::Kind kind = journal::MpiCommunicator::kind) const;

private:
    MpiObject& objectFor(std::size_t job, std::uint64_t key, std::size_t owner, journal::Kind kind);
    void readCommunicator(std::size_t index, const RecordedProcess& process, RecordView record);
    void readShared(std::size_t index, const RecordedProcess& process, RecordView record);
    void define(Otf2Writer& writer);

    std::deque<MpiObject> m_objects;
    std::map<std::tuple<std::size_t, std::uint64_t, std::size_t, journal::Kind>, MpiObject*> m_byKey;
    std::vector<std::unordered_map<std::uint64_t, MpiHandle>> m_handles;
    std::vector<std::vector<std::uint64_t>> m_selves;
};

} // namespace warpline::archive
