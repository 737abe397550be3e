#include "collector/launch/heartbeat.h"

#include "collector/journal/format.h"
#include "collector/launch/system.h"
#include "model/trace/ids.h"

#include <fcntl.h>
#include <fmt/format.h>
#include <re2/re2.h>
#include <unistd.h>

#include <map>

namespace warpline::launch {
namespace {

/// The folders named HOST-PID-UNIQUE, with their pids.
std::map<std::string, pid_t> localProcesses(const std::filesystem::path& journals)
{
    static const RE2 form = [] {
        std::array<char, 256> host{};
        gethostname(host.data(), host.size() - 1);
        return RE2::QuoteMeta(host.data()) + R"(-(\d+)-[^-]+)";
    }();
    std::map<std::string, pid_t> processes;
    std::error_code error;
    for (std::filesystem::directory_iterator entry(journals, error), end; entry != end; entry.increment(error)) {
        const std::string name = entry->path().filename();
        if (pid_t pid = 0; RE2::FullMatch(name, form, &pid))
            processes[name] = pid;
    }
    return processes;
}

void noteAlive(const std::filesystem::path& process)
{
    const std::int64_t now = Nanoseconds(std::chrono::system_clock::now().time_since_epoch()).count();
    // Written in place, so that a kill never leaves it empty.
    const int file = open((process / journal::aliveName).c_str(), O_WRONLY | O_CREAT | O_CLOEXEC, 0666);
    if (file >= 0) {
        [[maybe_unused]] const auto written = write(file, &now, sizeof now);
        close(file);
    }
}

} // namespace

Heartbeat::Heartbeat(std::filesystem::path journals)
    : m_journals(std::move(journals))
{
}

int Heartbeat::beat()
{
    std::set<pid_t> living;
    for (const auto& [name, pid] : localProcesses(m_journals)) {
        if (m_ended.contains(name))
            continue;
        if (!isRunning(pid)) {
            m_ended.insert(name);
            continue;
        }
        living.insert(pid);
        noteAlive(m_journals / name);
    }
    return static_cast<int>(living.size());
}

void Heartbeat::noteEnd(pid_t ended) const
{
    for (const auto& [name, pid] : localProcesses(m_journals)) {
        if (pid == ended)
            noteAlive(m_journals / name);
    }
}

bool hasLivingWriter(const std::filesystem::path& journals)
{
    for (const auto& [name, pid] : localProcesses(journals)) {
        if (textOf(fmt::format("/proc/{}/maps", pid)).find(name) != std::string::npos)
            return true;
    }
    return false;
}

} // namespace warpline::launch
