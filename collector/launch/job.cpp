#include "collector/launch/job.h"

#include "collector/launch/system.h"

#include <poll.h>
#include <sys/socket.h>

#include <array>
#include <vector>

namespace warpline::launch {
namespace {

struct RankVariables {
    const char* rank;
    const char* size;
    std::vector<const char*> key;
};

/// MPICH's launcher puts no job id in the environment, but names the job to whoever asks on the PMI descriptor.
/// The question changes no state, so the program can still start PMI there.
std::string hydraJobName()
{
    if (variable("MPI_LOCALNRANKS").empty() || variable("PMI_FD").empty())
        return {};
    pollfd channel{std::atoi(variable("PMI_FD").c_str()), POLLIN, 0};
    constexpr std::string_view question = "cmd=get_my_kvsname\n";
    if (send(channel.fd, question.data(), question.size(), MSG_NOSIGNAL) < 0)
        return {};
    std::string answer;
    char next = 0;
    while (poll(&channel, 1, 30'000) > 0 && recv(channel.fd, &next, 1, 0) == 1 && next != '\n')
        answer += next;
    return answer;
}

} // namespace

Job currentJob()
{
    // Slurm comes last: under mpirun in an allocation, its variables describe the launcher's daemons.
    const std::array<RankVariables, 3> launchers{{
        {"OMPI_COMM_WORLD_RANK", "OMPI_COMM_WORLD_SIZE", {"PMIX_NAMESPACE", "OMPI_MCA_orte_precondition_transports"}},
        {"PMI_RANK", "PMI_SIZE", {"PMI_JOBID", "SLURM_JOB_ID", "SLURM_STEP_ID", "FLUX_JOB_ID", "PALS_APID"}},
        {"SLURM_PROCID", "SLURM_STEP_NUM_TASKS", {"SLURM_JOB_ID", "SLURM_STEP_ID", "SLURM_RESTART_COUNT"}},
    }};
    for (const RankVariables& launcher : launchers) {
        if (variable(launcher.rank).empty() || variable(launcher.size).empty())
            continue;
        Job job{{}, std::atoi(variable(launcher.rank).c_str()), std::atoi(variable(launcher.size).c_str())};
        if (!job.isShared())
            return {};
        job.key = hydraJobName();
        if (job.key.empty()) {
            for (const char* name : launcher.key)
                job.key += variable(name) + ' ';
        }
        return job;
    }
    return {};
}

} // namespace warpline::launch
