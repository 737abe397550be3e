#include "collector/launch/closing.h"

#include "collector/launch/converter.h"
#include "collector/launch/heartbeat.h"
#include "collector/launch/interfaces.h"
#include "collector/launch/system.h"
#include "model/report/units.h"
#include "model/trace/errors.h"
#include "model/values/format.h"

#include <fmt/format.h>
#include <re2/re2.h>

#include <csignal>
#include <thread>

namespace warpline::launch {
namespace {

using namespace std::chrono_literals;

std::string openingCommand(const std::filesystem::path& folder)
{
    // A bare name could be taken for a command or an option.
    static const RE2 ambiguous("-.*|info|stats|render|record|analyze|compare|convert|serve");
    std::string word = RE2::FullMatch(folder.string(), ambiguous) ? "." / folder : folder;
    if (RE2::FullMatch(word, R"([\w./+,:=@%-]+)"))
        return "warpline " + word;
    RE2::GlobalReplace(&word, "'", R"('\\'')");
    return fmt::format("warpline '{}'", word);
}

/// A launcher that is interrupted can end a moment before its ranks.
int survivorsAfterGrace(const std::filesystem::path& journals)
{
    Heartbeat heartbeat(journals);
    for (int round = 0; round < 20 && heartbeat.beat() > 0; ++round)
        std::this_thread::sleep_for(50ms);
    return heartbeat.beat();
}

/// Ctrl+C cancels only after the user has been told so: earlier ones were meant for the program.
archive::RecordingSummary convertInterruptibly(const Settings& settings, const OutputFolder& folder)
{
    const auto interrupted = [] {
        sigset_t interrupt;
        sigemptyset(&interrupt);
        sigaddset(&interrupt, SIGINT);
        constexpr timespec noWait{};
        return sigtimedwait(&interrupt, nullptr, &noWait) == SIGINT;
    };
    const auto patience = std::chrono::steady_clock::now() + 3s;
    bool told = false;
    return convertApart(folder.journals(), [&] {
        if (!told && !settings.quiet && !folder.job().isShared() && std::chrono::steady_clock::now() > patience) {
            interrupted();
            tell("Writing the trace. Ctrl+C leaves that until it is opened.");
            told = true;
        }
        return told && interrupted();
    });
}

std::string contentsSentence(const archive::RecordingSummary& summary)
{
    std::vector<std::string> parts;
    const auto add = [&](std::uint64_t count, const char* one, const char* many) {
        if (count > 0)
            parts.push_back(fmt::format("{} {}", formatCount(count), count == 1 ? one : many));
    };
    add(summary.ranks, "rank", "ranks");
    add(summary.processes == summary.ranks ? 0 : summary.processes, "process", "processes");
    add(summary.threads, "thread", "threads");
    add(summary.streams, "GPU stream", "GPU streams");
    add(summary.events, "event", "events");
    add(summary.messages, "message", "messages");
    add(summary.kernels, "kernel", "kernels");
    add(summary.copies, "copy", "copies");
    return fmt::format("Recorded {}: {}.", formatDuration(static_cast<double>(summary.durationNs)),
                       fmt::join(parts, ", "));
}

void addUnavailableInterfaces(const Settings& settings, const archive::RecordingSummary& summary,
                              std::vector<std::string>& notes)
{
    for (const Interface& interface : allInterfaces()) {
        if (!isRecorded(interface, settings) || !(interface.common || interface.option))
            continue;
        // The GPUs may have been another host's.
        if (std::string_view(interface.needs ? interface.needs : interface.name) == "cuda" && summary.streams > 0)
            continue;
        if (const Availability found = availabilityOf(interface, settings.libraries); !found.available)
            notes.push_back(fmt::format("{} were not recorded: {}.", interface.description, found.detail));
    }
}

} // namespace

void closeRecording(const Settings& settings, OutputFolder& folder, std::vector<std::string> notes)
{
    if (const int survivors = survivorsAfterGrace(folder.journals()))
        notes.push_back(
            fmt::format("The trace ends with the command, which left {} of its processes running.", survivors));

    archive::RecordingSummary summary;
    try {
        summary = convertInterruptibly(settings, folder);
    } catch (const std::exception& error) {
        tell(fmt::format("The archive was not written: {}", error.what()));
        tell(fmt::format("The journals are kept, and the folder still opens: {}", openingCommand(folder.path())));
        return;
    }

    try {
        if (!settings.keepJournals)
            folder.removeJournals();
    } catch (const std::filesystem::filesystem_error& error) {
        notes.push_back(fmt::format("Cannot remove {}: {}.", folder.journals().string(), error.code().message()));
    }

    const bool written = summary.processes > 0;
    if (settings.quiet && written)
        return;
    tell(written ? contentsSentence(summary) : "Nothing was recorded, so no trace was written.");
    notes.insert(notes.end(), summary.notes.begin(), summary.notes.end());
    if (written)
        addUnavailableInterfaces(settings, summary, notes);
    if (written && isRecorded(findInterface("values"), settings)) {
        notes.emplace_back(exists(folder.path() / values::folderName)
                               ? "Values were saved. Compare two such runs with: warpline compare BASE NEW --values"
                               : "No values were saved: the program made no check, copy to the host or OpenACC region "
                                 "that was asked for.");
    }
    for (const std::string& note : notes)
        tell(note);
    if (written)
        tell("Open it with: " + openingCommand(folder.path()));
}

} // namespace warpline::launch
