#include "model/import/nsys/communicators.h"

#include <fmt/format.h>

#include <algorithm>

namespace warpline::nsys {
namespace {

constexpr std::size_t noOriginal = SIZE_MAX;

/// What all members know about a communicator alike.
struct CommunicatorIdentity {
    std::size_t original = noOriginal; ///< Of a duplicate.
    std::int64_t root = 0; ///< The world rank of its rank 0.
    std::int64_t serial = 0; ///< Among those of that root, or among the duplicates of the original.
    std::int64_t size = 0;

    auto operator<=>(const CommunicatorIdentity&) const = default;
};

std::string communicatorName(std::size_t number, const MpiCommunicator& communicator, std::int64_t size)
{
    if (communicator.isWorld)
        return number == 0 ? "MPI_COMM_WORLD" : fmt::format("Comm {} (all ranks)", number);
    if (size > 8 || std::ssize(communicator.members) != size)
        return size > 0 ? fmt::format("Comm {} ({} ranks)", number, size) : fmt::format("Comm {}", number);
    std::vector<std::size_t> ranks;
    for (const auto& member : communicator.members)
        ranks.push_back(indexOf(member.second));
    return fmt::format("Comm {} (rank{} {})", number, size == 1 ? "" : "s", fmt::join(ranks, ", "));
}

} // namespace

ProcessId MpiCommunicator::worldRank(std::int64_t rank) const
{
    if (isWorld)
        return rank >= 0 && rank < rankLimit ? static_cast<ProcessId>(rank) : ProcessId::None;
    const auto member = members.find(rank);
    return member == members.end() ? ProcessId::None : member->second;
}

Communicators::Communicators(std::span<const std::unique_ptr<ExportFile>> files, Stage& stage)
    : m_all(1, {.isWorld = true})
{
    std::vector<CommunicatorRow> rows;
    for (const auto& file : files)
        rows.insert(rows.end(), file->communicators.begin(), file->communicators.end());
    std::ranges::stable_sort(rows, {}, [](const CommunicatorRow& row) { return std::pair(row.rank, row.time); });

    std::vector<CommunicatorIdentity> identities(1);
    std::map<CommunicatorIdentity, std::size_t> places;
    std::map<std::pair<std::uint32_t, std::size_t>, std::int64_t> duplicates; // By rank and original.
    std::map<std::pair<std::uint32_t, std::uint64_t>, std::size_t> current; // By rank and handle.
    for (const CommunicatorRow& row : rows) {
        const auto parent = current.find({row.rank, row.parent});
        std::optional<CommunicatorIdentity> identity;
        if (row.root && row.serial)
            identity = {noOriginal, *row.root, *row.serial, row.size.value_or(0)};
        else if (!row.localRank && parent != current.end())
            identity = {parent->second, 0, duplicates[{row.rank, parent->second}]++, identities[parent->second].size};

        std::size_t place = 0;
        if (identity) {
            place = places.try_emplace(*identity, m_all.size()).first->second;
            if (place == m_all.size()) {
                m_all.emplace_back();
                identities.push_back(*identity);
            }
            if (row.localRank)
                m_all[place].members[*row.localRank] = static_cast<ProcessId>(row.rank);
            if (row.root)
                m_all[place].members.try_emplace(0, world().worldRank(*row.root));
        } else if (row.parent == 0 && m_worldHandles.try_emplace(row.rank, row.handle).first->second == row.handle) {
            m_worldSize = std::max(m_worldSize, row.size.value_or(0));
        } else {
            current.erase({row.rank, row.handle});
            m_handles[{row.rank, row.handle, row.time}] = noOriginal;
            continue;
        }
        current[{row.rank, row.handle}] = m_handles[{row.rank, row.handle, row.time}] = place;
    }

    const bool usesMpi = !rows.empty() || std::ranges::any_of(files, [](const auto& file) { return file->hasMpi; });
    for (std::size_t i = 0; usesMpi && i < m_all.size(); ++i) {
        if (identities[i].original != noOriginal)
            m_all[i] = m_all[identities[i].original];
        m_all[i].id = stage.communicator(communicatorName(i, m_all[i], identities[i].size));
    }
}

const MpiCommunicator* Communicators::find(std::uint32_t rank, std::uint64_t handle, std::int64_t time) const
{
    const auto isOfHandle = [&](auto entry) {
        return entry != m_handles.end() && std::get<0>(entry->first) == rank && std::get<1>(entry->first) == handle;
    };
    // A capture that starts late lists the communicators that exist by then, possibly after their first use.
    auto entry = m_handles.upper_bound({rank, handle, time});
    if (entry != m_handles.begin() && isOfHandle(std::prev(entry)))
        --entry;
    return isOfHandle(entry) && entry->second != noOriginal ? &m_all[entry->second] : nullptr;
}

} // namespace warpline::nsys
