#include "collector/mpi/wrappers/skipped.h"

#include <map>

namespace warpline::mpi {
namespace {

using SkippedKey = std::tuple<std::uint32_t, std::uint64_t, journal::MpiSide, std::int32_t, std::int32_t>;
using SkippedCounts = std::map<SkippedKey, std::int64_t>;

/// A program that never uses a tag twice would fill the memory otherwise.
constexpr std::size_t mostSkippedChannels = 4096;

std::int64_t& skippedCount(const SkippedKey& key)
{
    if (lasting<SkippedCounts>().size() >= mostSkippedChannels)
        journalSkipped();
    hasSkipped.store(true, std::memory_order_relaxed);
    return lasting<SkippedCounts>()[key];
}

} // namespace

void skipEnd(journal::MpiSide side, Channel channel, std::uint64_t after, std::int64_t count)
{
    const TableLock lock;
    skippedCount({channel.communicator, after, side, channel.peer, channel.tag}) += count;
}

void skipCollective(std::uint32_t communicator, std::uint64_t sequence)
{
    const TableLock lock;
    std::int64_t& count = skippedCount({communicator, 0, journal::MpiSide::Collective, 0, 0});
    count = std::max<std::int64_t>(count, sequence + 1);
}

void journalSkipped()
{
    const TableLock lock;
    for (const auto& [key, count] : lasting<SkippedCounts>()) {
        const auto& [communicator, after, side, peer, tag] = key;
        collector::appendDefinition(
            journal::MpiSkipped{journal::headOf<journal::MpiSkipped>(communicator), after, side, peer, tag, count});
    }
    lasting<SkippedCounts>().clear();
    hasSkipped.store(false, std::memory_order_relaxed);
}

} // namespace warpline::mpi
