#include "model/index/storage/mapping.h"

#include "model/trace/errors.h"

#include <fmt/core.h>
#include <sys/mman.h>
#include <unistd.h>

#include <condition_variable>
#include <csignal>
#include <fstream>
#include <mutex>
#include <set>
#include <thread>
#include <tuple>

namespace warpline {
namespace {

/// No scan reads faster, so this sets how often to look.
constexpr std::uint64_t bytesReadAMicrosecond = 8000;

std::uint64_t residentFileBytes()
{
    std::uint64_t size = 0;
    std::uint64_t resident = 0;
    std::uint64_t ofFiles = 0;
    std::ifstream("/proc/self/statm") >> size >> resident >> ofFiles;
    return ofFiles * ::sysconf(_SC_PAGESIZE);
}

/// A mapped page that has lost its file cannot be read, and no exception can leave the instruction that tried.
void explainLostPage(int /*signal*/)
{
    constexpr std::string_view text
        = "warpline: A file in use, most likely the index, was cut short or became unreadable. Open the trace again.\n";
    std::ignore = ::write(STDERR_FILENO, text.data(), text.size());
    ::_exit(2);
}

/// Its thread starts only once more is mapped than may be resident.
class ResidentWatch {
public:
    /// It is never destroyed, since a mapping may outlive main().
    static ResidentWatch& instance()
    {
        static auto* const watch = new ResidentWatch;
        return *watch;
    }

    void add(const Mapping& mapping)
    {
        const std::scoped_lock lock(m_mutex);
        m_mappings.insert(&mapping);
        m_mapped += mapping.bytes().size();
        wake();
    }

    void remove(const Mapping& mapping)
    {
        const std::scoped_lock lock(m_mutex);
        m_mappings.erase(&mapping);
        m_mapped -= mapping.bytes().size();
    }

    void setLimit(std::uint64_t bytes)
    {
        const std::scoped_lock lock(m_mutex);
        m_limit = bytes;
        wake();
    }

private:
    void wake()
    {
        if (m_mapped > m_limit && !m_thread.joinable())
            m_thread = std::thread([this] { run(); });
        m_changed.notify_all();
    }

    [[noreturn]] void run()
    {
        std::unique_lock lock(m_mutex);
        // Libraries are resident files too, and stay so.
        for (std::uint64_t others = 0;;) {
            m_changed.wait(lock, [&] { return m_mapped > m_limit; });
            if (residentFileBytes() > others + m_limit) {
                for (const Mapping* mapping : m_mappings)
                    mapping->release();
                others = residentFileBytes();
            }
            m_changed.wait_for(lock, std::chrono::microseconds(m_limit / bytesReadAMicrosecond));
        }
    }

    std::mutex m_mutex;
    std::condition_variable m_changed;
    std::set<const Mapping*> m_mappings;
    std::uint64_t m_mapped = 0;
    std::uint64_t m_limit = usualResidentBytes;
    std::thread m_thread;
};

} // namespace

Mapping::Mapping(const File& file)
{
    [[maybe_unused]] static const auto earlier = std::signal(SIGBUS, explainLostPage);
    const std::size_t size = file.size();
    void* address = ::mmap(nullptr, size, PROT_READ, MAP_SHARED, file.descriptor(), 0);
    if (address == MAP_FAILED) {
        throw Error(
            fmt::format("{}: cannot map the index: {}", file.path().string(), std::generic_category().message(errno)));
    }
    m_bytes = {static_cast<std::byte*>(address), size};
    ResidentWatch::instance().add(*this);
}

Mapping::~Mapping()
{
    ResidentWatch::instance().remove(*this);
    ::munmap(m_bytes.data(), m_bytes.size());
}

void Mapping::release() const
{
    ::madvise(m_bytes.data(), m_bytes.size(), MADV_DONTNEED);
}

void limitResidentBytes(std::uint64_t bytes)
{
    ResidentWatch::instance().setLimit(bytes);
}

} // namespace warpline
