#include "collector/launch/job.h"

#include "collector/launch/system.h"
#include "model/trace/environment.h"

#include <fmt/format.h>
#include <re2/re2.h>
#include <unistd.h>

#include <array>
#include <vector>

namespace warpline::launch {
namespace {

struct RankVariables {
    const char* rank;
    const char* size;
    std::vector<const char*> key;
};

/// MPICH's launcher puts no job id in the environment, but its proxy, an ancestor of ours, has the launcher's address
/// among its arguments. Asking on the PMI descriptor instead would get the job killed if the program uses no MPI.
std::string hydraAddress()
{
    static const RE2 address(R"(hydra_pmi_proxy\x00.*--control-port\x00([^\x00]+))", RE2::Latin1);
    static const RE2 parent(R"(\nPPid:\s*(\d+))");
    std::string found;
    for (pid_t pid = getppid(); pid > 0 && !environmentValue("MPI_LOCALNRANKS").empty();) {
        if (RE2::PartialMatch(textOf(fmt::format("/proc/{}/cmdline", pid)), address, &found)
            || !RE2::PartialMatch(textOf(fmt::format("/proc/{}/status", pid)), parent, &pid))
            break;
    }
    return found;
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
        if (environmentValue(launcher.rank).empty() || environmentValue(launcher.size).empty())
            continue;
        Job job{
            {}, std::atoi(environmentValue(launcher.rank).c_str()), std::atoi(environmentValue(launcher.size).c_str())};
        if (!job.isShared())
            return {};
        job.key = hydraAddress();
        if (job.key.empty()) {
            for (const char* name : launcher.key)
                job.key += environmentValue(name) + ' ';
        }
        return job;
    }
    return {};
}

} // namespace warpline::launch
