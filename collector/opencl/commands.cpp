#include "collector/opencl/commands.h"

#include "collector/core/module_support.h"
#include "collector/core/recorder.h"

#include <unistd.h>

#include <algorithm>
#include <cstdlib>
#include <deque>
#include <mutex>

namespace warpline::opencl {
namespace {

struct Commands {
    const pid_t process = getpid();
    std::mutex addedMutex; ///< Never held while OpenCL is called.
    std::vector<Command> added;
    std::atomic_flag collecting; ///< Not a lock to wait for: OpenCL may call the program back, and that calls us.
    std::deque<Command> waiting;
    std::size_t afterSweep = 0; ///< How many were waiting when all had last been looked at.
};

void collectAtExit();

Commands& commands()
{
    // By now the driver has registered its own handlers, so ours runs before them.
    static auto* all = (std::atexit(collectAtExit), new Commands);
    return *all;
}

/// A device stamps a command as queued at some instant of the call, which bounds the difference of the two clocks. That
/// is kept for as long as each command agrees with it, so it follows their drift.
std::optional<journal::GpuSpan> spanOf(const Command& command)
{
    std::array<std::int64_t, 3> times{};
    constexpr std::array stamps{CL_PROFILING_COMMAND_QUEUED, CL_PROFILING_COMMAND_START, CL_PROFILING_COMMAND_END};
    for (std::size_t i = 0; i < stamps.size(); ++i) {
        if (next.clGetEventProfilingInfo(command.event, stamps[i], sizeof times[i], &times[i], nullptr) != CL_SUCCESS)
            return std::nullopt;
    }
    const auto [queued, start, end] = times;
    if (start == 0 || end < start)
        return std::nullopt;
    const auto ours = [](std::uint64_t time) { return static_cast<std::int64_t>(time); };
    Queue& queue = *command.queue;
    const std::int64_t least = ours(command.callStart) - std::min(queued, start);
    const std::int64_t most = std::min(ours(command.callEnd) - queued, ours(collector::now()) - end);
    queue.toOurClock = std::max(least, std::min(queue.toOurClock.value_or(least), most));
    // A correction of the clock must not make one command overlap the next.
    const bool follows = queue.inOrder && start >= queue.lastEnd;
    const std::uint64_t from = std::max<std::uint64_t>(start + *queue.toOurClock, follows ? queue.busyUntil : 0);
    const std::uint64_t to = from + (end - start);
    if (end > queue.lastEnd) {
        queue.lastEnd = end;
        queue.busyUntil = to;
    }
    return journal::GpuSpan{from, to, queue.device, queue.number, command.correlation, 0, 0};
}

/// Returns whether it has ended.
bool collect(Command& command)
{
    cl_int status = CL_COMPLETE;
    next.clGetEventInfo(command.event, CL_EVENT_COMMAND_EXECUTION_STATUS, sizeof status, &status, nullptr);
    if (status > CL_COMPLETE)
        return false;
    if (const std::optional<journal::GpuSpan> span = spanOf(command); !span) {
        collector::note(journal::NoteKind::Dropped, "failed or untimed OpenCL commands");
    } else if (collector::recordsBetween(span->start, span->end)) {
        std::visit(
            [&](auto& record) {
                record.span = *span;
                collector::appendLate(record);
            },
            command.work);
    }
    next.clReleaseEvent(command.event);
    return true;
}

void collectAtExit()
{
    Commands& all = commands();
    if (all.process != getpid())
        return;
    collectCommands(SIZE_MAX);
    if (!all.collecting.test_and_set()) {
        if (!all.waiting.empty())
            collector::note(journal::NoteKind::Dropped, "OpenCL commands that never finished", all.waiting.size());
        all.collecting.clear();
    }
}

} // namespace

void addCommand(Command command)
{
    Commands& all = commands();
    const std::scoped_lock lock(all.addedMutex);
    all.added.push_back(std::move(command));
}

void collectCommands(std::size_t mostUnfinished)
{
    Commands& all = commands();
    if (all.collecting.test_and_set())
        return;
    collector::quietly([&] {
        {
            const std::scoped_lock lock(all.addedMutex);
            std::ranges::move(all.added, std::back_inserter(all.waiting));
            all.added.clear();
        }
        const bool sweeps = all.waiting.size() > 2 * all.afterSweep + 1024;
        if (sweeps)
            mostUnfinished = SIZE_MAX;
        for (std::size_t unfinished = 0; unfinished < std::min(all.waiting.size(), mostUnfinished);) {
            if (collect(all.waiting[unfinished]))
                all.waiting.erase(all.waiting.begin() + static_cast<std::ptrdiff_t>(unfinished));
            else
                ++unfinished;
        }
        all.afterSweep = sweeps ? all.waiting.size() : std::min(all.afterSweep, all.waiting.size());
    });
    all.collecting.clear();
}

} // namespace warpline::opencl
