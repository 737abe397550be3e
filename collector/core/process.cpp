#include "collector/core/process.h"

#include "collector/core/allocator.h"
#include "collector/core/functions.h"
#include "collector/core/recorder.h"
#include "collector/core/slow_path.h"
#include "collector/core/thread.h"

#include <sys/stat.h>
#include <sys/utsname.h>
#include <unistd.h>

#include <utility>

namespace warpline::collector {
namespace {

using namespace journal;

/// Past this the names are forgotten and get new ids, so that endless unique names take no memory.
constexpr std::size_t rememberedNameBytes = 16 << 20;
constexpr std::size_t longestName = 1 << 20;

/// GPU work, and so its name, is reported up to this long after the recording has ended.
constexpr std::uint64_t lateNames = 60'000'000'000;

std::uint64_t findClockDomain(const std::string& host)
{
    std::array<char, 64> timeNamespace{};
    [[maybe_unused]] const auto absent = readlink("/proc/self/ns/time", timeNamespace.data(), timeNamespace.size() - 1);
    return std::hash<std::string>{}(host + contentOfFile("/proc/sys/kernel/random/boot_id") + timeNamespace.data());
}

} // namespace

Process* Process::get()
{
    static Process* const process = [] {
        Settings settings = readSettings();
        return settings.journals.empty() ? nullptr : new Process(std::move(settings));
    }();
    return process;
}

Process::Process(Settings settings)
    : m_settings(std::move(settings))
    , m_windows(m_settings)
{
    utsname system{};
    uname(&system);
    m_host = system.nodename;
    m_clockDomain = findClockDomain(m_host);
    begin();
    pthread_atfork(nullptr, nullptr, afterFork);
}

void Process::begin()
{
    m_pid = getpid();
    m_parentPid = getppid();
    m_startTime = now();
    m_folder = m_settings.journals + "/" + m_host + "-" + std::to_string(m_pid) + "-" + std::to_string(realTimeNow());
}

/// The child opens its journal only when it needs one: most go straight on to exec.
void Process::afterFork()
{
    const SlowPath scope;
    resetAllocatorAfterFork();
    Process& self = *get();
    if (!self.m_mutex.try_lock())
        new (&self.m_ids) decltype(m_ids); // A thread that is gone may have left it half changed.
    new (&self.m_mutex) std::mutex;
    if (self.m_start) {
        self.m_forkedFrom = self.m_folder.substr(self.m_settings.journals.size() + 1);
        self.m_inheritedIds = self.m_nextId;
    }
    self.m_triedToOpen = false;
    self.m_start = nullptr;
    self.m_journal.abandon();
    self.m_at = self.m_end = nullptr;
    self.m_threads = 0;
    self.begin();
    self.m_windows.resetAfterFork();
    resetFunctionsAfterFork();
    resetThreadAfterFork();
}

bool Process::open()
{
    if (std::exchange(m_triedToOpen, true))
        return m_start != nullptr;
    const ProcessStart start{.head = headOf<ProcessStart>(m_pid),
                             .time = m_startTime,
                             .realTime = realTimeNow() - (now() - m_startTime),
                             .clockDomain = m_clockDomain,
                             .parentPid = m_parentPid,
                             .inheritedIds = m_inheritedIds,
                             .journals = 1};
    if (mkdir(m_folder.c_str(), 0777) != 0 || !write(&start, sizeof start, {})) {
        m_windows.stop();
        return false;
    }
    m_start = reinterpret_cast<ProcessStart*>(m_at - sizeof start);
    const auto describe = [&](ProcessFact fact, std::string_view text) {
        const ProcessText record{headOf<ProcessText>(fact, text.size()), text.size()};
        write(&record, sizeof record, text);
    };
    describe(ProcessFact::Host, m_host);
    describe(ProcessFact::Command, contentOfFile("/proc/self/cmdline").substr(0, 2048));
    describe(ProcessFact::ForkedFrom, m_forkedFrom);
    const Window window = m_windows.latest();
    write(&window, sizeof window, {});
    return true;
}

bool Process::write(const void* record, std::size_t bytes, std::string_view tail)
{
    Head head{};
    std::memcpy(&head, record, sizeof head);
    if (head.bytes() < bytes + tail.size())
        return false;
    if (static_cast<std::size_t>(m_end - m_at) < head.bytes()
        && !grow(m_journal, head.bytes(), Urgency::Owed, m_at, m_end))
        return false;
    std::memcpy(m_at + sizeof head, static_cast<const std::byte*>(record) + sizeof head, bytes - sizeof head);
    tail.copy(reinterpret_cast<char*>(m_at + bytes), tail.size());
    __atomic_store_n(reinterpret_cast<std::uint64_t*>(m_at), std::uint64_t{head.id} << 32 | head.tag, __ATOMIC_RELEASE);
    m_at += head.bytes();
    return true;
}

void Process::append(const void* record, std::size_t bytes, std::string_view tail)
{
    const std::scoped_lock lock(m_mutex);
    if (open())
        write(record, bytes, tail);
}

std::uint32_t Process::define(std::string_view name, const Region* region)
{
    name = name.substr(0, longestName);
    std::string key(name);
    key += region ? static_cast<char>(region->regionKind) : '\xFF';
    if (region && region->regionKind != RegionKind::Function && region->module != TextId::None)
        key += std::to_string(static_cast<std::uint32_t>(region->module)) + '+' + std::to_string(region->address);
    const std::scoped_lock lock(m_mutex);
    if (const auto known = m_ids.find(key); known != m_ids.end())
        return known->second;
    if (m_windows.isOver(std::max(now(), lateNames) - lateNames) || !open())
        return 0;

    const std::uint32_t id = region && m_settings.excludes(name) ? 0 : m_nextId++;
    if (!region) {
        const Text record{headOf<Text>(id, name.size()), name.size()};
        write(&record, sizeof record, name);
    } else if (id != 0) {
        const Region record{headOf<Region>(id, name.size()), region->regionKind, region->module, region->address,
                            name.size()};
        write(&record, sizeof record, name);
    }
    if ((m_idBytes += key.size() + 128) > rememberedNameBytes) {
        m_ids.clear();
        m_idBytes = 0;
    }
    m_ids.emplace(std::move(key), id);
    return id;
}

void Process::setProfiling(bool on)
{
    const std::scoped_lock lock(m_mutex);
    if (open() && m_windows.setProfiling(on)) {
        const Window window = m_windows.latest();
        write(&window, sizeof window, {});
    }
}

void Process::setEnding(Ending ending)
{
    if (static_cast<std::uint32_t>(getpid()) != m_pid)
        return;
    const std::scoped_lock lock(m_mutex);
    if (ending == Ending::Exec ? m_start != nullptr : open()) {
        m_start->endTime = ending == Ending::None ? 0 : now();
        m_start->ending = ending;
    }
}

} // namespace warpline::collector
