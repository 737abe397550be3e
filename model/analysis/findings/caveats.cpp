#include "model/analysis/findings/caveats.h"

#include "model/index/index.h"
#include "model/report/units.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>

namespace warpline {
namespace {

enum class DoubtAbout : std::uint8_t { Everything, Ranks, Gpu };

struct Doubt {
    DoubtAbout about;
    std::string text;
};

std::vector<Doubt> doubtsOf(const Definitions& definitions)
{
    std::vector<Doubt> doubts;
    const auto add = [&](DoubtAbout about, std::initializer_list<ProblemKind> kinds, std::string_view fact,
                         std::string_view effect) {
        std::vector<std::string> counts;
        for (const Problem& problem : definitions.problems) {
            if (std::ranges::count(kinds, problem.kind) > 0)
                counts.push_back(fmt::format("{}: {}", problemName(problem.kind), formatCount(problem.count)));
        }
        if (!counts.empty())
            doubts.push_back({about, fmt::format("{} ({}), so {}.", fact, fmt::join(counts, ", "), effect)});
    };
    using enum ProblemKind;
    add(DoubtAbout::Everything, {DroppedRecords, UntimedEvent, InvalidEvent}, "Records were lost",
        "time that looks idle may have been busy, and waits may be missed");
    add(DoubtAbout::Everything, {MissingEventFile, CutEventFile, DamagedEvents, DamagedJournal},
        "Files are missing, cut or damaged", "what they held is not counted");
    add(DoubtAbout::Everything, {NotRecorded, RecordingStopped, InterruptedProcess},
        "A part of the run was not recorded", "the figures cover only the rest");
    add(DoubtAbout::Everything, {MissingClock, TimeRunsBackward, MissingLocalDefinitions},
        "The trace's clock is in doubt", "times may be wrong");
    add(DoubtAbout::Ranks, {UnmatchedSend, UnmatchedReceive}, "Some messages have no partner",
        "waits for them are missed, and others may be paired wrongly");
    add(DoubtAbout::Ranks, {BackwardMessage, ClockSkew}, "The ranks' clocks disagree",
        "waits may be too long, too short or blamed on the wrong rank; aligning the clocks (--align) may help");
    add(DoubtAbout::Gpu, {UnlinkedLaunch}, "Some GPU work is not linked to its launch",
        "the cause of the idle time before it is not known");

    if (definitions.part.isTimeRange())
        doubts.push_back({DoubtAbout::Everything,
                          "Only a time range is open, so waits and launches that reach far beyond it may be missed."});

    std::vector<ProcessId> absent;
    for (std::size_t rank = 0; rank < definitions.processes.size(); ++rank) {
        if (definitions.processes[rank].absent)
            absent.push_back(static_cast<ProcessId>(rank));
    }
    if (!absent.empty()) {
        doubts.push_back(
            {DoubtAbout::Ranks,
             fmt::format("The trace lacks {} {}, so a wait may have its real cause there, or pass for communication.",
                         absent.size() == 1 ? "rank" : "ranks", formatRanks(absent))});
    }
    return doubts;
}

bool lacksCommunicationRecords(const Index& index)
{
    const Definitions& definitions = index.definitions();
    for (std::size_t i = 0; i < definitions.locations.size(); ++i) {
        if (definitions.locations[i].kind == LocationKind::Thread
            && index[static_cast<LocationId>(i)].collectives.size > 0)
            return false;
    }
    const auto communicates = [](const Function& function) {
        return function.used && function.group == Group::Mpi && !function.rawName.starts_with("MPI_Init")
            && function.rawName != "MPI_Finalize";
    };
    return definitions.processes.size() > 1 && definitions.messages == 0
        && std::ranges::any_of(definitions.functions, communicates);
}

/// Profilers do not start on all ranks at once, and a rank is late for as long as its profiler is starting.
std::optional<Doubt> doubtOfLateStart(const Index& index, TimeRange phase)
{
    const Definitions& definitions = index.definitions();
    std::map<ProcessId, Nanoseconds> starts;
    for (std::size_t i = 0; i < definitions.locations.size(); ++i) {
        const ColumnReader times = index.read(index[LaneId{static_cast<LocationId>(i)}].times);
        if (times.size() > 0) {
            Nanoseconds& start = starts.try_emplace(definitions.locations[i].process, phase.to).first->second;
            start = std::min(start, std::max(phase.from, Nanoseconds(times[0])));
        }
    }
    const auto startOf = [](const auto& entry) { return entry.second; };
    if (starts.empty())
        return {};
    const auto last = std::ranges::max_element(starts, {}, startOf);
    const Nanoseconds lag = last->second - std::ranges::min_element(starts, {}, startOf)->second;
    if (lag <= phase.length() / 20)
        return {};
    return Doubt{
        DoubtAbout::Ranks,
        fmt::format("The calls of {} begin {} after those of the first rank, so the first wait for it may come "
                    "from the start of its recording.",
                    definitions[last->first].name, formatDuration(lag))};
}

} // namespace

std::vector<std::string> diagnosisCaveats(const Trace& trace, const Filter& filter)
{
    const Definitions& definitions = trace.definitions();
    std::vector<std::string> caveats;
    for (Doubt& doubt : doubtsOf(definitions))
        caveats.push_back(std::move(doubt.text));
    if (filter.narrowsCalls())
        caveats.emplace_back("A filter hides some calls, so what they cost may be missed.");
    if (!filter.ranks.empty() && filter.ranks.size() < definitions.processes.size())
        caveats.emplace_back("Only the chosen ranks' own waiting is counted, not what they make others wait.");
    if (lacksCommunicationRecords(trace.index()))
        caveats.emplace_back(
            "The MPI calls come without records of messages or collectives, so waits cannot be found.");
    const auto isMpi = [](const Function& function) { return function.used && function.group == Group::Mpi; };
    if (definitions.kernels + definitions.copies + definitions.messages == 0
        && std::ranges::none_of(definitions.functions, isMpi))
        caveats.emplace_back("The trace has neither MPI calls nor GPU work, which are what the checks look at.");
    return caveats;
}

void addCaveats(const Trace& trace, TimeRange phase, std::span<Finding> findings)
{
    if (findings.empty())
        return;
    std::vector<Doubt> doubts = doubtsOf(trace.definitions());
    if (auto late = doubtOfLateStart(trace.index(), phase))
        doubts.push_back(std::move(*late));
    for (Finding& finding : findings) {
        const bool betweenRanks = finding.kind.starts_with("late-") || finding.kind == "exposed-communication";
        for (const Doubt& doubt : doubts) {
            if (doubt.about == DoubtAbout::Everything || betweenRanks == (doubt.about == DoubtAbout::Ranks))
                finding.caveat += (finding.caveat.empty() ? "" : " ") + doubt.text;
        }
    }
}

} // namespace warpline
