// What the library of an interface needs to record: the clock, names and the journals. libwarpline-core.so has it.
//
// Everything here may be called from any thread at any time, also before main and after exit. Nothing throws, prints
// or changes errno. When the process is not being recorded, or the disk is full, it all does nothing.
#pragma once

#include "collector/core/observers.h"
#include "collector/core/thread_cursor.h"
#include "collector/journal/host_records.h"
#include "collector/journal/module_records.h"

#include <ctime>
#include <span>
#include <string_view>

#pragma GCC visibility push(default)
namespace warpline::collector {

inline std::uint64_t now()
{
    timespec time{};
    clock_gettime(CLOCK_MONOTONIC, &time);
    return time.tv_sec * std::uint64_t{1'000'000'000} + time.tv_nsec;
}

/// CLOCK_REALTIME, in ns.
std::uint64_t realTimeNow();

/// Whether this process is being recorded and the user has not turned `interface` off.
bool wants(std::string_view interface);

/// DIR/journals, which all processes of the recording share.
std::string_view journalsFolder();

/// As in journal::ProcessStart.
std::uint64_t clockDomain();

/// These take a lock and a hash lookup, so keep the id where you can. Ids stay good in a forked child.
journal::TextId defineText(std::string_view text);
/// None if the user's filter excludes the name.
journal::RegionId defineRegion(std::string_view name, journal::RegionKind kind);
/// A construct of the program, such as a parallel region, told apart from others of its name by the instruction at
/// `code`. The archive appends its place to the name: " @solver.c:12".
journal::RegionId defineConstruct(std::string_view name, journal::RegionKind kind, const void* code);
journal::TextId defineCounter(std::string_view name, std::string_view unit, journal::CounterKind kind);

/// Where an instruction lies. Safe in a signal handler, with glibc 2.35 or later.
struct CodePlace {
    journal::TextId module; ///< None if the code is in no file.
    std::uint64_t address; ///< In the module.
};
CodePlace placeOf(const void* code);

/// Writes the symbol of the function that starts there, or else "libm.so.6+0x1a20". Returns the length.
std::size_t nameFunction(const void* start, std::span<char> name);

/// Rises when a library is unloaded. What was known about an address may then be wrong.
extern std::atomic<std::uint32_t> libraryUnloads;

/// Whether the user wants no more calls of something that took `time` for `calls`, which throttleCalls() gives.
/// That is 0 if nothing is throttled.
std::uint64_t throttleCalls();
bool isTiny(std::uint64_t calls, std::uint64_t time);

void note(journal::NoteKind kind, std::string_view text, std::uint64_t count = 1);
void nameThread(std::uint32_t tid, std::string_view name);

/// Appends to the process's own journal, under a lock. The head's length covers the tail.
void appendDefinition(const void* record, std::size_t bytes, std::string_view tail);

template <class Record>
void appendDefinition(const Record& record, std::string_view tail = {})
{
    appendDefinition(&record, sizeof record, tail);
}

/// Calls on a thread must nest. A region of None is passed over.
void enter(journal::RegionId region, std::uint64_t time);
void leave(journal::RegionId region, std::uint64_t time);
void leaveWithTeam(journal::RegionId region, const journal::TeamWait& wait);

/// Adds a detail to the call that this thread entered last, at `time`. Not for a call whose region is None.
void describeCall(journal::TextId name, std::uint64_t time, std::uint64_t number);
void describeCall(journal::TextId name, std::uint64_t time, journal::TextId text);

/// Appends to this thread's journal if recording is on at `record.time`, which is no earlier than the thread's last.
/// Returns whether it did.
template <class Record>
bool appendEvent(const Record& record)
{
    return appendToThread(
        record, [&](ThreadCursor& cursor) { return cursor.isCurrent(record.time); },
        [&] { return prepareEvent(record.time, sizeof record); });
}

/// Appends to this thread's journal what another thread or a device did earlier, in any order.
template <class Record>
bool appendLate(const Record& record)
{
    return appendToThread(
        record, [](ThreadCursor&) { return true; }, [] { return prepareRoom(sizeof(Record)); });
}

/// Whether recording is on at some instant from `from` to `to`, which may lie in the past. Takes a lock only if the
/// program has called setProfiling().
bool recordsBetween(std::uint64_t from, std::uint64_t to);

/// Whether nothing will ever be recorded after `time`: the duration is over, or the journals are full.
bool isOver(std::uint64_t time);

/// cudaProfilerStart and cudaProfilerStop. Ignored unless the user asked for that range.
void setProfiling(bool on);

/// While one lives, this thread records no calls, and the threads that it starts are not the program's.
class OwnWork {
public:
    OwnWork();
    ~OwnWork();
    OwnWork(const OwnWork&) = delete;
    OwnWork& operator=(const OwnWork&) = delete;
};

} // namespace warpline::collector
#pragma GCC visibility pop
