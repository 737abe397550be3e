// warpline-server-ABI RANKS ARGUMENTS: one rank of `warpline serve`, which starts it under mpirun or srun.
#include "app/options/options.h"
#include "app/server/mpi_ranks.h"

#include <fmt/core.h>

int main(int argc, char** argv)
{
    using namespace warpline;
    MpiRanks ranks;
    return runCommand([&] {
        const auto request = remote::parseServerArguments({argv + std::min(argc, 2), argv + argc});
        if (ranks.size() == 1 && argv[1] != std::string_view("1")) {
            throw Error(
                fmt::format("{} ranks were started, but they do not find each other. Use the launcher of the "
                            "MPI that Warpline was built with; for srun, choose it with --mpi and WARPLINE_MPI.",
                            argv[1]));
        }
        try {
            ranks.requireThreads();
            remote::serve(request, ranks);
        } catch (const std::exception&) {
            // The first rank says why, and a failed status here would make the launcher kill it first.
            if (ranks.leads())
                throw;
        }
        return 0;
    });
}
