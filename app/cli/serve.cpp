// `warpline serve`: a server for remote windows and commands, or the relay that ssh runs to reach one.
#include "app/cli/command.h"
#include "app/cli/window.h"
#include "model/remote/address.h"
#include "model/remote/relay.h"
#include "model/remote/server.h"
#include "model/trace/environment.h"

#include <fmt/core.h>

namespace warpline {
namespace {

constexpr const char* serveHelpFooter = R"(On the cluster:  mpirun -n 8 warpline serve run/
On your machine: warpline login-node:run/
The ranks must all see the trace and the same $WARPLINE_CACHE_DIR. The server listens on no port: only you can reach it,
through ssh.)";

struct ServeOptions {
    TraceArgument trace;
    unsigned idleSeconds = 1800;
    std::string host;
    bool connect = false;
    std::string socket;
};

/// Returns only if no launcher has started several of this process.
void execRankOfServer(const remote::ServeRequest& request)
{
    // Each launcher says how many it started. srun does not say for which MPI.
    struct Launcher {
        const char* variable;
        std::vector<std::string> mpis;
    };
    for (const Launcher& launcher :
         {Launcher{"OMPI_COMM_WORLD_SIZE", {"openmpi"}}, Launcher{"PMI_SIZE", {"mpich", "openmpi"}},
          Launcher{"SLURM_STEP_NUM_TASKS", {"openmpi", "mpich"}}}) {
        const std::string ranks = environmentValue(launcher.variable);
        if (ranks.empty())
            continue;
        if (ranks == "1")
            return;
        std::vector<std::string> arguments = remote::serverArguments(request);
        arguments.insert(arguments.begin(), ranks);
        for (const std::string& mpi : launcher.mpis) {
            const std::string program = "warpline-server-" + environmentValue("WARPLINE_MPI", mpi);
            if (exists(installedProgram(program)))
                execBeside(program, arguments, "A server of several ranks needs its MPI's libraries.");
        }
        throw Error(fmt::format("This Warpline was built without the MPI \"{}\", so it can only serve as one process.",
                                environmentValue("WARPLINE_MPI", launcher.mpis.front())));
    }
}

int runServe(const ServeOptions& options)
{
    if (!options.socket.empty())
        return remote::relayToSocket(options.socket);
    if (options.trace.path.empty())
        throw Error("TRACE is required. See `warpline serve --help`.");
    if (remote::addressOf(options.trace.path))
        throw Error("`warpline serve` runs where the trace is. To reach a server, use `warpline HOST:PATH`.");
    const remote::ServeRequest request{options.trace.request(), std::chrono::seconds(options.idleSeconds),
                                       options.host};
    if (options.connect)
        return remote::relayToServerOf(request.trace);
    execRankOfServer(request);
    remote::Ranks one;
    remote::serve(request, one);
    return 0;
}

} // namespace

Action defineServe(CLI::App& parser)
{
    auto options = std::make_shared<ServeOptions>();
    addTraceArgument(parser, options->trace);
    parser.get_option("TRACE")->required(false)->description("A trace file, or the folder that holds it");
    parser.add_option("--idle", options->idleSeconds, "Exit after this long without a query; 0: never. Default: 1800")
        ->envname("WARPLINE_IDLE")
        ->option_text("SECONDS");
    parser.add_option("--host", options->host, "The name by which the login node's ssh reaches the first rank")
        ->option_text("NAME");
    parser.add_flag("--connect", options->connect)->group("");
    parser.add_option("--socket", options->socket)->group("");
    parser.footer(serveHelpFooter);
    return [options](const auto&) { return runServe(*options); };
}

} // namespace warpline
