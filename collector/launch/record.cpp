#include "collector/launch/record.h"

#include "collector/launch/child.h"
#include "collector/launch/closing.h"
#include "collector/launch/heartbeat.h"
#include "collector/launch/interfaces.h"
#include "collector/launch/system.h"
#include "model/trace/environment.h"

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <thread>

namespace warpline::launch {
namespace {

/// When one rank fails, a launcher kills the process groups of all, MPICH's without warning. So a rank leaves its
/// closing work to a process in a session of its own, which does it once we say so or die.
class DetachedCloser {
public:
    DetachedCloser(pid_t program, std::function<void()> work)
        : m_work(std::move(work))
    {
        if (pipe2(m_pipe.data(), O_CLOEXEC) != 0 || (m_pid = fork()) != 0)
            return;
        setsid();
        close(m_pipe[1]);
        // A launcher learns that a rank has died from this descriptor's closing.
        if (const std::string pmi = environmentValue("PMI_FD"); !pmi.empty())
            close(std::atoi(pmi.c_str()));
        char byte = 0;
        if (read(m_pipe[0], &byte, 1) != 1) {
            while (isRunning(program))
                std::this_thread::sleep_for(std::chrono::milliseconds(50));
        }
        m_work();
        _exit(0);
    }

    void run()
    {
        if (m_pid > 0 && write(m_pipe[1], "", 1) == 1)
            waitpid(m_pid, nullptr, 0);
        else
            m_work();
    }

private:
    std::function<void()> m_work;
    std::array<int, 2> m_pipe{};
    pid_t m_pid = -1;
};

/// Each rank beats for its whole host, so those of a large job take turns.
int ticksBetweenBeats(const Job& job)
{
    return job.rank == 0 ? 1 : std::clamp(job.size / 8, 1, 10);
}

/// Returns the command's wait status.
int runAndClose(const Settings& settings, const Program& program, const HeldSignals& signals)
{
    OutputFolder folder(settings, program.name, currentJob());
    std::optional<Injection> injection;
    std::optional<Child> child;
    try {
        child.emplace(injection.emplace(settings, program, folder), signals);
    } catch (const std::exception&) {
        if (folder.leave())
            folder.removeJournals();
        throw;
    }

    const auto closeIfLast = [&] {
        if (folder.leave()) {
            closeRecording(settings, folder, injection->notes);
            folder.announceClosed();
        }
    };
    std::optional<DetachedCloser> closer;
    if (folder.job().isShared())
        closer.emplace(child->pid(), closeIfLast);

    Heartbeat heartbeat(folder.journals());
    int ticks = folder.job().rank;
    const int status = child->wait([&] {
        if (++ticks % ticksBetweenBeats(folder.job()) == 0)
            heartbeat.beat();
    });
    if (WIFSIGNALED(status))
        heartbeat.noteEnd(child->pid());
    const bool terminated = child->wasTerminated();
    child.reset();
    if (closer)
        closer->run();
    else
        closeIfLast();
    // Open MPI gives the ranks of a failed job a second after SIGTERM, but only until the first of them exits.
    if (closer && terminated)
        folder.awaitClosed();
    return status;
}

} // namespace

int record(const Settings& settings)
{
    if (const auto core = settings.libraries / coreLibrary; !exists(core))
        throw Error(fmt::format("Cannot record: {} is missing. Build or install Warpline again.", core.string()));
    try {
        const Program program = inspectProgram(settings.command);
        return endLike(runAndClose(settings, program, HeldSignals()));
    } catch (const CannotStart& failure) {
        tell(failure.what());
        return failure.status;
    }
}

} // namespace warpline::launch
