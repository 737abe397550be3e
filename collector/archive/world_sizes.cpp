#include "collector/archive/world_sizes.h"

#include "collector/journal/mpi_records.h"
#include "model/export/otf2_writer.h"

#include <set>

namespace warpline::archive {
namespace {

/// Job and size. A script may run several jobs with one number.
using World = std::pair<std::uint64_t, std::uint64_t>;

/// A size up to this is cheap enough to be taken from a single record.
constexpr std::uint64_t smallWorld = 1024;

/// A rank's first communicator is MPI_COMM_WORLD, as one run. 0 if the rank died before it was written.
std::uint64_t sizeOfFirstCommunicator(const RecordedProcess& process)
{
    std::optional<journal::MpiRankRun> run;
    process.definitions.forEach([&](RecordView record) {
        if (record.kind() != journal::MpiCommunicator::kind || run)
            return;
        const std::string_view bytes = record.tail<journal::MpiCommunicator>(sizeof *run);
        std::memcpy(&run.emplace(), bytes.data(), bytes.size());
    });
    return run ? std::max(run->count, 0) : 0;
}

/// Of the two sizes that a rank gives, the one to believe. 0 for neither.
std::uint64_t believedSize(const journal::Rank& rank, std::uint64_t second, const std::set<World>& confirmed)
{
    std::array sizes{rank.size, second};
    for (const std::uint64_t size : sizes) {
        if (size > rank.head.id && confirmed.contains({rank.job, size}))
            return size;
    }
    std::ranges::sort(sizes);
    for (const std::uint64_t size : sizes) {
        if (size > rank.head.id && size <= smallWorld)
            return size;
    }
    return 0;
}

void mendSizes(std::vector<RecordedProcess>& all, Recording& recording)
{
    std::set<World> confirmed;
    std::vector<std::pair<RecordedProcess*, std::uint64_t>> secondSizes;
    for (RecordedProcess& process : all) {
        if (!process.rank)
            continue;
        const std::uint64_t second = sizeOfFirstCommunicator(process);
        secondSizes.emplace_back(&process, second);
        if (process.rank->size == second)
            confirmed.emplace(process.rank->job, second);
    }
    for (const auto& [ranked, second] : secondSizes) {
        RecordedProcess& process = *ranked;
        const std::uint64_t size = believedSize(*process.rank, second, confirmed);
        if (size == 0 || size != process.rank->size || (second != 0 && second != size))
            recording.damagedFiles.push_back(process.folder.filename().string()
                                             + " (its MPI rank or the size of its job)");
        process.rank->size = size;
        if (size == 0)
            process.rank.reset();
    }
}

/// Ranks with one number belong to different runs of a job, and each run gets all its rows.
void limitAbsentRanks(std::vector<RecordedProcess>& all, Recording& recording)
{
    std::map<World, std::map<std::uint32_t, std::uint64_t>> runsOfRanks;
    for (const RecordedProcess& process : all) {
        if (process.rank)
            ++runsOfRanks[{process.rank->job, process.rank->size}][process.rank->head.id];
    }
    std::set<World> unplaced;
    std::uint64_t room = mostAbsentRanks;
    for (const auto& [world, ranks] : runsOfRanks) {
        std::uint64_t runs = 0;
        std::uint64_t present = 0;
        for (const auto& [rank, count] : ranks) {
            runs = std::max(runs, count);
            present += count;
        }
        const std::uint64_t absent = runs * world.second - present;
        if (absent <= room) {
            room -= absent;
        } else {
            unplaced.insert(world);
            recording.ranksWithoutRows += absent;
        }
    }
    for (RecordedProcess& process : all) {
        if (process.rank && unplaced.contains({process.rank->job, process.rank->size}))
            process.rank.reset();
    }
}

} // namespace

void checkWorldSizes(std::vector<RecordedProcess>& all, Recording& recording)
{
    mendSizes(all, recording);
    limitAbsentRanks(all, recording);
}

} // namespace warpline::archive
