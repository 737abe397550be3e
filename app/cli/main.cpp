// `warpline`: parses the command line and runs one command, or starts the window.
#include "app/cli/command.h"
#include "app/cli/window.h"

#include <CLI/Config.hpp>
#include <CLI/Formatter.hpp>
#include <fmt/format.h>

namespace warpline {
namespace {

constexpr const char* mainHelpFooter = R"(Examples:
  warpline run/                                      open a trace in the window
  warpline stats run/ --report kernels -o gpu.csv    the kernel table, for a spreadsheet
  warpline render run/ --from 2s --to 2.1s -o a.png  a picture of 100 ms

`warpline COMMAND --help` lists a command's options.
Exit status: 0 done, perhaps with warnings; 2 bad usage, unreadable input or unwritable output.
The index of a trace is kept in $WARPLINE_CACHE_DIR, by default under ~/.cache; it is safe to delete.)";

int runCommandLine(int argc, char** argv)
{
    CLI::App parser("Warpline shows and summarises traces of MPI and GPU programs.", "warpline");
    parser.set_version_flag("--version", "warpline " WARPLINE_VERSION);
    parser.require_subcommand(0, 1);
    parser.get_formatter()->label("SUBCOMMAND", "COMMAND");

    std::vector<std::pair<const CLI::App*, Action>> actions;
    for (const Command& command : allCommands()) {
        CLI::App* own = parser.add_subcommand(command.name, command.summary)->group("Commands");
        actions.emplace_back(own, command.define(*own));
    }
    std::vector<std::string> traces;
    parser.add_option("TRACE", traces, "With no command: traces to open in the window")->type_name("");
    parser.footer(mainHelpFooter);

    try {
        parser.parse(argc, argv);
    } catch (const CLI::Success& request) {
        return parser.exit(request);
    } catch (const CLI::ParseError& error) {
        const auto chosen = parser.get_subcommands();
        throw Error(fmt::format("{}. See `warpline {}--help`.", error.what(),
                                chosen.empty() ? "" : chosen[0]->get_name() + " "));
    }

    for (const auto& [own, action] : actions) {
        if (!own->parsed())
            continue;
        if (!traces.empty())
            throw Error(fmt::format("{} was not expected. See `warpline {} --help`.", traces[0], own->get_name()));
        return action();
    }
    execWindow(traces);
}

} // namespace
} // namespace warpline

int main(int argc, char** argv)
{
    return warpline::runCommand([&] { return warpline::runCommandLine(argc, argv); });
}
