#include "collector/core/thread.h"

#include "collector/core/process.h"
#include "collector/core/slow_path.h"

#include <sys/prctl.h>
#include <unistd.h>

namespace warpline::collector {
namespace {

using namespace journal;

/// Other destructors of the thread may record after this one; they open the journal again, and it runs again.
void endThread(void* /*unused*/)
{
    if (hasObservers)
        endObserving();
    guarded([] {
        ThreadState& thread = threadState;
        thread.watched = true;
        if (thread.writer.serial != 0) {
            popCallsTo(0, now());
            if (prepareRoom(sizeof(ThreadEnd)))
                storeRecord(threadCursor.at, ThreadEnd{headOf<ThreadEnd>(), now()});
            std::array<char, 17> name{};
            prctl(PR_GET_NAME, name.data());
            const std::string_view text(name.data());
            if (contentOfFile("/proc/self/comm") != std::string(text) + "\n") {
                const ThreadName record{headOf<ThreadName>(gettid(), text.size()), text.size()};
                Process::get()->append(&record, sizeof record, text);
            }
            thread.writer.release(Process::get()->folder(), threadCursor.at, threadCursor.end);
        }
        std::free(thread.calls);
        thread.calls = nullptr;
        thread.depth = thread.capacity = 0;
        thread.watched = false;
    });
}

bool makeRoomInThread(Process& process, std::size_t bytes, Urgency urgency, std::uint64_t time)
{
    ThreadCursor& cursor = threadCursor;
    ThreadState& thread = threadState;
    if (static_cast<std::size_t>(cursor.end - cursor.at) >= bytes)
        return true;
    const SlowPath scope;
    const bool first = thread.writer.size == 0;
    try {
        if (!process.extend(thread.writer, bytes + sizeof(ThreadStart), urgency, cursor.at, cursor.end))
            return false;
    } catch (const std::bad_alloc&) {
        return false;
    }
    watchThreadEnd();
    if (first) {
        thread.start.head = headOf<ThreadStart>(gettid());
        if (thread.start.time == 0)
            thread.start.time = gettid() == getpid() ? process.startTime() : time;
        storeRecord(cursor.at, thread.start);
    }
    return true;
}

/// The first use reads the settings, which is a slow path; later ones must stay cheap, for events outside a window.
Process* processOfThread()
{
    static std::atomic<bool> known;
    if (known.load(std::memory_order_acquire))
        return Process::get();
    const SlowPath scope;
    Process* process = Process::get();
    known = true;
    return process;
}

} // namespace

__thread ThreadCursor threadCursor;
__thread ThreadState threadState;

void watchThreadEnd()
{
    static pthread_key_t key;
    static const bool hasKey = pthread_key_create(&key, endThread) == 0;
    if (hasKey && !threadState.watched)
        threadState.watched = pthread_setspecific(key, &key) == 0;
}

bool prepareEvent(std::uint64_t time, std::size_t bytes)
{
    Process* process = processOfThread();
    if (!process)
        return false;
    ThreadCursor& cursor = threadCursor;
    ThreadState& thread = threadState;
    cursor.windowEnd = 0;
    cursor.seenChanges = windowChanges;
    const Window window = process->windows().latest();
    if (time < window.from || time >= window.to)
        return false;
    const std::uint32_t missed = thread.window1 == window.from + 1 ? 0 : thread.depth;
    if (!makeRoomInThread(*process, bytes + missed * sizeof(Enter), Urgency::Event, time))
        return false;
    const std::uint64_t since = std::max(window.from, process->startTime());
    for (const OpenCall* call = thread.calls; call != thread.calls + missed; ++call) {
        if (call->region != RegionId::None)
            storeRecord(cursor.at, Enter{headOf<Enter>(call->region), since});
    }
    thread.window1 = window.from + 1;
    cursor.windowEnd = window.to;
    return true;
}

bool prepareRoom(std::size_t bytes)
{
    Process* process = processOfThread();
    return process && makeRoomInThread(*process, bytes, Urgency::Owed, now());
}

bool growCallStack()
{
    const SlowPath scope;
    ThreadState& thread = threadState;
    const std::uint32_t capacity = std::max(thread.capacity * 2, 24U);
    void* calls = std::realloc(thread.calls, capacity * sizeof(OpenCall));
    if (!calls)
        return false;
    thread.calls = static_cast<OpenCall*>(calls);
    thread.capacity = capacity;
    watchThreadEnd();
    return true;
}

void startThread(std::uint32_t creation, TextId routine)
{
    guarded([&] {
        ThreadStart& start = threadState.start;
        start = {start.head, start.time != 0 ? start.time : now(), creation, routine};
        // A signal handler can record on a new thread before this runs.
        if (threadState.writer.size != 0 && prepareRoom(sizeof start))
            storeRecord(threadCursor.at, start);
        if (routine != TextId::None && !Process::get()->windows().isOver(start.time))
            makeRoomInThread(*Process::get(), 1, Urgency::Event, 0);
    });
}

void resetThreadAfterFork()
{
    threadState.writer.abandon();
    threadState.window1 = 0;
    threadState.start = {};
    threadCursor.at = threadCursor.end = nullptr;
    threadCursor.windowEnd = 0;
}

} // namespace warpline::collector
