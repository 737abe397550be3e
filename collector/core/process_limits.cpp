// Process: the growth of journals, and the limits that end it.
#include "collector/core/disk_room.h"
#include "collector/core/process.h"
#include "collector/core/recorder.h"

#include <fcntl.h>
#include <sys/mman.h>
#include <sys/statvfs.h>
#include <unistd.h>

#include <cerrno>

namespace warpline::collector {
namespace {

constexpr std::uint64_t largestGrowth = 1 << 20;

std::atomic<std::uint64_t>* mapSharedCounter(const std::string& path)
{
    const int file = open(path.c_str(), O_RDWR | O_CREAT | O_CLOEXEC, 0666);
    if (file < 0)
        return nullptr;
    void* memory
        = posix_fallocate(file, 0, 8) == 0 ? mmap(nullptr, 8, PROT_READ | PROT_WRITE, MAP_SHARED, file, 0) : MAP_FAILED;
    close(file);
    return memory == MAP_FAILED ? nullptr : static_cast<std::atomic<std::uint64_t>*>(memory);
}

} // namespace

bool Process::extend(JournalWriter& writer, std::size_t bytes, Urgency urgency, std::byte*& at, std::byte*& end)
{
    if (writer.serial == 0) {
        const std::scoped_lock lock(m_mutex);
        if (!open())
            return false;
        writer.serial = ++m_threads;
    }
    const bool first = writer.size == 0;
    if (!grow(writer, bytes, urgency, at, end))
        return false;
    // Counted once it has its header, so that no kill leaves fewer journals than the count.
    if (first)
        ++std::atomic_ref(m_start->journals);
    return true;
}

bool Process::grow(JournalWriter& writer, std::size_t bytes, Urgency urgency, std::byte*& at, std::byte*& end)
{
    const std::uint64_t step = m_settings.maxBytes ? std::min(largestGrowth, m_settings.maxBytes / 64) : largestGrowth;
    const std::uint64_t growth = writer.growthFor(bytes, step);
    // A process's first page is always granted: it is where the cause of a stop is kept.
    if (const auto cause = m_start ? limitOn(growth) : journal::StopCause::None; cause != journal::StopCause::None) {
        stop(cause, 0);
        if (urgency == Urgency::Event)
            return false;
    }
    const int error = writer.extend(m_folder, growth, at, end);
    if (error != 0)
        stop(error == ENOSPC || error == EDQUOT ? journal::StopCause::DiskFull : journal::StopCause::FileError, error);
    else if (!m_start && !m_hostBytes && m_settings.maxBytes != 0)
        m_hostBytes = mapSharedCounter(m_settings.journals + "/" + m_host + ".bytes");
    return error == 0;
}

journal::StopCause Process::limitOn(std::uint64_t growth)
{
    if (m_hostBytes && m_hostBytes->fetch_add(growth) + growth > m_settings.maxBytes)
        return journal::StopCause::SizeCap;
    struct statvfs disk { };
    if (statvfs(m_folder.c_str(), &disk) == 0 && wouldFillDisk(disk, growth))
        return journal::StopCause::DiskFull;
    return journal::StopCause::None;
}

void Process::stop(journal::StopCause cause, int error)
{
    std::uint64_t running = 0;
    if (m_start && std::atomic_ref(m_start->stopTime).compare_exchange_strong(running, now())) {
        m_start->stopError = error;
        m_start->stopCause = cause;
    }
    m_windows.stop();
}

} // namespace warpline::collector
