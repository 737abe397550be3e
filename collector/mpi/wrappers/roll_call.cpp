#include "collector/mpi/wrappers/roll_call.h"

#include "collector/core/recorder.h"
#include "collector/mpi/wrappers/hash.h"

#include <dirent.h>
#include <fcntl.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <cstdlib>
#include <memory>

namespace warpline::mpi {
namespace {

constexpr std::string_view rankPrefix = "rank-";

std::string variable(const char* name)
{
    const char* value = std::getenv(name);
    return value ? value : "";
}

/// MPICH's launcher puts no name of the job in the environment. Its proxy, which made the socket in PMI_FD, has the
/// launcher's address and the process group on its command line.
std::string hydraJob()
{
    const std::string socket = variable("PMI_FD");
    ucred proxy{};
    socklen_t size = sizeof proxy;
    if (socket.empty() || getsockopt(std::atoi(socket.c_str()), SOL_SOCKET, SO_PEERCRED, &proxy, &size) != 0)
        return {};
    const int file = open(("/proc/" + std::to_string(proxy.pid) + "/cmdline").c_str(), O_RDONLY | O_CLOEXEC);
    if (file < 0)
        return {};
    std::string words(4096, '\0');
    const bool wasRead = read(file, words.data(), words.size() - 32) > 0;
    close(file);
    std::string job;
    for (const std::string_view option : {"--control-port", "--pgid"}) {
        if (const std::size_t at = words.find(option); wasRead && at != std::string::npos)
            job.append(&words[at + option.size() + 1]).append(" ");
    }
    return job;
}

std::string jobName()
{
    // Open MPI 4 has only 16 bits of the launcher in its namespace, but gives each job a random key too.
    if (const std::string space = variable("PMIX_NAMESPACE"); !space.empty())
        return space + variable("OMPI_MCA_orte_precondition_transports");
    if (std::string job = hydraJob(); !job.empty())
        return job;
    if (const std::string step = variable("SLURM_STEP_ID"); !step.empty())
        return variable("SLURM_JOB_ID") + "." + step;
    return variable("PALS_APID") + variable("FLUX_JOB_ID");
}

void forEachEntry(const std::string& folder, auto visit)
{
    const auto closeListing = [](DIR* listing) { closedir(listing); };
    const std::unique_ptr<DIR, decltype(closeListing)> listing(opendir(folder.c_str()), closeListing);
    while (const dirent* entry = listing ? readdir(listing.get()) : nullptr)
        visit(std::string_view(entry->d_name));
}

} // namespace

void RollCall::answer()
{
    const std::string name = jobName();
    if (name.empty())
        return;
    m_job = hashOf(name);
    m_folder = std::string(collector::journalsFolder()) + "/.mpi-" + std::to_string(m_job) + "/";
    mkdir(m_folder.c_str(), 0777);
    m_ownFile = m_folder + std::string(rankPrefix) + "XXXXXX";
    if (const int file = mkostemp(m_ownFile.data(), O_CLOEXEC); file >= 0)
        close(file);
    else
        m_ownFile.clear();
}

bool RollCall::isComplete(int ranks)
{
    if (m_ownFile.empty())
        return false;
    const std::string verdict = m_folder + "verdict";
    std::array<char, 4> text{};
    if (readlink(verdict.c_str(), text.data(), text.size()) < 0) {
        int present = 0;
        forEachEntry(m_folder, [&](std::string_view name) { present += name.starts_with(rankPrefix) ? 1 : 0; });
        // A link comes into being with its content, also on NFS.
        if (symlink(present == ranks ? "yes" : "no", verdict.c_str()) != 0 && errno != EEXIST)
            unlink(m_ownFile.c_str()); // So that no other rank says yes after this one has given up.
        if (readlink(verdict.c_str(), text.data(), text.size()) < 0)
            return false;
    }
    return text[0] == 'y';
}

void RollCall::clear() const
{
    forEachEntry(m_folder, [&](std::string_view name) { unlink((m_folder + std::string(name)).c_str()); });
    rmdir(m_folder.c_str());
}

} // namespace warpline::mpi
