#include "collector/launch/output_folder.h"

#include "collector/journal/format.h"
#include "collector/launch/old_recording.h"
#include "collector/launch/system.h"
#include "model/trace/errors.h"

#include <fcntl.h>
#include <fmt/format.h>
#include <re2/re2.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include <thread>
#include <utility>

namespace warpline::launch {
namespace {

namespace fs = std::filesystem;
using namespace std::chrono_literals;

// In the journals' folder.
constexpr const char* jobKeyName = "job";
constexpr const char* createdName = "created"; // The outermost folder that was made for the recording.
constexpr const char* joinedName = "joined";
constexpr const char* leftName = "left";
constexpr const char* convertingName = "converting";
constexpr const char* closedName = "closed";

/// Lets one process at a time change a folder. It is a folder itself, as mkdir is atomic on every shared file system.
class ClaimGate {
public:
    explicit ClaimGate(const fs::path& folder)
        : m_path(folder / ".warpline-claim")
    {
        std::error_code gone;
        auto deadline = std::chrono::steady_clock::now() + abandonedAfter;
        auto holder = last_write_time(m_path, gone);
        while (::mkdir(m_path.c_str(), 0777) != 0) {
            if (errno != EEXIST)
                throw fs::filesystem_error("", std::error_code(errno, std::generic_category()));
            std::this_thread::sleep_for(10ms);
            if (const auto current = last_write_time(m_path, gone); std::exchange(holder, current) != current)
                deadline = std::chrono::steady_clock::now() + abandonedAfter;
            else if (std::chrono::steady_clock::now() > deadline)
                remove(m_path);
        }
    }
    ~ClaimGate() { rmdir(m_path.c_str()); }
    ClaimGate(const ClaimGate&) = delete;
    ClaimGate& operator=(const ClaimGate&) = delete;

private:
    static constexpr auto abandonedAfter = 30s;
    fs::path m_path;
};

int entryCount(const fs::path& folder)
{
    std::error_code missing;
    return static_cast<int>(std::distance(fs::directory_iterator(folder, missing), {}));
}

fs::path outermostMissing(const fs::path& path)
{
    fs::path missing;
    for (fs::path part = weakly_canonical(absolute(path)); !exists(part); part = part.parent_path())
        missing = part;
    return missing;
}

} // namespace

OutputFolder::OutputFolder(const Settings& settings, const std::string& programName, Job job)
    : m_job(std::move(job))
    , m_path(settings.output)
{
    try {
        std::optional<ClaimGate> gate;
        if (m_path.empty()) {
            gate.emplace(".");
            chooseNumbered(programName);
        }
        const fs::path firstCreated = outermostMissing(m_path);
        create_directories(m_path);
        m_journals = canonical(m_path) / journal::folderName;
        if (!gate && !awaitsThisRank(m_path))
            gate.emplace(m_path);
        if (awaitsThisRank(m_path))
            join();
        else
            create(settings.force, firstCreated);
    } catch (const fs::filesystem_error& error) {
        throw Error(fmt::format("Cannot record into {}: {}. Choose another folder with -o.",
                                m_path.empty() ? "the working folder" : m_path.string(), error.code().message()));
    }
}

void OutputFolder::chooseNumbered(const std::string& programName)
{
    static const RE2 form(R"((.*)-trace-(\d{1,9}))", RE2::Latin1);
    int highest = 0;
    for (const auto& entry : fs::directory_iterator(".")) {
        std::string name;
        int number = 0;
        if (!RE2::FullMatch(entry.path().filename().string(), form, &name, &number))
            continue;
        // Whatever its name: the ranks of a job can run different programs.
        if (awaitsThisRank(entry.path())) {
            m_path = entry.path().filename();
            return;
        }
        if (name == programName)
            highest = std::max(highest, number);
    }
    m_path = fmt::format("{}-trace-{}", programName, highest + 1);
}

bool OutputFolder::awaitsThisRank(const fs::path& folder) const
{
    const fs::path journals = folder / journal::folderName;
    return m_job.isShared() && textOf(journals / jobKeyName) == m_job.key
        && !exists(journals / joinedName / std::to_string(m_job.rank)) && !exists(journals / convertingName);
}

void OutputFolder::create(bool force, const fs::path& firstCreated)
{
    removeOldRecording(m_path, force);
    create_directory(m_journals);
    storeText(m_journals / journal::markerName, "");
    storeText(m_journals / createdName, firstCreated.string());
    join();
    if (m_job.isShared())
        storeText(m_journals / jobKeyName, m_job.key);
}

void OutputFolder::join()
{
    m_marker.emplace(m_journals / journal::markerName, O_RDWR | O_CLOEXEC);
    flock(m_marker->descriptor(), LOCK_SH);
    if (m_job.isShared()) {
        create_directory(m_journals / joinedName);
        create_directory(m_journals / leftName);
        storeText(m_journals / joinedName / std::to_string(m_job.rank), "");
    }
}

bool OutputFolder::leave()
{
    if (!m_job.isShared())
        return true;
    std::error_code ignored;
    create_directory(m_journals / leftName / std::to_string(m_job.rank), ignored);

    // A short program can end before the other ranks have started. They may also never come, if they run unrecorded.
    const auto deadline = std::chrono::steady_clock::now() + 10s;
    const int marker = m_marker->descriptor();
    for (;; std::this_thread::sleep_for(20ms)) {
        flock(marker, LOCK_UN);
        const bool locked = flock(marker, LOCK_EX | LOCK_NB) == 0;
        if (!locked && errno == EWOULDBLOCK)
            return false;
        const int joined = entryCount(m_journals / joinedName);
        // Some parallel file systems are mounted without locks. There a rank that is killed is never seen to leave.
        if (joined == 0 || (!locked && entryCount(m_journals / leftName) < joined))
            return false;
        if (joined >= m_job.size || std::chrono::steady_clock::now() > deadline)
            return create_directory(m_journals / convertingName, ignored);
        flock(marker, LOCK_UN);
    }
}

void OutputFolder::announceClosed() const
{
    if (std::error_code removed; m_job.isShared())
        create_directory(m_journals / closedName, removed);
}

void OutputFolder::awaitClosed() const
{
    const auto deadline = std::chrono::steady_clock::now() + 3s;
    std::error_code ignored;
    while (exists(m_journals, ignored) && !exists(m_journals / closedName, ignored)
           && std::chrono::steady_clock::now() < deadline)
        std::this_thread::sleep_for(20ms);
    std::this_thread::sleep_for(50ms); // The summary follows the journals' removal.
}

void OutputFolder::removeJournals()
{
    const fs::path firstCreated = textOf(m_journals / createdName);
    m_marker.reset(); // NFS keeps an open file, and with it its folder.
    launch::removeJournals(m_journals);
    fs::path folder = m_journals.parent_path();
    while (!firstCreated.empty() && rmdir(folder.c_str()) == 0 && folder != firstCreated)
        folder = folder.parent_path();
}

} // namespace warpline::launch
