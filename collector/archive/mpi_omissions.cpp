#include "collector/archive/mpi_omissions.h"

namespace warpline::archive {
namespace {

bool hasMpiGaps(const RecordedProcess& process)
{
    bool hasGaps = process.folder.empty() || process.isPartial();
    process.definitions.forEach([&](RecordView record) {
        hasGaps = hasGaps || record.kind() == journal::MpiSkipped::kind || record.kind() == journal::MpiUnseenEnd::kind;
    });
    return hasGaps;
}

/// What one process recorded of the collectives on one communicator.
struct Attendance {
    std::vector<std::uint64_t> ended;
    std::uint64_t firstAfterGaps = 0;
};

} // namespace

bool isRecordedToItsEnd(const RecordedProcess& process)
{
    return !process.folder.empty() && process.start.stopCause == journal::StopCause::None && !process.windows.empty()
        && process.windows.back().to >= process.end;
}

void omitPartialCollectives(const Recording& recording, const MpiDefinitions& definitions, MpiOmissions& omissions)
{
    std::map<const MpiObject*, std::set<std::uint64_t>> begun;
    std::map<std::pair<const MpiObject*, std::size_t>, Attendance> attendance;
    for (std::size_t index = 0; index < definitions.ranks(); ++index) {
        const auto read = [&](RecordView record) {
            using namespace journal;
            const Kind kind = record.kind();
            if (kind != MpiCollectiveBegin::kind && kind != MpiCollectiveEnd::kind && kind != MpiSkipped::kind)
                return;
            const MpiHandle* on = definitions.find(index, record.head().id);
            if (!on)
                return;
            if (kind == MpiCollectiveBegin::kind) {
                begun[on->object].insert(record.as<MpiCollectiveBegin>().sequence);
            } else if (kind == MpiCollectiveEnd::kind) {
                attendance[{on->object, index}].ended.push_back(record.as<MpiCollectiveEnd>().sequence);
            } else if (const auto skipped = record.as<MpiSkipped>(); skipped.side == MpiSide::Collective) {
                std::uint64_t& first = attendance[{on->object, index}].firstAfterGaps;
                first = std::max<std::uint64_t>(first, skipped.count);
            }
        };
        recording.processes[index].definitions.forEach(read);
        for (const RecordedThread& thread : recording.processes[index].threads)
            thread.journal.forEach(read);
    }

    for (const auto& [communicator, sequences] : begun) {
        for (const auto& group : communicator->groups) {
            for (const std::uint64_t member : group) {
                Attendance& own = attendance[{communicator, member}];
                std::ranges::sort(own.ended);
                const bool mayBeAwaited = isRecordedToItsEnd(recording.processes[member]);
                for (const std::uint64_t sequence : sequences) {
                    if (!(mayBeAwaited && sequence >= own.firstAfterGaps)
                        && !std::ranges::binary_search(own.ended, sequence))
                        omissions.collectives.emplace(communicator, sequence);
                }
            }
        }
    }
}

MpiOmissions findMpiOmissions(const Recording& recording, const MpiDefinitions& definitions)
{
    MpiOmissions omissions;
    if (std::any_of(recording.processes.begin(), recording.processes.begin() + definitions.ranks(), hasMpiGaps)) {
        omissions.ends.resize(definitions.ranks());
        omitUnpairedEnds(recording, definitions, omissions);
        omitPartialCollectives(recording, definitions, omissions);
    }
    return omissions;
}

} // namespace warpline::archive
