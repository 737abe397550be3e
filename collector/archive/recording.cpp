#include "collector/archive/recording.h"

#include "collector/archive/arrangement.h"
#include "collector/archive/journal_cuts.h"
#include "collector/archive/world_sizes.h"
#include "model/trace/errors.h"
#include "model/trace/names.h"

#include <tbb/concurrent_vector.h>
#include <tbb/parallel_for.h>

#include <fstream>
#include <sstream>

namespace warpline::archive {
namespace {

namespace fs = std::filesystem;
using namespace journal;
using DamagedFiles = tbb::concurrent_vector<std::string>;

/// A year: a later time is damage, and would stretch the trace until nothing in it can be seen.
constexpr std::uint64_t longestRun = 366 * 86'400 * std::uint64_t{1'000'000'000};

std::string shortNameOf(const fs::path& journal)
{
    return (journal.parent_path().filename() / journal.filename()).string();
}

void addProcessText(RecordedProcess& process, ProcessFact fact, std::string_view text)
{
    if (fact == ProcessFact::Host)
        process.host = validText(text);
    if (fact == ProcessFact::ForkedFrom)
        process.forkedFrom = text;
    std::istringstream words{std::string(fact == ProcessFact::Command ? text : "")};
    for (std::string word; std::getline(words, word, '\0');)
        process.command.push_back(word);
}

void addDefinition(RecordedProcess& process, RecordView record)
{
    const std::uint32_t id = record.head().id;
    switch (record.kind()) {
    case ProcessStart::kind:
        process.start = record.as<ProcessStart>();
        break;
    case ProcessText::kind:
        addProcessText(process, ProcessFact{id}, record.text<ProcessText>());
        break;
    case Text::kind:
        process.texts[TextId{id}] = record.text<Text>();
        break;
    case Region::kind: {
        const auto region = record.as<Region>();
        process.regions[RegionId{id}] = {record.text<Region>(), region.regionKind, region.module, region.address};
        break;
    }
    case Window::kind: {
        const auto window = record.as<Window>();
        while (!process.windows.empty() && process.windows.back().from >= window.from)
            process.windows.pop_back();
        process.windows.push_back({window.from, window.to});
        break;
    }
    case Rank::kind:
        process.rank = record.as<Rank>();
        break;
    case ClockOffset::kind:
        process.clock.offsets.push_back(record.as<ClockOffset>());
        break;
    case ChildKilled::kind:
        process.killedChildren.push_back(record.as<ChildKilled>());
        break;
    case CounterDefinition::kind:
        process.counters[TextId{id}] = record.as<CounterDefinition>();
        break;
    case NcclMember::kind:
        process.ncclMembers.push_back(record.as<NcclMember>());
        break;
    case ThreadName::kind:
        process.threadNames.try_emplace(id, record.text<ThreadName>());
        break;
    default:
        break;
    }
}

void readDefinitions(RecordedProcess& process, DamagedFiles& damaged)
{
    const fs::path path = process.folder / (std::string("0") + extension);
    if (fs::exists(path))
        process.definitions = JournalFile(path);
    process.definitions.forEach([&](RecordView record) { addDefinition(process, record); });
    if (areDefinitionsCut(process))
        damaged.push_back(shortNameOf(path));
    std::uint64_t alive = 0;
    if (std::ifstream(process.folder / aliveName, std::ios::binary).read(reinterpret_cast<char*>(&alive), sizeof alive))
        process.lastAlive = process.start.time + (std::max(alive, process.start.realTime) - process.start.realTime);
    for (std::uint64_t* time : {&process.lastAlive, &process.start.endTime, &process.start.stopTime}) {
        if (*time - process.start.time > longestRun)
            *time = 0;
    }
}

void inheritNames(RecordedProcess& child, const RecordedProcess& parent)
{
    const auto inherit = [&](auto& into, const auto& from) {
        for (const auto& entry : from) {
            if (static_cast<std::uint32_t>(entry.first) < child.start.inheritedIds)
                into.insert(entry);
        }
    };
    inherit(child.texts, parent.texts);
    inherit(child.regions, parent.regions);
}

bool isActivity(const RecordedProcess& process, RecordView event)
{
    if (event.kind() >= PathFrame::kind && event.kind() <= CounterReading::kind)
        return false;
    if (event.kind() != Enter::kind)
        return event.kind() == Mark::kind || event.kind() >= RangeBegin::kind;
    const auto region = process.regions.find(RegionId{event.head().id});
    return region != process.regions.end() && region->second.kind != RegionKind::Thread;
}

void readThread(const RecordedProcess& process, const fs::path& path, RecordedThread& thread, DamagedFiles& damaged)
{
    thread.journal = JournalFile(path);
    bool timely = true;
    Kind lastKind = 0;
    thread.journal.forEach([&](RecordView record) {
        lastKind = record.kind();
        thread.kinds.set(record.kind());
        if (record.kind() == ThreadStart::kind)
            thread.start = record.as<ThreadStart>();
        if (!isEvent(record.kind()))
            return;
        if (timeOf(record) > process.start.time + longestRun) {
            timely = false;
            return;
        }
        thread.last = std::max(thread.last, timeOf(record));
        thread.samples += record.kind() == SampledPath::kind;
        thread.active = thread.active || isActivity(process, record);
    });
    thread.end = thread.kinds[ThreadEnd::kind] ? thread.last : 0;
    if (!timely || isCut(thread.journal, process.start, lastKind))
        damaged.push_back(shortNameOf(path));
}

void readThreads(RecordedProcess& process, DamagedFiles& damaged)
{
    const std::vector<fs::path> paths = threadJournalsIn(process.folder);
    process.threads.resize(paths.size());
    tbb::parallel_for(std::size_t{0}, paths.size(),
                      [&](std::size_t i) { readThread(process, paths[i], process.threads[i], damaged); });
    if (lacksThreadJournals(process))
        damaged.push_back(process.folder.filename().string() + " (a journal is empty or missing)");
    std::erase_if(process.threads, [](const RecordedThread& thread) { return thread.kinds.none(); });
    const std::uint32_t pid = process.start.head.id;
    if (std::ranges::none_of(process.threads,
                             [&](const RecordedThread& thread) { return thread.start.head.id == pid; }))
        process.threads.push_back({.start = {headOf<ThreadStart>(pid), process.start.time}});
    std::ranges::sort(process.threads, {}, [&](const RecordedThread& thread) {
        return std::tuple(thread.start.head.id != pid, thread.start.creation - 1, thread.start.time);
    });
}

} // namespace

