// The recorded process: its folder, its own journal, and what limits the growth of all its journals.
//
// All of this runs inside a SlowPath.
#pragma once

#include "collector/core/journal_writer.h"
#include "collector/core/settings.h"
#include "collector/core/windows.h"
#include "collector/journal/host_records.h"

#include <atomic>
#include <mutex>
#include <unordered_map>

namespace warpline::collector {

/// Whether a record still has to be written once the size cap has stopped the recording.
enum class Urgency : std::uint8_t { Event, Owed };

class Process {
public:
    /// Null if this process is not being recorded. It is never destroyed: threads outlive exit().
    static Process* get();

    const Settings& settings() const { return m_settings; }
    Windows& windows() { return m_windows; }
    std::uint64_t clockDomain() const { return m_clockDomain; }
    std::uint64_t startTime() const { return m_startTime; }
    const std::string& folder() const { return m_folder; }

    /// Makes room for `bytes` in a thread's journal, or stops the recording.
    bool extend(JournalWriter& writer, std::size_t bytes, Urgency urgency, std::byte*& at, std::byte*& end);

    void append(const void* record, std::size_t bytes, std::string_view tail);

    /// The id of a text, or of the region that `region` describes.
    std::uint32_t define(std::string_view name, const journal::Region* region);

    void setProfiling(bool on);

    /// Does nothing in the child of a vfork, which shares our memory.
    void setEnding(journal::Ending ending);

private:
    explicit Process(Settings settings);

    static void afterFork();
    void begin();
    bool open();
    bool grow(JournalWriter& writer, std::size_t bytes, Urgency urgency, std::byte*& at, std::byte*& end);
    bool write(const void* record, std::size_t bytes, std::string_view tail);
    journal::StopCause limitOn(std::uint64_t growth);
    void stop(journal::StopCause cause, int error);

    const Settings m_settings;
    std::string m_host;
    std::uint64_t m_clockDomain = 0;
    std::atomic<std::uint64_t>* m_hostBytes = nullptr; ///< Shared by the processes of this host.
    Windows m_windows;

    std::mutex m_mutex;
    std::uint32_t m_pid = 0;
    std::uint32_t m_parentPid = 0;
    std::uint64_t m_startTime = 0;
    std::string m_folder;
    std::string m_forkedFrom;
    std::uint32_t m_inheritedIds = 0;
    bool m_triedToOpen = false;
    journal::ProcessStart* m_start = nullptr;
    JournalWriter m_journal{};
    std::byte* m_at = nullptr;
    std::byte* m_end = nullptr;
    std::atomic<std::uint32_t> m_threads = 0;

    std::uint32_t m_nextId = 1;
    std::unordered_map<std::string, std::uint32_t> m_ids;
    std::size_t m_idBytes = 0;
};

} // namespace warpline::collector
