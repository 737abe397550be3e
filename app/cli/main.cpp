// `warpline`: parses the command line and runs one command, or starts the window.
#include "app/cli/command.h"
#include "app/cli/window.h"

#include <CLI/Config.hpp>
#include <CLI/Formatter.hpp>
#include <fmt/format.h>

namespace warpline {
namespace {

constexpr const char* mainHelpFooter = R"(Examples:
  warpline record -o run -- mpirun -n 4 ./app        record a program as it is
  warpline run/                                      open a trace in the window
  warpline cluster:runs/42                           the same through ssh, for a trace that stays there
  warpline stats run/ --report kernels -o gpu.csv    the kernel table, for a spreadsheet
  warpline render run/ --from 2s --to 2.1s -o a.png  a picture of 100 ms
  warpline convert run/ --ranks 0-3 -o part.json.gz  four ranks, for Perfetto

`warpline COMMAND --help` lists a command's options.
Exit status: 0 done, perhaps with warnings; 1 a requested check failed; 2 bad usage, unreadable input or unwritable output.
`record` returns its command's status.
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
    std::string view;
    parser.add_option("--view", view, "With no command: a saved view to open them with")->type_name("FILE");
    bool align = false;
    addAlignFlag(parser, align);
    TracePart part;
    addPartOptions(parser, part);
    parser.footer(mainHelpFooter);

    // CLI11 would rewrite some words of a recorded command, such as "[a,b]", so it sees only those before `--`.
    const std::span words(argv, argc);
    auto ownEnd = words.end();
    const auto has = [&](std::string_view word) {
        return std::ranges::any_of(words, [&](std::string_view each) { return each.starts_with(word); });
    };
    if (argc > 1
        && (words[1] == std::string_view("record") || (words[1] == std::string_view("compare") && has("--openacc"))))
        ownEnd = std::ranges::find(words, std::string_view("--"));
    const std::vector<std::string> commandWords(ownEnd + (ownEnd != words.end()), words.end());

    try {
        parser.parse(static_cast<int>(ownEnd - words.begin()), argv);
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
        if (!view.empty() || align || !part.isWhole()) {
            throw Error(fmt::format("{} was not expected before the command. See `warpline {} --help`.",
                                    align              ? "--align"
                                        : view.empty() ? partWords(part).front()
                                                       : "--view",
                                    own->get_name()));
        }
        return action(commandWords);
    }
    execWindow(traces, view, align, part);
}

} // namespace
} // namespace warpline

int main(int argc, char** argv)
{
    return warpline::runCommand([&] { return warpline::runCommandLine(argc, argv); });
}