std::string_view RecordedProcess::text(TextId id) const
{
    const auto found = texts.find(id);
    return found == texts.end() ? std::string_view() : found->second;
}

const Interval* RecordedProcess::windowAt(std::uint64_t time) const
{
    const auto window = std::ranges::lower_bound(windows, time, {}, &Interval::to);
    return window != windows.end() && window->from <= time ? &*window : nullptr;
}

bool RecordedProcess::isPartial() const
{
    return windows.size() != 1 || windows[0].from > start.time || windows[0].to < end;
}

Recording readRecording(const fs::path& journals, const std::stop_token& stop)
try {
    std::vector<RecordedProcess> all;
    for (const auto& entry : fs::directory_iterator(journals)) {
        if (entry.is_directory())
            all.emplace_back().folder = entry.path();
    }
    DamagedFiles damaged;
    tbb::parallel_for(std::size_t{0}, all.size(), [&](std::size_t i) { readDefinitions(all[i], damaged); });
    std::erase_if(all, [](const RecordedProcess& process) { return process.start.head.tag == 0; });
    std::ranges::sort(all, {}, [](const RecordedProcess& process) { return process.start.realTime; });

    std::unordered_map<std::string, const RecordedProcess*> byFolder;
    for (RecordedProcess& process : all) {
        if (const auto parent = byFolder.find(process.forkedFrom); parent != byFolder.end())
            inheritNames(process, *parent->second);
        byFolder[process.folder.filename()] = &process;
    }
    tbb::parallel_for(std::size_t{0}, all.size(), [&](std::size_t i) {
        throwIfStopped(stop);
        readThreads(all[i], damaged);
    });

    Recording recording{.damagedFiles = {damaged.begin(), damaged.end()}};
    checkWorldSizes(all, recording);
    std::ranges::sort(recording.damagedFiles);
    arrangeProcesses(std::move(all), recording);
    return recording;
} catch (const fs::filesystem_error& error) {
    throw Error(error.path1().string() + ": " + error.code().message());
}

} // namespace warpline::archive
