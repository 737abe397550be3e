#include "collector/archive/losses.h"

#include "model/export/otf2_writer.h"
#include "model/report/units.h"
#include "model/trace/names.h"

#include <fmt/format.h>

namespace warpline::archive {
namespace {

using namespace journal;

std::string listOf(const std::vector<std::string>& items)
{
    constexpr std::size_t most = 6;
    const std::string list
        = fmt::to_string(fmt::join(items.begin(), items.begin() + std::min(most, items.size()), ", "));
    return items.size() > most ? fmt::format("{} and {} more", list, items.size() - most) : list;
}

void addNotes(const Recording& recording, std::vector<Problem>& losses)
{
    std::map<std::pair<NoteKind, std::string>, std::uint64_t> notes;
    for (const auto* processes : {&recording.processes, &recording.silent}) {
        for (const RecordedProcess& process : *processes) {
            process.definitions.forEach([&](RecordView record) {
                if (record.kind() == Note::kind)
                    notes[{NoteKind{record.head().id}, validText(record.text<Note>().substr(0, 2000))}]
                        += record.as<Note>().count;
            });
        }
    }
    std::vector<std::string> throttled;
    std::vector<std::string> dropped;
    std::uint64_t droppedCount = 0;
    for (const auto& [note, count] : notes) {
        if (note.first == NoteKind::Throttled) {
            throttled.push_back(shortened(demangled(note.second)));
        } else if (note.first == NoteKind::Dropped && count > 0) {
            dropped.push_back(fmt::format("{} {}", count, note.second));
            droppedCount += count;
        } else if (note.first == NoteKind::Unavailable && losses.size() < 20) {
            losses.push_back({ProblemKind::NotRecorded, 1, note.second + (note.second.ends_with('.') ? "" : ".")});
        }
    }
    if (!dropped.empty())
        losses.push_back({ProblemKind::DroppedRecords, droppedCount, fmt::format("Lost: {}.", listOf(dropped))});
    if (!throttled.empty()) {
        losses.push_back(
            {ProblemKind::ThrottledFunction, throttled.size(),
             fmt::format("Later calls of these tiny functions were left out: {}. --no-throttle keeps them.",
                         listOf(throttled))});
    }
}

void addStops(const Recording& recording, std::vector<Problem>& losses)
{
    std::map<StopCause, std::vector<const RecordedProcess*>> stopped;
    for (const RecordedProcess& process : recording.processes) {
        if (process.start.stopTime != 0)
            stopped[process.start.stopCause].push_back(&process);
    }
    for (const auto& [cause, processes] : stopped) {
        const ProcessStart& first = processes.front()->start;
        std::string why = fmt::format("a journal could not be written ({})",
                                      std::generic_category().message(static_cast<int>(first.stopError)));
        if (cause == StopCause::SizeCap || cause == StopCause::DiskFull)
            why = cause == StopCause::SizeCap ? "it reached the size cap" : "the disk is full";
        std::vector<std::string> names;
        std::ranges::transform(processes, std::back_inserter(names), &RecordedProcess::name);
        losses.push_back({ProblemKind::RecordingStopped, processes.size(),
                          fmt::format("The recording of {} stopped after {}, because {}. The program ran on.",
                                      listOf(names), formatDuration(Nanoseconds(first.stopTime - first.time)), why)});
    }
}

void addAbsences(const Recording& recording, std::span<const ProcessOutcome> outcomes, std::vector<Problem>& losses)
{
    std::vector<std::string> interrupted;
    std::vector<std::string> absent;
    for (std::size_t i = 0; i < outcomes.size(); ++i) {
        const RecordedProcess& process = recording.processes[i];
        const RecordedRegion* call = outcomes[i].lastCall;
        if (process.folder.empty())
            absent.push_back(process.name);
        else if (process.interrupted || isMpi(call)) // MPI ends an aborted process by calling exit.
            interrupted.push_back(process.name
                                  + (call ? " in " + shortened(demangled(validText(call->name))).substr(0, 100) : ""));
    }
    if (!interrupted.empty())
        losses.push_back({ProblemKind::InterruptedProcess, interrupted.size(),
                          fmt::format("Did not finish: {}.", listOf(interrupted))});
    if (!absent.empty()) {
        losses.push_back(
            {ProblemKind::NotRecorded, absent.size(),
             fmt::format(
                 "No journal came from {}. Every host needs Warpline and the recording's folder at the same paths.",
                 listOf(absent))});
    }
    if (recording.ranksWithoutRows > 0) {
        losses.push_back({ProblemKind::NotRecorded, recording.ranksWithoutRows,
                          fmt::format("No journal came from {} MPI ranks, and the limit is {}. The others are shown as "
                                      "plain processes, without messages. Copy the journals of every host.",
                                      formatCount(recording.ranksWithoutRows), formatCount(mostAbsentRanks))});
    }
    if (std::ranges::all_of(recording.processes, [](const RecordedProcess& process) {
            return process.windows.empty() && process.start.stopTime == 0;
        })) {
        losses.push_back(
            {ProblemKind::NotRecorded, 1,
             "The recording never came on: the program ended within the delay, or did not call cudaProfilerStart."});
    }
}

} // namespace

std::vector<Problem> describeLosses(const Recording& recording, std::span<const ProcessOutcome> outcomes)
{
    std::vector<Problem> losses;
    addNotes(recording, losses);
    addStops(recording, losses);
    addAbsences(recording, outcomes, losses);
    if (const auto& damaged = recording.damagedFiles; !damaged.empty())
        losses.push_back({ProblemKind::DamagedJournal, damaged.size(),
                          fmt::format("Damaged journals: {}.", validText(listOf(damaged)))});
    return losses;
}

} // namespace warpline::archive
